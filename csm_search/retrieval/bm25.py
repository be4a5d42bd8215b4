"""BM25 (Robertson and others), with Lucene's idf, over the index's own postings."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from csm_search.relations.csm import Floats
from csm_search.retrieval.settings import SearchSettings
from csm_search.store.records import Head
from csm_search.store.snapshot import Snapshot

# At 16 bytes each. A term's entry costs about as much as this many postings besides.
_CACHED_POSTINGS = 2_000_000
_ENTRY_POSTINGS = 24
_CACHED_HEADS = 20_000

Impacts = tuple[NDArray[np.intp], Floats]
_NOWHERE: Impacts = np.empty(0, np.intp), np.empty(0)
Ranking = list[tuple[float, Head, int]]
"""Each document's score negated, its head and its number: best first, and ties by id."""


def idf(documents: int, holding: int) -> float:
    return math.log(1 + (documents - holding + 0.5) / (holding + 0.5))


class Bm25:
    """Scores for one commit. It keeps the terms it has met, since a site's queries repeat their words."""

    def __init__(self, snapshot: Snapshot, k1: float, b: float) -> None:
        self.parameters = (k1, b)
        totals, live = snapshot.totals, snapshot.documents()
        self._norms = np.ones(totals.next_document)
        if totals.words:
            self._norms[live] = k1 * (1 - b + b * snapshot.lengths(live) / (totals.words / totals.documents))
        self._cache: dict[str, Impacts] = {}
        self._cached = 0
        self._heads: dict[int, Head] = {}

    @classmethod
    def of(cls, snapshot: Snapshot, settings: SearchSettings) -> "Bm25":
        scorer: Bm25 | None = snapshot.txn.memo.get("bm25")
        if scorer is None or scorer.parameters != (settings.k1, settings.b):
            scorer = snapshot.txn.memo["bm25"] = cls(snapshot, settings.k1, settings.b)
        return scorer

    def impacts(self, snapshot: Snapshot, key: str) -> Impacts:
        """The documents that hold a term, and its score in each."""
        if (found := self._cache.get(key)) is not None:
            return found
        if (term := snapshot.term(key)) is None:
            return _NOWHERE
        documents, counts = snapshot.postings(term)
        impacts = counts.astype(np.float64)
        impacts /= impacts + self._norms.take(documents)
        impacts *= idf(snapshot.totals.documents, len(documents)) * (self.parameters[0] + 1)
        found = documents, impacts
        if self._cached > _CACHED_POSTINGS:
            self._cache, self._cached = {}, 0
        self._cache[key] = found
        self._cached += len(documents) + _ENTRY_POSTINGS
        return found

    def scores(self, snapshot: Snapshot, query: Mapping[str, float]) -> Floats:
        """Each document number's score for weighted terms. They add up in the query's order."""
        scores, cached, add = np.zeros(len(self._norms)), self._cache.get, np.add.at
        for key, weight in query.items():
            documents, impacts = cached(key) or self.impacts(snapshot, key)
            add(scores, documents, impacts if weight == 1 else weight * impacts)
        return scores

    def ranking(self, snapshot: Snapshot, scores: Floats, limit: int) -> Ranking:
        """The best documents among those that score above 0."""
        if not limit:
            return []
        numbers = _contenders(scores, limit)
        if len(heads := self._heads) > _CACHED_HEADS:
            heads = self._heads = {}
        ranking = [
            (-score, heads.get(number) or heads.setdefault(number, snapshot.head(number)), number)
            for score, number in zip(scores.take(numbers).tolist(), numbers.tolist(), strict=True)
        ]
        ranking.sort()
        return ranking[:limit]


def _contenders(scores: Floats, limit: int) -> NDArray[np.intp]:
    """The `limit` best documents that match, and any that tie with the last, in no order."""
    # Most of a short list scores over half the best, and finding those is cheaper than selecting.
    best = scores[scores.argmax()] if len(scores) else 0.0
    matches = (scores > max(best, 0.0) / 2).nonzero()[0]
    if len(matches) < limit:
        matches = (scores > 0).nonzero()[0]
    if len(matches) <= limit:
        return matches
    values = scores.take(matches)
    values.partition(-limit)
    return matches.compress(scores.take(matches) >= values[-limit])
