"""Records from CSV and TSV, streamed. The header shows which separator a file uses."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice

from csm_search.documents import Problem
from csm_search.formats.decoding import MAX_RECORD_CHARACTERS, TOO_LONG, Text, fault_of
from csm_search.formats.records.fields import Field, Record, missing
from csm_search.formats.refusals import UnreadableError
from csm_search.formats.settings import fold

MAX_LINES_ABOVE_HEADER = 50
_MAX_HEADER_CHARACTERS = 100_000
_MAX_LINES_READ_AGAIN = 2_000_000
_SEPARATORS = "\t,;|"


def read_table(text: Text, source: str, fields: Sequence[Field]) -> Iterator[Record | Problem]:
    """Fields named by numbers are columns, counted from 1, of a table that has no header."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_RECORD_CHARACTERS))
    lines = enumerate(text.lines(), 1)
    top = list(islice(dropwhile(lambda line: line[1].isspace(), lines), MAX_LINES_ABOVE_HEADER + 1))
    if not top:
        return
    # Each line near the top, cut at each separator, may be the header.
    layouts = [
        (at, separator, cells(line[:_MAX_HEADER_CHARACTERS], separator))
        for at, (_, line) in enumerate(top)
        for separator in _SEPARATORS
    ]
    if all(field.names[0].isdecimal() for field in fields if field.required):
        first = layouts[: len(_SEPARATORS)]
        _, separator, widest = next((layout for layout in first if len(layout[2]) > 1), first[0])
        layouts = [(-1, separator, [str(column + 1) for column in range(len(widest))])]
    at, separator, header = max(layouts, key=lambda layout: _fit(layout[2], fields))
    columns = [_column(header, field) for field in fields]
    for field, column in zip(fields, columns, strict=True):
        if column is None and field.required:
            yield missing(field, header, source, top[max(at, 0)][0])
            return
        if column is not None and [fold(name) for name in header].count(fold(header[column])) > 1:
            raise UnreadableError(f"two columns are named {header[column]!r}", top[at][0])
    needed = max(column or 0 for field, column in zip(fields, columns, strict=True) if field.required)
    for number, row in _rows(deque(top[at + 1 :]), lines, separator):
        if isinstance(row, str):
            yield Problem(source, row, number)
        elif any(row[len(header) :]) or (any(row) and len(row) <= needed):
            cause = f"the row that starts {row[0][:20]!r} has not {len(header)} cells but {len(row)}"
            advice = f". Quote cells that contain {separator!r}" if len(row) > len(header) else ""
            yield Problem(source, cause + advice, number)
        elif any(row) and row != header:
            values = ["" if column is None or column >= len(row) else row[column] for column in columns]
            yield Record(number, values, dict(zip(header, row, strict=False)))


def cells(line: str, separator: str) -> list[str]:
    """The cells of a line that stands alone. A stray quote is only a character."""
    try:
        found = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        found = line.split(separator)
    return [cell.strip() for cell in found]


def filled_cells(line: str, separator: str) -> list[str]:
    """The same without the empty cells at the end, which spreadsheets add."""
    found = cells(line, separator)
    while found and not found[-1]:
        found.pop()
    return found


def _column(header: list[str], field: Field) -> int | None:
    names = [fold(name) for name in header]
    return next((names.index(fold(name)) for name in field.names if fold(name) in names), None)


def _fit(header: list[str], fields: Sequence[Field]) -> tuple[int, bool]:
    """How well a row serves as the header. Failing all else, a message shows the first with several cells."""
    return sum(_column(header, field) is not None for field in fields if field.required), len(header) > 1


def _rows(
    waiting: deque[tuple[int, str]], lines: Iterator[tuple[int, str]], separator: str
) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's first line number, and its cells or what is wrong with it."""
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        size = 0
        while line := waiting.popleft() if waiting else next(lines, None):
            size = len(line[1]) + (size if taken else 0)
            taken.append(line)
            if size > MAX_RECORD_CHARACTERS:
                raise csv.Error(TOO_LONG)
            yield line[1]

    read_again = 0
    while read_again <= _MAX_LINES_READ_AGAIN:
        try:
            for row in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                yield (
                    taken[0][0],
                    fault_of("".join(line for _, line in taken)) or [cell.strip() for cell in row],
                )
                taken.clear()
            return
        except csv.Error:
            # An open quote swallows the lines after it: read those again.
            (number, line), *swallowed = taken
            waiting.extendleft(reversed(swallowed))
            read_again += len(swallowed)
            taken.clear()
            if fault := fault_of(line):
                yield number, fault
            elif separator == "\t":
                # Many programs write TSV with no quoting, so that a quote is only a character.
                yield number, cells(line, separator)
            else:
                yield number, "a quote is not closed, or one inside a cell is not doubled"
    raise UnreadableError("too many rows have unclosed quotes", waiting[0][0])
