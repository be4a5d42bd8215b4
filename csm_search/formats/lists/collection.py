"""A test collection's topics and judgments: in TREC's layouts, in BEIR's, or as any table."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from csm_search.documents import Problem
from csm_search.formats.decoding import read_text
from csm_search.formats.records.fields import Field, MissingField, Record, pick
from csm_search.formats.records.json_values import is_json
from csm_search.formats.records.streaming import read_records
from csm_search.formats.records.tables import filled_cells
from csm_search.formats.records.trec import elements, tagged_texts
from csm_search.formats.refusals import all_or_nothing, refuse
from csm_search.formats.wrapping import join_lines

MAX_BYTES = 500_000_000
# trec_eval keeps a table as long as the highest grade.
MAX_GRADE = 10_000

Judgments = dict[str, dict[str, int]]
"""The grade of each judged document, by query id and then document id."""

_QUERY_ID = ("query-id", "query_id", "query id", "qid", "topic")
_TOPIC_PARTS = {
    "title": ("text", "query", "title", "question"),
    "desc": ("desc", "description"),
    "narr": ("narr", "narrative"),
}
_JUDGMENT = [
    Field((*_QUERY_ID, "query")),
    Field(("corpus-id", "corpus_id", "corpus id", "doc_id", "docid", "docno", "doc", "document")),
    Field(("score", "relevance", "rel", "label", "grade")),
]
_TOPIC_TAG = re.compile(r"</?top(?:ic)?[\s>]", re.IGNORECASE)
_NUMBER = re.compile(r"""\snumber\s*=\s*["']([^"']*)""", re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")
_LABEL = re.compile(r"\A\s*(?:Number|Topic|Description|Narrative)\s*:", re.IGNORECASE)
_ID_AND_TEXT = re.compile(r"\s*+([^\s\d,;:]*+\d[^\s,;:]*+)[\s:]++([^,;].*)")


def read_topics(path: Path, fields: Sequence[str] = ("title",)) -> dict[str, str]:
    """Each query's text by its id. `fields` are the parts of a topic that make the query."""
    text = read_text(path, MAX_BYTES)
    parts = [Field(_TOPIC_PARTS.get(name, (name,))) for name in map(str.lower, fields)]
    if not is_json(text) and _TOPIC_TAG.search(text):
        records = _trec_topics(text, str(path), parts)
    else:
        # A bare line has only a title.
        cut = _cut_topic if parts == [Field(_TOPIC_PARTS["title"])] else None
        records = _rows(path, text, [Field(("_id", "id", *_QUERY_ID)), *parts], cut)
    topics: dict[str, str] = {}
    for record in all_or_nothing(records):
        topic, *query = (value.strip() for value in record.values)
        if not topic or topic in topics:
            refuse(path, record.line, f"the id {topic!r} is used twice" if topic else "the topic has no id")
        topics[topic] = "\n".join(query)
    if not topics:
        refuse(path, None, "no topics")
    return topics


def read_judgments(path: Path) -> Judgments:
    judgments: Judgments = {}
    width = 0
    for line, values, _ in all_or_nothing(_rows(path, read_text(path, MAX_BYTES), _JUDGMENT, _cut_judgment)):
        query, *_iteration, document, written = values
        if len(values) != (width := width or len(values)):
            refuse(path, line, f"expected {width} columns, as above, found {len(values)}")
        if not (query and document):
            refuse(path, line, "a query or document id is empty")
        if (grade := _grade(written)) is None:
            refuse(path, line, _no_grade(written))
        if (earlier := judgments.setdefault(query, {}).setdefault(document, grade)) != grade:
            refuse(path, line, f"document {document!r} already has the grade {earlier} for query {query!r}")
    if not judgments:
        refuse(path, None, "no judgments")
    return judgments


def _rows(
    path: Path, text: str, fields: Sequence[Field], cut: Callable[[str], list[str]] | None
) -> Iterator[Record | Problem]:
    """Without a header that names the fields, `cut` gives a line's values or raises `ValueError`."""
    named = read_records(text, str(path), fields)
    first = next(named, None)
    if not (cut and isinstance(first, MissingField)) or is_json(text):
        yield from chain([first] if first else [], named)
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
            if begun or re.search(r"\d", line):
                yield Problem(str(path), str(error), number)


def _trec_topics(text: str, source: str, fields: Sequence[Field]) -> Iterator[Record | Problem]:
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


def _cut_topic(line: str) -> list[str]:
    if "\t" not in line and (spaced := _ID_AND_TEXT.fullmatch(line)):
        return list(spaced.groups())
    separator = re.search("\t", line) or re.search("[,;]", line)
    found = filled_cells(line, separator[0]) if separator else [line]
    if len(found) != 2:
        raise ValueError(f"expected 2 columns (id, query) or a header that names them, found {len(found)}")
    return found


def _cut_judgment(line: str) -> list[str]:
    """An id may hold spaces, or commas, where they are not the separator."""
    cuts = [*(filled_cells(line, separator) for separator in "\t;," if separator in line), line.split()]
    fitting = [cut for cut in cuts if len(cut) in (3, 4)]
    if not fitting:
        raise ValueError(
            "expected 4 columns (query, iteration, document, grade) or 3 without the iteration, "
            f"found {max(map(len, cuts))}"
        )
    for cut in fitting:
        if _grade(cut[-1]) is not None:
            return cut
    raise ValueError(_no_grade(fitting[0][-1]))


def _grade(written: str) -> int | None:
    try:
        number = float(written.replace(",", "."))
    except ValueError:
        return None
    return int(number) if number.is_integer() and abs(number) <= MAX_GRADE else None


def _no_grade(written: str) -> str:
    return f"the grade {written[:40]!r} is not a whole number up to {MAX_GRADE:,}"
