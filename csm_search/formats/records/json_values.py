"""Records from JSON Lines and JSON arrays, streamed."""

import json
import re
from collections.abc import Iterator, Sequence

from csm_search.documents import Problem
from csm_search.formats.decoding import MAX_RECORD_CHARACTERS, TOO_LONG, Text, fault_of
from csm_search.formats.records.fields import Field, Record, pick
from csm_search.formats.refusals import UnreadableError

# Numbers stay as they were typed, since they serve as ids. NaN is how pandas writes a missing value.
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, parse_constant=lambda _: None)
_SPANS_LINES = re.compile(r'\s*(\[\s*[{\]]|\[[ \t]*[\r\n]|\{[ \t]*[\r\n]\s*")')
_TOKEN = re.compile(r"[^\s,]")
_TOO_DEEP = "the record is nested too deeply"
_CHUNK = 1 << 18


def is_json(text: str) -> bool:
    return re.match(r"\s*[{\[]", text) is not None


def read_json(text: Text, source: str, fields: Sequence[Field]) -> Iterator[Record | Problem]:
    """The file's content, not its name, says whether it has one record a line."""
    return (_array if _SPANS_LINES.match(text.head) else _lines)(text, source, fields)


def _syntax(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos : error.pos + 20].partition("\n")[0]
    return f"not valid JSON at {repr(rest) if rest else 'the end'}: {error.msg.removesuffix(' at')}"


def _lines(text: Text, source: str, fields: Sequence[Field]) -> Iterator[Record | Problem]:
    for number, line in enumerate(text.lines(), 1):
        if fault := fault_of(line):
            yield Problem(source, fault, number)
        elif not line.isspace():
            try:
                # Joining files leaves their byte-order marks at the start of lines.
                yield pick(_DECODER.decode(line.removeprefix("\ufeff")), fields, source, number)
            except json.JSONDecodeError as error:
                yield Problem(source, _syntax(error), number)
            except RecursionError:
                yield Problem(source, _TOO_DEEP, number)


def _array(text: Text, source: str, fields: Sequence[Field]) -> Iterator[Record | Problem]:
    """Read values one after another, in brackets or not. After bad syntax there is no place to resume."""
    window, at, line, in_array = "", 0, 1, False
    while True:
        start = token.start() if (token := _TOKEN.search(window, at)) else len(window)
        at, line = start, line + window.count("\n", at, start)
        if at == len(window):
            window, at = text.stream.read(_CHUNK), 0
            if not window:
                break
        elif window[at] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
        else:
            try:
                value, end = _DECODER.raw_decode(window, at)
            except json.JSONDecodeError as error:
                # A value that the window cuts off fails inside a string, or within its last token.
                cut = error.msg.startswith("Unterminated") or error.pos > len(window) - 16
                size = len(window) - at
                if cut and size > MAX_RECORD_CHARACTERS:
                    raise UnreadableError(TOO_LONG, line) from None
                wanted = min(max(size, _CHUNK), MAX_RECORD_CHARACTERS + 1 - size)
                if not (cut and (more := text.stream.read(wanted))):
                    line += window.count("\n", at, error.pos)
                    raise UnreadableError(_syntax(error), line) from None
                window, at = window[at:] + more, 0
                continue
            except RecursionError:
                raise UnreadableError(_TOO_DEEP, line) from None
            fault = fault_of(window[at:end])
            yield Problem(source, fault, line) if fault else pick(value, fields, source, line)
            at, line = end, line + window.count("\n", at, end)
    if in_array:
        raise UnreadableError("the array has no closing bracket: the file is cut short", line)
