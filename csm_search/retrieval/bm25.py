"""BM25 (Robertson and others), with Lucene's idf, over the index's own postings."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from csm_search.relations.csm import Floats
from csm_search.retrieval.settings import SearchSettings
from csm_search.store.snapshot import Snapshot

# At 16 bytes each. A term's entry costs about as much as this many postings besides.
_CACHED_POSTINGS = 2_000_000
_ENTRY_POSTINGS = 24

Impacts = tuple[NDArray[np.intp], Floats]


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
            return np.empty(0, np.intp), np.empty(0)
        documents, counts = snapshot.postings(term)
        tf = counts.astype(np.float64)
        scale = idf(snapshot.totals.documents, len(documents)) * (self.parameters[0] + 1)
        found = documents, scale * tf / (tf + self._norms.take(documents))
        if self._cached > _CACHED_POSTINGS:
            self._cache, self._cached = {}, 0
        self._cache[key] = found
        self._cached += len(documents) + _ENTRY_POSTINGS
        return found

    def scores(self, snapshot: Snapshot, query: Mapping[str, float]) -> Floats:
        """Each document number's score for weighted terms. They add up in the query's order."""
        scores = np.zeros(len(self._norms))
        for key, weight in query.items():
            documents, impacts = self.impacts(snapshot, key)
            np.add.at(scores, documents, impacts if weight == 1 else weight * impacts)
        return scores


def best_documents(scores: Floats, limit: int) -> NDArray[np.intp]:
    """The `limit` best documents that match, and any that tie with the last, in no order."""
    matches = (scores > 0).nonzero()[0]
    if len(matches) <= limit:
        return matches
    values = scores.take(matches)
    return matches[values >= np.partition(values, -limit)[-limit]]
