"""The command that serves the terms to a site."""

import secrets
from typing import Annotated

import typer

from csm_search.errors import needs_extra
from csm_search.scope import parse_filter
from indexer.options import DEFAULT_INDEX, IndexOption, JsonOption, Since, Until, Where, as_usage_error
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
    edit: Annotated[
        bool, typer.Option("--edit", help="Let the review page change the rules, from this machine only.")
    ] = False,
    where: Where = None,
    since: Since = None,
    until: Until = None,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Serve the JSON API, the element's script and a page for judging the results."""
    with needs_extra("web"):
        from csm_web import server

    if not host.strip():
        raise typer.BadParameter("give an address; 0.0.0.0 means all", param_hint="--host")
    if edit and not page:
        raise typer.BadParameter("it needs the page, so leave out --no-page", param_hint="--edit")
    with as_usage_error():
        scope = parse_filter(where or (), since, until)
    scope["since"], scope["until"] = since, until  # as typed, so that 90d moves on each day
    key = secrets.token_urlsafe(16) if edit else ""

    def listening(url: str) -> None:
        editing = {"edit_url": f"{url}#key={key}"} if edit else {}
        if as_json:
            print_json({"url": url, **editing})
            return
        say(f"Serving {path} at {url} (Ctrl-C stops)")
        if edit:
            say(f"To edit, open {editing['edit_url']}")

    site = server.Site(path, tuple(allow_origin or ()), tuple(allow_host or ()), page, scope, key)
    server.serve(site, host, port, workers, listening)
