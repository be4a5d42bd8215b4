"""Commands that look after an index: stats, check, compact, rebuild and backup."""

from collections.abc import Sequence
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
    """Show the index's size and CSM weights, its repeated text, its fields, and its sources."""
    from csm_search import to_json
    from indexer.sources.listing import list_sources

    with open_index(path) as index:
        result, sources = index.stats(), list_sources(index)
    if as_json:
        print_json({**to_json(result), "sources": sources})
        return
    _print_stats(result, as_json)
    _print_part(("documents", "most repeated"), [(it.documents, it.text) for it in result.most_repeated])
    _print_part(
        ("field", "commonest values"),
        [
            (name, ", ".join(f"{value} ({documents:,})" for value, documents in values.items()))
            for name, values in result.fields.items()
        ],
    )
    _print_part(
        ("source", "documents", "path", "options"),
        [(it.name, it.documents, it.path + " (not found)" * it.missing, it.flags) for it in sources],
    )


def _print_part(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        print_line()
        print_table(headings, rows)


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
        # In a damaged file, no document is looked at.
        scope = "the index" if checked.faults else count(checked.documents, "document")
        print_line(f"Checked {scope}: {verdict}")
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
    share = result.repeated / max(1, result.sentences + result.repeated)
    repeats = "plain counts: none is set aside" if result.plain_counts else f"{share:.1%} of all, set aside"
    rows = [
        ("documents", result.documents),
        ("sentences", result.sentences),
        ("repeated", result.repeated),
        ("terms", result.terms),
        ("candidates", result.candidates),
        ("postings", result.postings),
        ("descriptions", result.descriptions),
        ("weight, once", once),
        ("weight, twice", twice),
        ("bytes", result.bytes),
        ("format", result.format),
    ]
    print_table((), [(name, value, repeats if name == "repeated" else "") for name, value in rows])
