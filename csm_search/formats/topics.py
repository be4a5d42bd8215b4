"""The queries of a test collection: TREC topics, BEIR's queries.jsonl, or a table of id and text."""

import html
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from csm_search.documents import Problem
from csm_search.errors import InputError
from csm_search.formats.decoding import decode, read_bytes
from csm_search.formats.fields import Field, MissingField, Record
from csm_search.formats.records import read_record_file
from csm_search.formats.refusals import UnreadableError
from csm_search.formats.wrapping import join_lines

MAX_BYTES = 500_000_000

_BOUNDARY = re.compile(r"<(/?)top(?:ic)?(?:\s[^<>]*)?>", re.IGNORECASE)
_TAG = re.compile(r"<(/?[a-zA-Z][\w-]*+)[^<>]*>")
_LABEL = re.compile(r"\A\s*(?:Number|Topic|Description|Narrative)\s*:", re.IGNORECASE)
_NAMED = [Field(("_id", "id", "qid", "query-id", "query_id")), Field(("text", "query", "title"))]


def read_topics(path: Path, fields: Sequence[str] = ("title",)) -> dict[str, str]:
    """Each query's text by its id. `fields` are the parts of a TREC topic that make the query."""
    text = read_text(path)
    is_trec = not text.lstrip().startswith(("{", "[")) and _BOUNDARY.search(text)
    topics: dict[str, str] = {}
    for record in _trec(text, str(path), fields) if is_trec else _records(path):
        if isinstance(record, Problem):
            raise InputError(str(record))
        topic, query = (value.strip() for value in record.values)
        if not topic or topic in topics:
            cause = f"the id {topic!r} is used twice" if topic else "the topic has no id"
            raise InputError(str(Problem(str(path), cause, record.line)))
        topics[topic] = query
    if not topics:
        raise InputError(f"{path}: no topics")
    return topics


def read_text(path: Path) -> str:
    """The whole text of a topics or judgments file."""
    try:
        with path.open("rb") as file:
            return decode(read_bytes(file, MAX_BYTES))
    except UnreadableError as error:
        raise InputError(str(error.problem(str(path)))) from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _records(path: Path) -> list[Record | Problem]:
    named = list(read_record_file(path, _NAMED))
    if len(named) == 1 and isinstance(named[0], MissingField):
        headerless = list(read_record_file(path, [Field(("1",)), Field(("2",)), Field(("3",), False)]))
        records = [record for record in headerless if isinstance(record, Record)]
        if records and not any(record.values[2] for record in records):
            return [r._replace(values=r.values[:2]) if isinstance(r, Record) else r for r in headerless]
    return named


def _trec(text: str, source: str, fields: Sequence[str]) -> Iterator[Record | Problem]:
    line, position = 1, 0
    opened: int | None = None
    for tag in _BOUNDARY.finditer(text):
        between = text[position : tag.start()]
        line, position = line + text.count("\n", position, tag.end()), tag.end()
        if bool(tag[1]) == (opened is None):
            yield Problem(source, "<top> and </top> do not pair up", opened or line)
        elif opened is not None:
            yield _topic(between, source, opened, fields)
        opened = None if tag[1] else line
    if opened is not None:
        yield Problem(source, "<top> is not closed", opened)


def _topic(markup: str, source: str, line: int, fields: Sequence[str]) -> Record | Problem:
    pieces = _TAG.split(markup)
    parts = {
        name.lower(): join_lines(_LABEL.sub("", html.unescape(value)).strip())
        for name, value in zip(pieces[1::2], pieces[2::2], strict=True)
    }
    for name in ("num", *fields):
        if name.lower() not in parts:
            return Problem(source, f"the topic has no <{name}>", line)
    return Record(line, [parts["num"], "\n".join(parts[name.lower()] for name in fields)])
