"""Relevance judgments: TREC's qrels, or BEIR's table of query-id, corpus-id and score."""

from collections.abc import Iterator
from pathlib import Path

from csm_search.documents import Problem
from csm_search.errors import InputError
from csm_search.formats.fields import Field, MissingField, Record
from csm_search.formats.records import read_record_file
from csm_search.formats.topics import read_text

# trec_eval keeps a table as long as the highest grade.
MAX_GRADE = 10_000

Judgments = dict[str, dict[str, int]]
"""The grade of each judged document, by query id and then document id."""

_NAMED = [
    Field(("query-id", "query_id", "query id", "qid", "topic")),
    Field(("corpus-id", "corpus_id", "corpus id", "doc_id", "docid", "docno")),
    Field(("score", "relevance", "rel", "label")),
]


def read_judgments(path: Path) -> Judgments:
    judgments: Judgments = {}
    for record in _records(path):
        if isinstance(record, Problem):
            raise InputError(str(record))
        query, document, written = record.values
        grade = _grade(written)
        if not (query and document):
            cause = "a query or document id is empty"
        elif grade is None:
            cause = f"the grade {written[:40]!r} is not a whole number up to {MAX_GRADE:,}"
        elif (earlier := judgments.setdefault(query, {}).setdefault(document, grade)) != grade:
            cause = f"document {document!r} already has the grade {earlier} for query {query!r}"
        else:
            continue
        raise InputError(str(Problem(str(path), cause, record.line)))
    if not judgments:
        raise InputError(f"{path}: no judgments")
    return judgments


def _grade(written: str) -> int | None:
    try:
        number = float(written.replace(",", "."))
    except ValueError:
        return None
    return int(number) if number.is_integer() and abs(number) <= MAX_GRADE else None


def _records(path: Path) -> Iterator[Record | Problem]:
    named = read_record_file(path, _NAMED)
    if (first := next(named, None)) is None:
        return
    if not isinstance(first, MissingField):
        yield first
        yield from named
        return
    width = 0
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not (cells := line.split()) or line.startswith("#"):
            continue
        width = width or (3 if len(cells) == 3 else 4)
        if len(cells) == width:
            yield Record(number, [cells[0], *cells[-2:]])
        else:
            expected = "query, document, grade" if width == 3 else "query, iteration, document, grade"
            yield Problem(str(path), f"expected {width} columns ({expected}), found {len(cells)}", number)
