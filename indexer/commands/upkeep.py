"""Commands that look after an index: stats, check, compact, rebuild and backup."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

import csm_search
from indexer.options import Commands, Common
from indexer.output import count, table
from indexer.progress import progress_bar


def stats(common: Common) -> None:
    """Show the index's size and CSM weights, its repeated text, its fields, and its sources."""
    from indexer.sources.listing import list_sources

    with common.open() as index:
        result, sources = index.stats(), list_sources(index)
    fields = [
        (name, ", ".join(f"{value} ({documents:,})" for value, documents in values.items()))
        for name, values in result.fields.items()
    ]
    listed = [(it.name, it.documents, it.path + " (not found)" * it.missing, it.flags) for it in sources]
    parts = [
        table(("documents", "most repeated"), [(it.documents, it.text) for it in result.most_repeated]),
        table(("field", "commonest values"), fields),
        table(("source", "documents", "path", "options"), listed),
    ]
    lines = [*_counts(result), *(line for part in map(list, parts) if part for line in ("", *part))]
    common.show({**csm_search.to_json(result), "sources": sources}, lines)


def check(common: Common) -> None:
    """Recompute the counts and verify every table."""
    with common.open() as index:
        checked = index.check()
    if checked.faults:  # In a damaged file, no document is looked at.
        common.show(checked, [*checked.faults, f"Checked the index: {count(len(checked.faults), 'fault')}"])
        raise typer.Exit(1)
    common.show(checked, [f"Checked {count(checked.documents, 'document')}: no faults"])


def compact(common: Common) -> None:
    """Give back the space that removed and replaced documents took."""
    with common.open() as index:
        result = index.compact()
    common.show(result, _counts(result))


def rebuild(common: Common) -> None:
    """Analyse the stored text again. Needs none of the original files."""
    with common.open() as index, progress_bar("Rebuilding") as progress:
        result = index.rebuild(progress=progress)
    common.show(result, _counts(result))


def backup(
    common: Common,
    destination: Annotated[Path, typer.Argument(metavar="DEST", help="A new or empty folder.")],
) -> None:
    """Copy the index as of its last commit, even while it is being written."""
    with common.open() as index:
        result = index.backup(destination)
    common.show(result, _counts(result))


def _counts(result: "csm_search.Stats") -> Iterator[str]:
    once, twice = result.weights
    share = result.repeated / max(1, result.sentences + result.repeated)
    repeats = "plain counts: none is set aside" if result.plain_counts else f"{share:.1%} of all, set aside"
    names = ("documents", "sentences", "repeated", "terms", "candidates", "postings", "descriptions")
    rows = [(name, getattr(result, name)) for name in names]
    rows += [("weight, once", once), ("weight, twice", twice)]
    rows += [("bytes", result.bytes), ("format", result.format)]
    return table((), [(name, value, repeats if name == "repeated" else "") for name, value in rows])


COMMANDS: Commands = [stats, check, compact, rebuild, backup]
