"""CSM over sentences, in place of documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Floats, Numbers, ranges
from csm_search.relations.csm import correlation
from csm_search.store.snapshot import Snapshot
from csm_search.text.words import STEM

# With fewer sentences that hold all of a query's terms, those with any of them are taken.
_ENOUGH_SENTENCES = 5


class QuerySentences(NamedTuple):
    names: Numbers
    """For each, a number that no other sentence of the snapshot has."""
    terms: Numbers
    """Of each in turn."""

    @property
    def size(self) -> int:
        return len(self.names)

    def holding(self, terms: Numbers) -> Numbers:
        """How many of the sentences hold each of some terms."""
        held = np.sort(self.terms)
        return held.searchsorted(terms, "right") - held.searchsorted(terms)


def sentences_of(snapshot: Snapshot, keys: Sequence[str], documents: Numbers) -> QuerySentences:
    """The sentences of these documents that hold a query's terms. Verbs and adjectives are in none."""
    values, lengths = snapshot.sentences_in(documents)
    bounds = np.append(-1, (values == 0).nonzero()[0])  # a sentence lies between two
    terms = [snapshot.term(key) for key in keys if not key.startswith(STEM)]
    held = np.zeros(len(bounds), np.intp)
    for term in filter(None, terms):
        held[bounds.searchsorted((values == term).nonzero()[0])] += 1
    chosen = (held >= max(len(terms), 1)).nonzero()[0]
    if len(chosen) < _ENOUGH_SENTENCES:
        chosen = held.nonzero()[0]
    starts, ends, row_ends = bounds.take(chosen - 1) + 1, bounds.take(chosen), lengths.cumsum()
    place = row_ends.searchsorted(ends, "right")
    names = documents.take(place) << 32 | row_ends.take(place) - ends
    return QuerySentences(names, values.take(ranges(starts, ends - starts)))


def sentence_correlation(snapshot: Snapshot, shared: Numbers, query: int, term: Numbers) -> Floats:
    """The binary CSM over sentences as a correlation, from those with both, the query and the term."""
    return correlation(snapshot.sizes.sentences, shared, float(query), float(query), 1.0 * term, 1.0 * term)
