"""Scores of some documents. Their cost is that of the matches, never that of the corpus."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Floats, Mask, Numbers, distinct
from csm_search.store.cache import remembered
from csm_search.store.records import Head
from csm_search.store.snapshot import Snapshot

# A margin that outlasts the single precision in which evaluation tools compare scores.
_JUST_BELOW = 0.99
# With a match in over 1 in this many documents, a slot for every document is quicker than sorting.
_DENSE = 16
_CACHED_HEADS = 20_000


class Scores(NamedTuple):
    documents: Numbers
    """Ascending."""
    values: Floats

    def times(self, weight: float) -> "Scores":
        return self if weight == 1 else Scores(self.documents, self.values * weight)

    def at(self, documents: Numbers) -> Floats:
        """The scores of some documents: 0 for those that have none."""
        if not len(self.documents):
            return np.zeros(len(documents))
        places = self.documents.searchsorted(documents)
        found = self.documents.take(places, mode="clip") == documents
        return np.asarray(self.values.take(places, mode="clip") * found)

    def holds(self, documents: Numbers) -> Mask:
        return self.at(documents) > 0

    def select(self, wanted: Mask) -> "Scores":
        return Scores(self.documents[wanted], self.values[wanted])


NO_SCORES = Scores(np.empty(0, np.intp), np.empty(0))


class Ranked(NamedTuple):
    score: float
    head: Head
    number: int


def summed(parts: Sequence[Scores]) -> Scores:
    """The sums that are above 0. They add up in the order given, so they do not depend on history."""
    documents = np.concatenate([part.documents for part in (NO_SCORES, *parts)])
    values = np.concatenate([part.values for part in (NO_SCORES, *parts)])
    if _DENSE * len(documents) > documents.max(initial=0):
        sums = np.bincount(documents, values)
        matches = (sums > 0).nonzero()[0]
        return Scores(matches, np.asarray(sums.take(matches), np.float64))
    first, places = distinct(documents)
    scores = Scores(documents.take(first), np.asarray(np.bincount(places, values), np.float64))
    return scores.select(scores.values > 0)


def ranked_last(scores: Scores, others: Mask) -> Scores:
    """With the `others` scaled down by one factor, if need be, to below the lowest of the rest."""
    ceiling = _JUST_BELOW * scores.values[~others].min(initial=np.inf)
    highest = scores.values[others].max(initial=0.0)
    if highest <= ceiling:
        return scores
    return Scores(scores.documents, scores.values * np.where(others, ceiling / highest, 1.0))


def best(snapshot: Snapshot, scores: Scores, limit: int) -> list[Ranked]:
    """Best first, and ties by id."""
    if not limit:
        return []
    if len(scores.values) > limit:
        scores = scores.select(scores.values >= np.partition(scores.values, -limit)[-limit])
    numbers = scores.documents.tolist()
    rows = sorted(zip((-scores.values).tolist(), [_head(snapshot, n) for n in numbers], numbers, strict=True))
    return [Ranked(-negated, head, number) for negated, head, number in rows[:limit]]


@remembered(_CACHED_HEADS)
def _head(snapshot: Snapshot, number: int) -> Head:
    return snapshot.head(number)
