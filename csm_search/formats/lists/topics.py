"""The queries of a test collection: TREC topics, BEIR's queries.jsonl, or a table of id and text."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from csm_search.documents import Problem
from csm_search.errors import InputError
from csm_search.formats.decoding import read_text
from csm_search.formats.lists.rows import MAX_BYTES, filled_cells, read_rows
from csm_search.formats.records.fields import Field, Record, pick
from csm_search.formats.records.json_values import is_json
from csm_search.formats.records.streaming import read_record_file
from csm_search.formats.records.trec import elements, tagged_texts
from csm_search.formats.wrapping import join_lines

_TOPIC_TAG = re.compile(r"</?top(?:ic)?[\s>]", re.IGNORECASE)
_NUMBER = re.compile(r"""\snumber\s*=\s*["']([^"']*)""", re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")
_LABEL = re.compile(r"\A\s*(?:Number|Topic|Description|Narrative)\s*:", re.IGNORECASE)
_ID_AND_TEXT = re.compile(r"\s*+([^\s\d,;:]*+\d[^\s,;:]*+)[\s:]++([^,;].*)")
_ID = Field(("_id", "id", "qid", "query-id", "query_id", "query id", "topic"))
_SYNONYMS = {
    "title": ("text", "query", "title", "question"),
    "desc": ("desc", "description"),
    "narr": ("narr", "narrative"),
}


def read_topics(path: Path, fields: Sequence[str] = ("title",)) -> dict[str, str]:
    """Each query's text by its id. `fields` are the parts of a topic that make the query."""
    text = read_text(path, MAX_BYTES)
    parts = [Field(_SYNONYMS.get(name, (name,))) for name in map(str.lower, fields)]
    if not is_json(text) and _TOPIC_TAG.search(text):
        records = _trec(text, str(path), parts)
    elif parts == [Field(_SYNONYMS["title"])]:
        records = read_rows(path, [_ID, *parts], _id_and_text)
    else:
        records = read_record_file(path, [_ID, *parts])
    topics: dict[str, str] = {}
    for record in records:
        if isinstance(record, Problem):
            raise InputError(str(record))
        topic, *query = (value.strip() for value in record.values)
        if not topic or topic in topics:
            cause = f"the id {topic!r} is used twice" if topic else "the topic has no id"
            raise InputError(str(Problem(str(path), cause, record.line)))
        topics[topic] = "\n".join(query)
    if not topics:
        raise InputError(f"{path}: no topics")
    return topics


def _id_and_text(line: str) -> list[str]:
    if "\t" not in line and (spaced := _ID_AND_TEXT.fullmatch(line)):
        return list(spaced.groups())
    separator = re.search("\t", line) or re.search("[,;]", line)
    found = filled_cells(line, separator[0]) if separator else [line]
    if len(found) != 2:
        raise ValueError(f"expected 2 columns (id, query) or a header that names them, found {len(found)}")
    return found


def _trec(text: str, source: str, fields: Sequence[Field]) -> Iterator[Record | Problem]:
    for topic in elements([_CDATA.sub("", text)], source, "top", "topic"):
        if isinstance(topic, Problem):
            yield topic
            continue
        # Later TREC tracks write the number in the opening tag.
        parts = {"num": number[1]} if (number := _NUMBER.search(topic.opening_tag)) else {}
        for tag, value in tagged_texts(topic.content):
            if tag[:1].isalpha():
                parts[tag] = join_lines(_LABEL.sub("", value).strip())
        yield pick(parts, [Field(("num",)), *fields], source, topic.line)
