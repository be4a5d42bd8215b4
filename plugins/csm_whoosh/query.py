"""The query that the plugin hands to Whoosh: what was typed, and what a search added to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from whoosh.query import And, AndMaybe, AndNot, DisjunctionMax, NullQuery, Or, Query

from csm_whoosh.matcher import HitsMatcher
from csm_whoosh.scoring import Scores, Segment

if TYPE_CHECKING:
    from csm_search import ExpansionTerm, Interpretation
    from csm_whoosh.expansion import Expansion
    from csm_whoosh.free_text import FreeText
    from csm_whoosh.plugin import ExpansionPlugin


def added_terms(results: Any) -> tuple[ExpansionTerm, ...]:
    """The terms that a search added, heaviest first.

    A parsed query does not know what its searches may see, so for one they are those of the owner's rules.
    """
    terms = {clause.term: None for found in expansions(results) for clause in found.clauses if clause.term}
    return tuple(sorted(terms, key=lambda term: -term.weight))


def interpretation(results: Any) -> Interpretation | None:
    """How a search understood its free text, for "Showing results for ...". None if it took it as typed."""
    return next(filter(None, (found.interpretation for found in expansions(results))), None)


def expansions(results: Any) -> Iterator[Expansion]:
    """Of a `ResultsPage`, `Results` or query."""
    results = getattr(results, "results", results)
    query = results if isinstance(results, Query) else results.q
    for each in expandable(query):
        yield each.expansion or each.plugin.expand(each.free, None)


def expandable(query: Query) -> Iterator[ExpandedQuery]:
    """The plugin's queries inside one whose constraints can be read. Any others run as typed."""
    if isinstance(query, ExpandedQuery):
        yield query
    elif type(query) in (And, AndMaybe, AndNot, DisjunctionMax, Or):
        for child in [query.a] if type(query) is AndNot else query.children():
            yield from expandable(child)


@dataclass(unsafe_hash=True)
class ExpandedQuery(Query):
    """In a search, it also finds and scores what `expansion` adds. Anywhere else it is just `typed`.

    So a deletion, a filter or a negation never takes in an added hit, however the query is combined.
    """

    typed: Query
    """What the parser gives without the plugin."""
    free: FreeText = field(compare=False, repr=False)
    plugin: ExpansionPlugin = field(compare=False, repr=False)
    expansion: Expansion | None = field(default=None, compare=False)
    """A search puts this in its own copy of the query, `results.q`."""
    boost: float = 1.0

    def __str__(self) -> str:
        typed, *clauses = map(str, self.children())
        return f"({typed} EXPANDED {' '.join(clauses)})" if clauses else typed

    def __deepcopy__(self, memo: object) -> Self:
        """Whoosh copies a query to change its boost."""
        return replace(self)

    def is_leaf(self) -> bool:
        return False

    def children(self) -> Iterator[Query]:
        return iter((self.typed, *(self.expansion.clauses if self.expansion else ())))

    def field(self) -> str | None:
        name: str | None = self.typed.field()
        return name

    def apply(self, change: Callable[[Query], Query]) -> Query:
        """A rewritten query, such as a spelling correction, no longer has the words of `free`."""
        changed = change(self.typed)
        return self if changed == self.typed else changed

    def normalize(self) -> Query:
        typed = self.typed.normalize()
        return typed if typed is NullQuery else replace(self, typed=typed)

    def estimate_size(self, reader: Any) -> int:
        return int(reader.doc_count())

    def estimate_min_size(self, reader: Any) -> int:
        return int(self.typed.estimate_min_size(reader))

    def matcher(self, searcher: Any, context: Any = None) -> Any:
        expansion = self.expansion
        if not (expansion and expansion.clauses and id(self) in getattr(context, "expanded", ())):
            typed = self.typed if self.boost == 1 else self.typed.with_boost(self.typed.boost * self.boost)
            return typed.matcher(searcher, context)
        documents, scores = [], []
        for leaf, offset in searcher.leaf_searchers() if searcher.doc_count_all() else ():
            hits, score = self._score(Segment(leaf, context.weighting or searcher.weighting), expansion)
            documents += (np.flatnonzero(hits) + offset).tolist()
            scores += (score[hits] * self.boost).tolist()
        return HitsMatcher(documents, scores, self, searcher.reader())

    def _score(self, segment: Segment, expansion: Expansion) -> Scores:
        typed, widened = segment.evaluate(self.typed), segment.evaluate(self.free.query, expansion.stand_ins)
        hits = (typed.hits | widened.hits) & segment.live
        score = np.where(typed.hits, typed.score, widened.score)
        for clause in expansion.clauses if hits.any() else ():
            documents, scores = segment.occurrences(clause)
            score[documents] += clause.boost * scores
        if self.plugin.settings.typed_first:
            # Segments are scored apart, so the two tiers need fixed ranges: above 1, and from 0 to 1.
            # Softplus keeps the order where a weighting model gives negative scores.
            score = np.logaddexp(0, score)
            meant = segment.evaluate(self.free.query, expansion.meant) if expansion.meant else typed
            score = np.where(typed.hits | meant.hits, 1 + score, score / (1 + score))
        return Scores(hits, score)
