"""Find the records that have left a file with bad rows, from which `Index.load` removes nothing."""

import re
from collections.abc import Mapping, Sequence

from csm_search import Document, Index, Problem, SourceState
from csm_search.formats.decoding import Text
from csm_search.formats.refusals import Unpublished, UnreadableError
from indexer.sources.roots import FILE
from indexer.syncing.feeding import records
from indexer.syncing.walking import File

_NOTE = "last problems"


def deleted_records(
    index: Index, files: Sequence[File], problems: Sequence[Problem], states: Mapping[str, SourceState]
) -> list[str]:
    """The ids that the files, which were just read, no longer give and that their problems do not explain."""
    saved = index.note(_NOTE) or {}
    last = {problem.source: problem.cause for problem in problems}
    read = {file.name for file in files}
    # Each file's last problem, from when it still had all its records.
    harmless = {name: cause for name, cause in saved.items() if name in (last if name in read else states)}
    deleted = []
    for file in files:
        if file.name in last and file.name in states and not file.is_page:
            if states[file.name].gone:
                deleted += _deleted(index, file, harmless.get(file.name))
            else:
                harmless[file.name] = last[file.name]
    if harmless != saved:
        index.set_note(_NOTE, harmless)
    return deleted


def _deleted(index: Index, file: File, harmless: str | None) -> list[str]:
    missing, bad_lines, whole, readable = set(index.ids(FILE + file.name)), set(), False, False
    for item in records(file):
        if isinstance(item, Document | Unpublished):
            missing.discard(item.id)
            whole = readable = True
        else:
            bad_lines.add(item.line)
            # A new problem at the very end is how an export that broke off looks.
            whole = item.cause == harmless
    if not (whole and readable):
        return []
    try:
        with open(file.location, "rb") as stream:
            # An element of a JSON array takes any number of lines.
            lines = enumerate(Text(stream).lines(), 1)
            damaged = "".join(line for number, line in lines if number in bad_lines or file.kind == "json")
    except (OSError, UnreadableError):
        return []
    words = set(re.findall(r"\w+", damaged))
    return [name for name in sorted(missing) if not words.issuperset(re.findall(r"\w+", name))]
