"""Relevance judgments: TREC's qrels, or BEIR's table of query-id, corpus-id and score."""

from pathlib import Path

from csm_search.documents import Problem
from csm_search.errors import InputError
from csm_search.formats.lists.rows import filled_cells, read_rows
from csm_search.formats.records.fields import Field

# trec_eval keeps a table as long as the highest grade.
MAX_GRADE = 10_000

Judgments = dict[str, dict[str, int]]
"""The grade of each judged document, by query id and then document id."""

_NAMED = [
    Field(("query-id", "query_id", "query id", "qid", "topic", "query")),
    Field(("corpus-id", "corpus_id", "corpus id", "doc_id", "docid", "docno", "doc", "document")),
    Field(("score", "relevance", "rel", "label", "grade")),
]


def read_judgments(path: Path) -> Judgments:
    judgments: Judgments = {}
    width = 0
    for record in read_rows(path, _NAMED, _judgment):
        if isinstance(record, Problem):
            raise InputError(str(record))
        query, *_, document, written = record.values
        width = width or len(record.values)
        grade = _grade(written)
        if len(record.values) != width:
            cause = f"expected {width} columns, as above, found {len(record.values)}"
        elif not (query and document):
            cause = "a query or document id is empty"
        elif grade is None:
            cause = _no_grade(written)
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


def _judgment(line: str) -> list[str]:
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


def _no_grade(written: str) -> str:
    return f"the grade {written[:40]!r} is not a whole number up to {MAX_GRADE:,}"
