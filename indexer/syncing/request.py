"""The options of `add` and `sync`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from csm_search.formats.options import FORMATS
from indexer.options import Common


@dataclass(frozen=True)
class Request(Common):
    """What holds for this run only."""

    terms: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Terms to keep whole, one a line. Replaces the list.")
    ] = None
    plain_counts: Annotated[
        bool | None, typer.Option(help="Count repeated text in every document, as the paper does.")
    ] = None
    from_whoosh: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Read the stored fields of a Whoosh index.")
    ] = None
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Analyse on the Dask cluster at this address.")
    ] = None
    watch: Annotated[bool, typer.Option("--watch", help="Keep running, and follow changes.")] = False
    force: Annotated[
        bool, typer.Option("--force", help="Read a folder that was refused as moved, renamed or swapped.")
    ] = False
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Name each skipped file.")] = False


def _option(metavar: str, text: str) -> Any:
    panel = "Reading (remembered for each path; '' resets one)"
    return typer.Option(metavar=metavar, help=text, rich_help_panel=panel)


@dataclass(frozen=True)
class Remembered:
    """What the index keeps for each path. None means that the option was not given."""

    include: Annotated[list[str] | None, _option("GLOB", "Only these files. Repeatable.")] = None
    exclude: Annotated[list[str] | None, _option("GLOB", "Not these files. Adds up.")] = None
    format: Annotated[str | None, _option("NAME", f"One of {', '.join(FORMATS)}.")] = None
    base_url: Annotated[str | None, _option("URL", "Where the folder is served.")] = None
    selector: Annotated[str | None, _option("CSS", "The content of HTML pages.")] = None
    exclude_selector: Annotated[list[str] | None, _option("CSS", "What to drop from HTML. Adds up.")] = None
    id_field: Annotated[str | None, _option("NAME", "In place of id or _id.")] = None
    title_field: Annotated[str | None, _option("NAME", "In place of title.")] = None
    text_field: Annotated[list[str] | None, _option("NAME", "In place of text. Repeatable.")] = None
    url_field: Annotated[str | None, _option("NAME", "In place of url.")] = None
    field: Annotated[list[str] | None, _option("NAME", "A keyword field to filter by. Repeatable.")] = None
    date_field: Annotated[str | None, _option("NAME", "The date to filter by.")] = None

    def given(self) -> dict[str, Any]:
        """The options that were given, checked now, since a bad one would be remembered."""
        from indexer.sources.options import matcher

        options = {name: value for name, value in vars(self).items() if value is not None}
        for name, value in options.items():
            try:
                if name == "format":
                    options[name] = value.lower()
                    if options[name] not in ("", *FORMATS):
                        raise ValueError(f"choose one of {', '.join(FORMATS)}")
                elif name in ("include", "exclude"):
                    matcher(value)
                elif name.endswith("selector"):
                    from csm_search.formats.pages.html import check_selector

                    for selector in [value] if isinstance(value, str) else value:
                        check_selector(selector)
            except ValueError as error:
                raise typer.BadParameter(str(error), param_hint=f"--{name.replace('_', '-')}") from error
        return options
