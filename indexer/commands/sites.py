"""The command that serves the terms to a site."""

from typing import Annotated

import typer

from csm_search.errors import needs_extra
from indexer.options import DEFAULT_INDEX, IndexOption, JsonOption
from indexer.output import print_json, say

PANEL = "Sites"
app = typer.Typer()


@app.command(rich_help_panel=PANEL)
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Server processes.")] = 1,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="A site whose pages may call the API. Repeatable."),
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A host name to answer to. Repeatable.")
    ] = None,
    page: Annotated[bool, typer.Option(help="Serve the review page at /.")] = True,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Serve the JSON API, the element's script and a page for judging the results."""
    with needs_extra("web"):
        from csm_web import server

    def listening(url: str) -> None:
        if as_json:
            print_json({"url": url})
        else:
            say(f"Serving {path} at {url} (Ctrl-C stops)")

    if not host.strip():
        raise typer.BadParameter("give an address; 0.0.0.0 means all", param_hint="--host")
    site = server.Site(path, tuple(allow_origin or ()), tuple(allow_host or ()), page)
    server.serve(site, host, port, workers, listening)
