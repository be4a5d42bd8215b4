"""Hand hits that are already scored to Whoosh's collectors."""

import copy
from bisect import bisect_left
from functools import cached_property
from typing import Any, Self

from whoosh.matching import Matcher
from whoosh.query import Query


class HitsMatcher(Matcher):
    """Offers every hit and skips none, so the first ten are the same under any limit."""

    def __init__(self, documents: list[int], scores: list[float], query: Query, reader: Any) -> None:
        self._documents = documents
        self._scores = scores
        self._best = max(scores, default=0.0)
        self._query = query
        self._reader = reader
        self._place = 0

    def is_active(self) -> bool:
        return self._place < len(self._documents)

    def id(self) -> int:
        return self._documents[self._place]

    def score(self) -> float:
        return self._scores[self._place]

    weight = score

    def next(self) -> None:
        self._place += 1

    def skip_to(self, document: int) -> None:
        self._place = bisect_left(self._documents, document, self._place)

    def reset(self) -> None:
        self._place = 0

    def copy(self) -> Self:
        return copy.copy(self)

    def supports(self, astype: str) -> bool:
        return False

    def max_quality(self) -> float:
        return self._best

    def children(self) -> list[Matcher]:
        """The matchers of single terms, which Whoosh asks for under `search(terms=True)`."""
        return [_TermMatcher(self, term, documents) for term, documents in self._term_documents.items()]

    @cached_property
    def _term_documents(self) -> dict[tuple[str, bytes], set[int]]:
        # On a whole query, `existing_terms` keeps to the first field that it meets.
        terms = [
            term for leaf in self._query.leaves() for term in leaf.existing_terms(self._reader, expand=True)
        ]
        return {term: set(self._reader.postings(*term).all_ids()) for term in terms}


class _TermMatcher(Matcher):
    """Active while the current hit holds one term."""

    def __init__(self, hits: HitsMatcher, term: tuple[str, bytes], documents: set[int]) -> None:
        self._hits = hits
        self._term = term
        self._documents = documents

    def is_active(self) -> bool:
        return self._hits.is_active() and self._hits.id() in self._documents

    def id(self) -> int:
        return self._hits.id()

    def term(self) -> tuple[str, bytes]:
        return self._term
