"""The commands. Each module has an `app = typer.Typer()`, and imports heavy things inside its commands."""
