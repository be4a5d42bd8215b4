"""Hand hits that are already scored to Whoosh's collectors."""

import copy
from functools import cached_property
from typing import Any, Self

from whoosh.matching import ListMatcher, Matcher
from whoosh.query import Query


class HitsMatcher(ListMatcher):
    """Offers every hit and skips none, so the first ten are the same under any limit."""

    def __init__(self, documents: list[int], scores: list[float], query: Query, reader: Any) -> None:
        super().__init__(documents, scores)
        self._best = max(scores, default=0.0)
        self._query = query
        self._reader = reader

    def copy(self) -> Self:
        return copy.copy(self)

    def replace(self, minquality: float = 0) -> Self:
        return self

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
        return int(self._hits.id())

    def term(self) -> tuple[str, bytes]:
        return self._term
