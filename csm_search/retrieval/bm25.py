"""BM25 (Robertson and others), with Lucene's idf, and a share for titles."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

import numpy as np
from cachetools import FIFOCache

from csm_search.arrays import Floats, Numbers, firsts
from csm_search.retrieval.matching import Sought
from csm_search.retrieval.scores import NO_SCORES, Scores, ranked_last, summed
from csm_search.retrieval.settings import SearchSettings
from csm_search.store.cache import remembered
from csm_search.store.postings import NOWHERE, Postings
from csm_search.store.snapshot import Snapshot

_CACHE_BYTES = 32_000_000
_POSTING_BYTES, _ENTRY_BYTES = 16, 500
_CACHE_LOCK = Lock()
# For a term in over 1 in this many documents, it pays to work out every document's damping and keep it.
_COMMON = 200
# What a part of an identifier scores, beside the word itself.
_PART_SHARE = 0.5


def idf(documents: int, holding: Numbers | int) -> Any:
    return np.log(1 + (documents - holding + 0.5) / (holding + 0.5))


def _damping(snapshot: Snapshot, documents: Numbers, k1: float, b: float) -> tuple[Floats, Floats]:
    """k1·(1 − b + b·length / mean length), of each document and of its title."""
    sizes, total = snapshot.sizes_of(documents), snapshot.sizes
    whole = sizes.words * (total.documents / max(total.words, 1))
    title = sizes.title_words * (total.documents / max(total.title_words, 1))
    return np.asarray(k1 * (1 - b + b * whole)), np.asarray(k1 * (1 - b + b * title))


@remembered(2)
def _every_damping(snapshot: Snapshot, k1: float, b: float) -> tuple[Floats, Floats]:
    return _damping(snapshot, np.arange(snapshot.totals.next_document), k1, b)


@remembered(2)
def _cache(snapshot: Snapshot, *settings: float) -> FIFOCache[Sought, Scores]:
    """One for each choice of settings. Bounded in bytes, since one list may be as long as the corpus."""
    return FIFOCache(
        _CACHE_BYTES, lambda scores: min(_ENTRY_BYTES + _POSTING_BYTES * len(scores.values), _CACHE_BYTES)
    )


class Bm25:
    """Scores on one snapshot. The terms met are kept for the commit: a site's queries repeat their words.

    With `own_text`, a document that holds a term only in repeated text gets no score for it.
    """

    def __init__(self, snapshot: Snapshot, settings: SearchSettings, own_text: bool = False) -> None:
        self.snapshot, self.settings, self._own_text = snapshot, settings, own_text
        self._cache = _cache(snapshot, settings.k1, settings.b, settings.title_weight, own_text)

    def idf(self, sought: Sought) -> float:
        return float(idf(self.snapshot.sizes.documents, len(self.of(sought).documents)))

    def of(self, sought: Sought) -> Scores:
        """The documents that hold a word or term, and its score in each."""
        try:
            return self._cache[sought]
        except KeyError:
            scores = self._of_pieces(sought) if sought.pieces else self._with_parts(sought)
        with _CACHE_LOCK:
            self._cache[sought] = scores
        return scores

    def _of_pieces(self, sought: Sought) -> Scores:
        each = [self.of(piece) for piece in sought.pieces]
        scores = summed(each).times(1 / len(each))
        return scores.select(np.logical_and.reduce([piece.holds(scores.documents) for piece in each]))

    def _with_parts(self, sought: Sought) -> Scores:
        """Where it is only a part of an identifier, it scores less than in any document with the word."""
        whole = self._scored(_united([self.snapshot.postings(key) for key in sought.index_keys]))
        parts = self.snapshot.postings(sought.part_key) if sought.part_key else NOWHERE
        if not len(parts.documents):
            return whole
        inside = self._scored(parts.select(~whole.holds(parts.documents)))
        both = summed([whole, inside.times(_PART_SHARE)])
        return ranked_last(both, ~whole.holds(both.documents))

    def _scored(self, postings: Postings) -> Scores:
        snapshot, settings, documents = self.snapshot, self.settings, postings.documents
        if not len(documents):
            return NO_SCORES
        if _COMMON * len(documents) > snapshot.totals.next_document:
            whole, title = (
                each.take(documents) for each in _every_damping(snapshot, settings.k1, settings.b)
            )
        else:
            whole, title = _damping(snapshot, documents, settings.k1, settings.b)
        frequency = postings.frequencies
        values = frequency / (frequency + whole) + postings.in_title * (settings.title_weight / (1 + title))
        scores = Scores(documents, values * ((settings.k1 + 1) * idf(snapshot.sizes.documents, len(values))))
        return scores.select(postings.own > 0) if self._own_text else scores


def _united(lists: Sequence[Postings]) -> Postings:
    """Each document's entry with the highest frequency: one occurrence may be under several of the keys."""
    lists = [postings for postings in lists if len(postings.documents)]
    if len(lists) < 2:
        return lists[0] if lists else NOWHERE
    documents, entries = map(np.concatenate, zip(*lists, strict=True))
    order = documents.argsort(kind="stable")
    starts = firsts(documents.take(order)).nonzero()[0]
    return Postings(documents.take(order.take(starts)), np.maximum.reduceat(entries.take(order), starts))
