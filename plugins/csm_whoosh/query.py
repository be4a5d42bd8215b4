"""The query that the plugin hands to Whoosh: what was typed, and what was added to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from whoosh.query import NullQuery, Query

from csm_whoosh.clauses import AddedClause
from csm_whoosh.matcher import HitsMatcher
from csm_whoosh.scoring import Scores, Segment

if TYPE_CHECKING:
    from csm_search import ExpansionTerm


def added_terms(query: Query) -> tuple[ExpansionTerm, ...]:
    """The terms that expansion added to a parsed query, heaviest first. Empty if it added none."""
    terms = {leaf.term: None for leaf in query.leaves() if isinstance(leaf, AddedClause) and leaf.term}
    return tuple(sorted(terms, key=lambda term: -term.weight))


@dataclass(unsafe_hash=True)
class ExpandedQuery(Query):
    """Finds the hits of `typed` and of `widened`, and adds the scores of `clauses` to theirs."""

    typed: Query
    """What the parser gives without the plugin."""
    widened: Query
    """The same, with added terms allowed to stand in for free-text words."""
    clauses: tuple[AddedClause, ...]
    typed_first: bool = True
    boost: float = 1.0

    def __str__(self) -> str:
        return f"({self.typed} EXPANDED {' '.join(map(str, self.clauses))})"

    def is_leaf(self) -> bool:
        return False

    def children(self) -> Iterator[Query]:
        return iter((self.typed, *self.clauses))

    def field(self) -> str | None:
        name: str | None = self.typed.field()
        return name

    def apply(self, change: Callable[[Query], Query]) -> Query:
        """A rewritten query, such as a spelling correction, drops the terms chosen for the old one."""
        changed = change(self.typed)
        return self if changed == self.typed else changed

    def normalize(self) -> Query:
        typed = self.typed.normalize()
        return typed if typed is NullQuery else replace(self, typed=typed, widened=self.widened.normalize())

    def estimate_size(self, reader: Any) -> int:
        return int(reader.doc_count())

    def estimate_min_size(self, reader: Any) -> int:
        return int(self.typed.estimate_min_size(reader))

    def deletion_docs(self, searcher: Any) -> Any:
        """`delete_by_query` must never delete what only an added term finds."""
        return self.typed.deletion_docs(searcher)

    def matcher(self, searcher: Any, context: Any = None) -> HitsMatcher:
        weighting = (context and context.weighting) or searcher.weighting
        documents, scores = [], []
        for leaf, offset in searcher.leaf_searchers() if searcher.doc_count_all() else ():
            hits, score = self._score(Segment(leaf, weighting))
            documents += (np.flatnonzero(hits) + offset).tolist()
            scores += (score[hits] * self.boost).tolist()
        return HitsMatcher(documents, scores, self, searcher.reader())

    def _score(self, segment: Segment) -> Scores:
        typed, widened = segment.evaluate(self.typed), segment.evaluate(self.widened)
        hits = (typed.hits | widened.hits) & segment.live
        score = np.where(typed.hits, typed.score, widened.score)
        for clause in self.clauses if hits.any() else ():
            documents, scores = segment.occurrences(clause)
            score[documents] += clause.boost * scores
        if self.typed_first:
            # Segments are scored apart, so the two tiers need fixed ranges: above 1, and from 0 to 1.
            # Softplus keeps the order where a weighting model gives negative scores.
            score = np.logaddexp(0, score)
            score = np.where(typed.hits, 1 + score, score / (1 + score))
        return Scores(hits, score)
