"""Commands that look after an index: stats, check, compact, rebuild and backup."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from indexer.options import DEFAULT_INDEX, IndexOption, JsonOption, open_index
from indexer.output import count, print_json, print_line, print_table
from indexer.progress import progress_bar

if TYPE_CHECKING:
    from csm_search import Stats

app = typer.Typer()
PANEL = "The index"


@app.command(rich_help_panel=PANEL)
def stats(path: IndexOption = DEFAULT_INDEX, as_json: JsonOption = False) -> None:
    """Show the index's size, the corpus's CSM weights, and every source with its options."""
    from csm_search import to_json
    from indexer.listing import list_sources

    with open_index(path) as index:
        result, sources = index.stats(), list_sources(index)
    if as_json:
        print_json({**to_json(result), "sources": sources})
        return
    _print_stats(result, as_json)
    if sources:
        print_line()
        rows = [(it.name, it.documents, it.path + " (not found)" * it.missing, it.flags) for it in sources]
        print_table(("source", "documents", "path", "options"), rows)


@app.command(rich_help_panel=PANEL)
def check(path: IndexOption = DEFAULT_INDEX, as_json: JsonOption = False) -> None:
    """Recompute the counts and verify every table."""
    with open_index(path) as index:
        checked = index.check()
    if as_json:
        print_json(checked)
    else:
        for fault in checked.faults:
            print_line(fault)
        verdict = count(len(checked.faults), "fault") if checked.faults else "no faults"
        print_line(f"Checked {count(checked.documents, 'document')}: {verdict}")
    if checked.faults:
        raise typer.Exit(1)


@app.command(rich_help_panel=PANEL)
def compact(path: IndexOption = DEFAULT_INDEX, as_json: JsonOption = False) -> None:
    """Give back the space that removed and replaced documents took."""
    with open_index(path) as index:
        _print_stats(index.compact(), as_json)


@app.command(rich_help_panel=PANEL)
def rebuild(path: IndexOption = DEFAULT_INDEX, as_json: JsonOption = False) -> None:
    """Analyse the stored text again. Needs none of the original files."""
    with open_index(path) as index, progress_bar("Rebuilding") as progress:
        result = index.rebuild(progress=progress)
    _print_stats(result, as_json)


@app.command(rich_help_panel=PANEL)
def backup(
    destination: Annotated[Path, typer.Argument(metavar="DEST", help="A new or empty folder.")],
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Copy the index as of its last commit, even while it is being written."""
    with open_index(path) as index:
        _print_stats(index.backup(destination), as_json)


def _print_stats(result: "Stats", as_json: bool) -> None:
    if as_json:
        print_json(result)
        return
    once, twice = result.weights
    rows = [
        ("documents", result.documents),
        ("terms", result.terms),
        ("candidates", result.candidates),
        ("postings", result.postings),
        ("descriptions", result.descriptions),
        ("weight, once", once),
        ("weight, twice", twice),
        ("bytes", result.bytes),
        ("format", result.format),
    ]
    print_table((), rows)
