"""Read the named fields of each record in a JSON, JSON Lines, CSV or TSV file, gzipped or not."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from csm_search.documents import Problem
from csm_search.formats.decoding import Text
from csm_search.formats.options import format_of
from csm_search.formats.records.fields import Field, Record
from csm_search.formats.records.json_values import is_json, read_json
from csm_search.formats.records.tables import read_table
from csm_search.formats.refusals import UnreadableError, problem_of

MAX_PROBLEMS_IN_A_ROW = 1_000


def read_records(
    file: BinaryIO | str, source: str, fields: Sequence[Field], *, table: bool | None = None
) -> Iterator[Record | Problem]:
    """Stream a table or JSON, from a file or its text. Without `table`, the first character decides."""
    in_a_row = 0
    try:
        text = Text.of(file)
        if table is None:
            table = not is_json(text.head)
        for item in (read_table if table else read_json)(text, source, fields):
            yield item
            in_a_row = in_a_row + 1 if isinstance(item, Problem) else 0
            if in_a_row == MAX_PROBLEMS_IN_A_ROW:
                raise UnreadableError(f"gave up after {in_a_row:,} bad records in a row", item.line)
    except UnreadableError as error:
        yield problem_of(source, error)


def read_record_file(path: Path, fields: Sequence[Field]) -> Iterator[Record | Problem]:
    """Stream the file at a path. One that cannot be opened gives a `Problem` too."""
    kind = format_of(path.name)
    table = kind in ("csv", "tsv") if kind in ("csv", "tsv", "json", "jsonl") else None
    try:
        with path.open("rb") as file:
            yield from read_records(file, str(path), fields, table=table)
    except OSError as error:
        yield problem_of(str(path), error)
