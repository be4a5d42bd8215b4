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
    ids: Numbers
    """For each sentence, a number that is unique in the snapshot."""
    terms: Numbers
    """The sentences' terms, end to end."""

    @property
    def size(self) -> int:
        return len(self.ids)

    def counts_of(self, terms: Numbers) -> Numbers:
        """How many of the sentences hold each of some terms."""
        ordered = np.sort(self.terms)
        return ordered.searchsorted(terms, "right") - ordered.searchsorted(terms)


def sentences_of(snapshot: Snapshot, keys: Sequence[str], documents: Numbers) -> QuerySentences:
    """The sentences of these documents that hold a query's terms. Stems are not indexed by sentence."""
    values, lengths = snapshot.sentences_in(documents)
    bounds = np.append(-1, (values == 0).nonzero()[0])  # a 0 ends each sentence
    terms = [snapshot.term(key) for key in keys if not key.startswith(STEM)]
    matches = np.zeros(len(bounds), np.intp)
    for term in filter(None, terms):
        matches[bounds.searchsorted((values == term).nonzero()[0])] += 1
    chosen = (matches >= max(len(terms), 1)).nonzero()[0]
    if len(chosen) < _ENOUGH_SENTENCES:
        chosen = matches.nonzero()[0]
    starts, ends, row_ends = bounds.take(chosen - 1) + 1, bounds.take(chosen), lengths.cumsum()
    place = row_ends.searchsorted(ends, "right")
    ids = documents.take(place) << 32 | row_ends.take(place) - ends
    return QuerySentences(ids, values.take(ranges(starts, ends - starts)))


def sentence_correlation(snapshot: Snapshot, shared: Numbers, query: int, term: Numbers) -> Floats:
    """The binary CSM as a correlation, given how many sentences hold both, the query, and the term."""
    return correlation(snapshot.sizes.sentences, shared, float(query), float(query), 1.0 * term, 1.0 * term)
