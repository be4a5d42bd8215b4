"""Print results on stdout and messages on stderr. Users' text never reaches a terminal as control codes."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

import csm_search

# C0 and C1 controls, line separators, and the marks that reorder a line.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """The text on one line, with control characters spelled out."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else ascii(found[0])[1:-1], text)


def count(number: int, noun: str) -> str:
    """`1 file`, `1,200 files`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def say(message: str) -> None:
    """Print one line of message on stderr."""
    print(plain(message), file=sys.stderr, flush=True)


def print_lines(lines: Iterable[str]) -> None:
    """Print lines of result on stdout."""
    for line in lines:
        print(plain(line), flush=True)


def print_json(result: object) -> None:
    """Print a library result, or plain dicts and lists, as one line of JSON."""
    # In another encoding, a character that it lacks would be written in a way that is not JSON.
    utf8 = (sys.stdout.encoding or "utf-8").lower() in ("utf-8", "utf8")
    text = json.dumps(csm_search.to_json(result), ensure_ascii=not utf8)
    print(_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text), flush=True)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Lines of aligned columns, numbers to the right. Without rows, not even the headings."""
    values = list(rows)
    lines = [list(headings)] if headings and values else []
    lines += [[_cell(value) for value in row] for row in values]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    numeric = [all(isinstance(row[at], int | float | None) for row in values) for at in range(len(widths))]
    for line in lines:
        cells = []
        for text, width, right in zip(line, widths, numeric, strict=True):
            padding = " " * (width - cell_len(text))
            cells.append(padding + text if right else text + padding)
        yield "  ".join(cells).rstrip()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else plain(str(value))
