"""Rules as a table with the columns `action`, `term` and `other`."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from csm_search.documents import Problem
from csm_search.formats.decoding import read_text
from csm_search.formats.lists.cells import cell_text, text_cell
from csm_search.formats.records.fields import Field, Record
from csm_search.formats.records.streaming import read_records
from csm_search.formats.settings import fold

MAX_RULES_BYTES = 20_000_000

_COLUMNS = ("action", "term", "other")
_FIELDS = [Field((name,), required=name == "action") for name in _COLUMNS]


def read_rules(path: Path, actions: Collection[str]) -> Iterator[Record | Problem]:
    """A record's values are one of the actions, a term, and another or nothing."""
    # A garbled block would cover nothing, and nobody would notice.
    text, source = read_text(path, MAX_RULES_BYTES, cautious=True), str(path)
    if not text.strip():
        yield Problem(source, f"the file is empty. Even without rules it has the row {','.join(_COLUMNS)}")
    rows = list(read_records(text, source, _FIELDS, table=True))
    # What stands above the header is taken for a title, but sorting a sheet moves rules there.
    for number, line in enumerate(text.split("\n")[: (rows[0].line or 1) - 1 if rows else None], 1):
        if len(cells := re.split("[\t,;|]", line)) > 1 and any(fold(c.strip('"')) in actions for c in cells):
            yield Problem(source, "a rule stands above the header", number)
    for row in rows:
        if isinstance(row, Problem):
            yield row
        elif cause := _fault(row, actions):
            yield Problem(source, cause, row.line)
        elif not row.values[0].startswith("#"):
            yield Record(row.line, [fold(row.values[0]), *map(cell_text, row.values[1:])])


def _fault(row: Record, actions: Collection[str]) -> str:
    action, term, _ = row.values
    named = [fold(name) for name in row.whole]
    if action.startswith("#"):
        return ""
    if fold(action) not in actions:
        return f"the action is {action[:40]!r}, and must be one of {', '.join(actions)}"
    for name in _COLUMNS[: len(named)]:
        if name not in named:
            return f"no column is named {name!r} (found: {', '.join(named)[:100]})"
    if any(value for name, value in row.whole.items() if not name):
        return "a cell stands in a column without a name. Quote a term that contains the separator"
    return "" if term else "the term is empty"


def rules_table(rows: Iterable[tuple[str, str, str]]) -> bytes:
    table = io.StringIO()
    # Quoted, a cell stays whole in a spreadsheet that also cuts at semicolons or spaces.
    writer = csv.writer(table, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows([_COLUMNS, *(map(text_cell, row) for row in rows)])
    # Without a byte order mark, Excel reads UTF-8 as the local code page.
    return table.getvalue().encode("utf-8-sig", "replace")
