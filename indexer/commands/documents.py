"""Commands that change which documents an index holds: add, sync and remove."""

import io
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from csm_search.formats.options import FORMATS
from indexer.options import DEFAULT_INDEX, IndexOption, JsonOption, open_index
from indexer.output import count, print_json, print_line, say

app = typer.Typer()
PANEL = "The index"


def _reading(flag: str, metavar: str, text: str) -> Any:
    return typer.Option(
        flag, metavar=metavar, help=text, rich_help_panel="Reading (remembered for each path; '' resets one)"
    )


def update(
    context: typer.Context,
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH", help="Folders and files; - is standard input.")
    ] = None,
    include: Annotated[
        list[str] | None, _reading("--include", "GLOB", "Only these files. Repeatable.")
    ] = None,
    exclude: Annotated[list[str] | None, _reading("--exclude", "GLOB", "Not these files. Adds up.")] = None,
    kind: Annotated[str | None, _reading("--format", "NAME", f"One of {', '.join(FORMATS)}.")] = None,
    base_url: Annotated[str | None, _reading("--base-url", "URL", "Where the folder is served.")] = None,
    selector: Annotated[str | None, _reading("--selector", "CSS", "The content of HTML pages.")] = None,
    exclude_selector: Annotated[
        list[str] | None, _reading("--exclude-selector", "CSS", "What to drop from HTML pages. Adds up.")
    ] = None,
    id_field: Annotated[str | None, _reading("--id-field", "NAME", "In place of id or _id.")] = None,
    title_field: Annotated[str | None, _reading("--title-field", "NAME", "In place of title.")] = None,
    text_field: Annotated[
        list[str] | None, _reading("--text-field", "NAME", "In place of text. Repeatable.")
    ] = None,
    url_field: Annotated[str | None, _reading("--url-field", "NAME", "In place of url.")] = None,
    field: Annotated[
        list[str] | None, _reading("--field", "NAME", "A keyword field to filter by. Repeatable.")
    ] = None,
    date_field: Annotated[str | None, _reading("--date-field", "NAME", "The date to filter by.")] = None,
    terms: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Terms to keep whole, one a line. Replaces the list.")
    ] = None,
    plain_counts: Annotated[
        bool | None,
        typer.Option(
            "--plain-counts/--no-plain-counts",
            help="Count repeated text in every document, as the paper does.",
        ),
    ] = None,
    from_whoosh: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Read the stored fields of a Whoosh index.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Analyse on the Dask cluster at this address.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Keep running, and follow changes.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Read a folder that was refused as moved, renamed or swapped.")
    ] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Name each skipped file.")] = False,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    from indexer.syncing.runs import Request, run

    given = {
        "include": include,
        "exclude": exclude,
        "format": kind and kind.lower(),
        "base_url": base_url,
        "selector": selector,
        "exclude_selector": exclude_selector,
        "id_field": id_field,
        "title_field": title_field,
        "text_field": text_field,
        "url_field": url_field,
        "field": field,
        "date_field": date_field,
    }
    options = {name: value for name, value in given.items() if value is not None}
    _check_options(options)
    files = [one for one in paths or () if one != "-"]
    prune, stdin = context.info_name == "sync", "-" in (paths or ())
    if not (paths or from_whoosh or prune or terms or plain_counts is not None):
        stdin = _is_piped()
        if not stdin:
            raise typer.BadParameter("name a folder or file, or pipe JSON Lines in", param_hint="PATH")
    if watch and stdin:
        raise typer.BadParameter("standard input cannot be watched", param_hint="--watch")
    request = Request(prune, files, stdin, from_whoosh, options, force, terms, plain_counts, scheduler, watch)
    for report in run(request, path):
        report.show(as_json=as_json, verbose=verbose)
        if report.problems and not watch:
            raise typer.Exit(1)


app.command("add", help="Index new and changed files. What has gone is kept.", rich_help_panel=PANEL)(update)
app.command(
    "sync",
    help="Add, and remove what has gone. With no PATH, all that was added before.",
    rich_help_panel=PANEL,
)(update)


def _is_piped() -> bool:
    """Whether standard input has data. Under cron or CI it is no terminal, yet empty."""
    stream = sys.stdin.buffer
    return not stream.isatty() and (not isinstance(stream, io.BufferedReader) or bool(stream.peek(1)))


def _check_options(options: dict[str, Any]) -> None:
    from indexer.sources.options import matcher

    for name, value in options.items():
        try:
            if name == "format" and value and value not in FORMATS:
                raise ValueError(f"choose one of {', '.join(FORMATS)}")
            if name in ("include", "exclude"):
                matcher(value)
            if name.endswith("selector"):
                from csm_search.formats.pages.html import check_selector

                for selector in [value] if isinstance(value, str) else value:
                    check_selector(selector)
        except ValueError as error:
            raise typer.BadParameter(str(error), param_hint=f"--{name.replace('_', '-')}") from error


@app.command(rich_help_panel=PANEL)
def remove(
    targets: Annotated[list[str], typer.Argument(metavar="ID", help="Ids, or indexed files and folders.")],
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Remove documents from the index. Files on disk are not touched."""
    from indexer.syncing.removing import remove_targets

    with open_index(path) as index:
        changes = remove_targets(index, targets)
    for problem in changes.problems:
        say(str(problem))
    if as_json:
        print_json(changes)
    else:
        restored = f"; {changes.added:,} that they had replaced came back" if changes.added else ""
        print_line(f"Removed {count(changes.removed, 'document')}{restored}")
    if changes.problems:
        raise typer.Exit(1)
