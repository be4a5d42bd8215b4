"""Topics and judgments as rows: under a header, as JSON records, or as bare lines."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from csm_search.documents import Problem
from csm_search.formats.decoding import read_text
from csm_search.formats.records.fields import Field, MissingField, Record
from csm_search.formats.records.json_values import is_json
from csm_search.formats.records.streaming import read_record_file
from csm_search.formats.records.tables import cells

MAX_BYTES = 500_000_000

_DIGIT = re.compile(r"\d")


def read_rows(
    path: Path, fields: Sequence[Field], cut: Callable[[str], list[str]]
) -> Iterator[Record | Problem]:
    """Without a header that names the fields, `cut` gives a line's values or raises `ValueError`."""
    named = read_record_file(path, fields)
    if (first := next(named, None)) is None:
        return
    if not isinstance(first, MissingField) or is_json(text := read_text(path, MAX_BYTES)):
        yield from chain([first], named)
        return
    begun = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith("#") or not line.strip().strip(",;"):
            continue
        try:
            yield Record(number, cut(line))
            begun = True
        except ValueError as error:
            # Above the first row, a line without a digit is a title or a header of other names.
            if begun or _DIGIT.search(line):
                yield Problem(str(path), str(error), number)


def filled_cells(line: str, separator: str) -> list[str]:
    """A line's cells, without the empty ones at the end, which spreadsheets add."""
    found = cells(line, separator)
    while found and not found[-1]:
        found.pop()
    return found
