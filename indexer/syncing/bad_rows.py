"""Find the records that have left a file with bad rows, from which `Index.load` removes nothing.

A missing record counts as deleted unless a bad row mentions its id, or the file ends in a new problem,
as an export that broke off does. So the index notes each file's last problem while no record is missing.
"""

import re
from collections.abc import Sequence

from csm_search import Document, Index, Problem
from csm_search.formats.decoding import Text
from csm_search.formats.refusals import Unpublished, UnreadableError
from indexer.sources.roots import States
from indexer.syncing.reading import records
from indexer.syncing.walking import File

_NOTE = "last problems"


def deleted_records(
    index: Index, files: Sequence[File], problems: Sequence[Problem], states: States
) -> list[str]:
    """The ids that the files, which were just read, no longer give and that their problems do not explain."""
    saved = index.note(_NOTE) or {}
    last = {problem.source: problem.cause for problem in problems}
    read = {file.name for file in files}
    familiar = {name: cause for name, cause in saved.items() if name in (last if name in read else states)}
    deleted = []
    for file in files:
        if file.name in last and file.name in states and not file.is_page:
            if states[file.name].gone:
                deleted += _deleted(index, file, familiar.get(file.name))
            else:
                familiar[file.name] = last[file.name]
    if familiar != saved:
        index.set_note(_NOTE, familiar)
    return deleted


def _deleted(index: Index, file: File, familiar: str | None) -> list[str]:
    missing, bad_lines, ends_well, readable = set(index.ids(file.source)), set(), False, False
    for item in records(file):
        if isinstance(item, Document | Unpublished):
            missing.discard(item.id)
            ends_well = readable = True
        else:
            bad_lines.add(item.line)
            ends_well = item.cause == familiar
    if not (ends_well and readable):
        return []
    try:
        with open(file.location, "rb") as stream:
            # An element of a JSON array takes any number of lines.
            lines = enumerate(Text.of(stream).lines(), 1)
            damaged = "".join(line for number, line in lines if number in bad_lines or file.kind == "json")
    except (OSError, UnreadableError):
        return []
    words = set(re.findall(r"\w+", damaged))
    return [name for name in sorted(missing) if not words.issuperset(re.findall(r"\w+", name))]
