"""BM25 (Robertson and others), with Lucene's idf, and a share for titles."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from csm_search.arrays import Floats, Numbers, firsts
from csm_search.retrieval.matching import Sought, Weighted
from csm_search.retrieval.scores import NO_SCORES, Scores, summed, sunk
from csm_search.retrieval.settings import SearchSettings
from csm_search.store.cache import remembered
from csm_search.store.postings import NOWHERE, Postings
from csm_search.store.snapshot import Snapshot

# At 16 bytes each. A term's entry costs about as much as this many postings besides.
_CACHED_POSTINGS = 2_000_000
_ENTRY_POSTINGS = 32
_PART_SHARE = 0.5


def idf(documents: int, holding: Numbers | int) -> Any:
    return np.log(1 + (documents - holding + 0.5) / (holding + 0.5))


def saturation(frequency: Numbers, relative_length: Floats, k1: float, b: float) -> Floats:
    return np.asarray(frequency * (k1 + 1) / (frequency + k1 * (1 - b + b * relative_length)))


class _Cache(dict[Sought, Scores]):
    """Bounded by its postings, since one list may be as long as the corpus."""

    postings = 0

    def keep(self, sought: Sought, scores: Scores) -> Scores:
        if self.postings > _CACHED_POSTINGS:
            self.clear()
            self.postings = 0
        self[sought] = scores
        self.postings += len(scores.documents) + _ENTRY_POSTINGS
        return scores


@remembered(2)
def _cache(snapshot: Snapshot, k1: float, b: float, title_weight: float) -> _Cache:
    return _Cache()


class Bm25:
    """Scores on one snapshot. The terms met are kept for the commit: a site's queries repeat their words."""

    def __init__(self, snapshot: Snapshot, settings: SearchSettings) -> None:
        self.snapshot, self.settings = snapshot, settings
        self._cache = _cache(snapshot, settings.k1, settings.b, settings.title_weight)

    def scores(self, query: Weighted) -> Scores:
        return summed([self.of(sought).times(weight) for sought, weight in query.items()])

    def of(self, sought: Sought) -> Scores:
        """The documents that hold a word or term, and its score in each."""
        if (scores := self._cache.get(sought)) is not None:
            return scores
        return self._cache.keep(
            sought, self._of_pieces(sought) if sought.pieces else self._with_parts(sought)
        )

    def idf(self, sought: Sought) -> float:
        return float(idf(self.snapshot.sizes.documents, len(self.of(sought).documents)))

    def _of_pieces(self, sought: Sought) -> Scores:
        each = [self.of(piece) for piece in sought.pieces]
        scores = summed(each).times(1 / len(each))
        return scores.select(np.logical_and.reduce([piece.holds(scores.documents) for piece in each]))

    def _with_parts(self, sought: Sought) -> Scores:
        """Where it is only a part of an identifier, it scores less than in any document with the word."""
        postings = _united([self.snapshot.postings(key) for key in sought.index_keys])
        whole = self._scored(postings)
        if sought.own_text:
            return whole.select(postings.own > 0)
        parts = self.snapshot.postings(sought.part_key)
        if not len(parts.documents):
            return whole
        inside = self._scored(parts.select(~whole.holds(parts.documents)))
        both = summed([whole, inside.times(_PART_SHARE)])
        return sunk(both, ~whole.holds(both.documents))

    def _scored(self, postings: Postings) -> Scores:
        if not len(postings.documents):
            return NO_SCORES
        k1, b, total = self.settings.k1, self.settings.b, self.snapshot.sizes
        sizes, titled = self.snapshot.sizes_of(postings.documents), postings.in_title.nonzero()[0]
        values = saturation(postings.frequencies, _relative(sizes.words, total.words, total.documents), k1, b)
        if len(titled):
            lengths = _relative(np.take(sizes.title_words, titled), total.title_words, total.documents)
            values[titled] += self.settings.title_weight * saturation(np.ones(1), lengths, k1, b)
        return Scores(postings.documents, values * idf(total.documents, len(values)))


def _relative(lengths: Numbers | int, total: int, documents: int) -> Floats:
    return np.asarray(lengths * (documents / max(total, 1)))


def _united(lists: Sequence[Postings]) -> Postings:
    """Each document's entry with the highest frequency: one occurrence may be under several of the keys."""
    lists = [postings for postings in lists if len(postings.documents)]
    if len(lists) < 2:
        return lists[0] if lists else NOWHERE
    documents, entries = map(np.concatenate, zip(*lists, strict=True))
    order = documents.argsort(kind="stable")
    starts = firsts(documents.take(order)).nonzero()[0]
    return Postings(documents.take(order.take(starts)), np.maximum.reduceat(entries.take(order), starts))
