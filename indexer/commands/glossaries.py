"""The command that loads glossaries: describe."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from csm_search.errors import CsmError
from indexer.options import DEFAULT_INDEX, IndexOption, JsonOption, open_index
from indexer.output import count, print_json, print_line, say

if TYPE_CHECKING:
    from csm_search import Problem

app = typer.Typer()
PANEL = "Hierarchy"


@app.command(rich_help_panel=PANEL)
def describe(
    files: Annotated[list[Path], typer.Argument(help="Glossaries: JSON Lines, CSV or TSV.")],
    headword_field: Annotated[str, typer.Option(help="The field with the headword.")] = "headword",
    text_field: Annotated[str, typer.Option(help="The field with the description.")] = "text",
    remove: Annotated[bool, typer.Option("--remove", help="Remove what these files gave.")] = False,
    path: IndexOption = DEFAULT_INDEX,
    as_json: JsonOption = False,
) -> None:
    """Load glossaries. A file's descriptions replace those that it gave before."""
    from csm_search import Changes
    from csm_search.formats.records.fields import MissingField
    from indexer.sources.singles import GLOSSARY, forget_source, source_name

    if missing := [file for file in files if not remove and not file.exists()]:
        raise CsmError(f"{missing[0]}: no such file")
    done = []
    with open_index(path, create=not remove) as index, index.writing():
        for file in files:
            source = source_name(index, GLOSSARY, file)
            done.append(
                index.describe(() if remove else _rows(file, headword_field, text_field), source=source)
            )
            if remove:
                forget_source(index, source)
    total = Changes(
        added=sum(changes.added for changes in done),
        unchanged=sum(changes.unchanged for changes in done),
        removed=sum(changes.removed for changes in done),
        problems=tuple(problem for changes in done for problem in changes.problems),
    )
    for problem in total.problems:
        say(f"skipped: {problem}")
    if any(isinstance(problem, MissingField) for problem in total.problems):
        say("Name the fields with --headword-field and --text-field: 1 and 2 for a table with no header")
    unknown = [file for file, changes in zip(files, done, strict=True) if remove and not changes.removed]
    for file in unknown:
        say(f"{file}: the index has no descriptions from this file")
    if as_json:
        print_json(total)
    else:
        added = count(total.added, "description")
        print_line(f"Added {added}, {total.unchanged:,} unchanged, {total.removed:,} removed")
    if total.problems or unknown:
        raise typer.Exit(1)


def _rows(file: Path, headword_field: str, text_field: str) -> "list[tuple[str, str] | Problem]":
    from csm_search import Problem
    from csm_search.formats.lists.glossary import read_glossary
    from csm_search.hierarchy.reading.glossary import excess

    rows = [
        Problem(str(file), cause) if isinstance(row, tuple) and (cause := excess(*row)) else row
        for row in read_glossary(file, headword_field, text_field)
    ]
    # A failed export must not take away what the file gave before.
    return rows or [Problem(str(file), "no descriptions. To remove those that it gave, use --remove")]
