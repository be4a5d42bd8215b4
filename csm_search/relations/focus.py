"""The documents that are most about a query. Its list is learnt from them, which also bounds the cost."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Floats, Numbers
from csm_search.store.postings import Postings
from csm_search.store.snapshot import Snapshot
from csm_search.store.totals import Sizes

_MOST_DOCUMENTS = 100
_LONG_DOCUMENT = 6  # times the mean length
_LEAST_PROSE = 0.6  # of the usual share of stop words
_SMOOTHING = 10  # stop words
_SATURATION = 3  # BM25's k1
_TITLE_BONUS = 5  # occurrences


class Focus(NamedTuple):
    """Each array has an item for each document."""

    documents: Numbers
    aboutness: Floats
    """From 0 to 1: the query's frequency as BM25 weighs it, times `worth`."""
    worth: Floats
    """From 0 to 1: how far occurring together in this document is evidence of a relation."""
    lengths: Floats
    """Divided by the corpus's mean length."""


def focus_on(snapshot: Snapshot, documents: Numbers, posting_lists: Iterable[Postings]) -> Focus:
    """`documents` hold all of the query's terms, and `posting_lists` are those terms'."""
    sizes, corpus = snapshot.sizes_of(documents), snapshot.sizes
    lengths = np.multiply(sizes.words, corpus.documents / max(corpus.words, 1))
    worth, frequencies = _worth(sizes, corpus, lengths), _frequencies(posting_lists, documents)
    aboutness = worth * frequencies / (frequencies + _SATURATION * (0.25 + 0.75 * lengths))
    every = Focus(documents, aboutness, worth, lengths)
    if len(aboutness) <= _MOST_DOCUMENTS:
        return every
    kept = _best(snapshot, documents, aboutness)
    return Focus._make(column.take(kept) for column in every)


def _worth(documents: Sizes, corpus: Sizes, lengths: Floats) -> Floats:
    """Low for very long pages and those with little prose: a changelog lists unrelated things."""
    usual = documents.words * (corpus.stop_words / max(corpus.words, 1))
    prose = np.minimum((documents.stop_words + _SMOOTHING) / (_LEAST_PROSE * usual + _SMOOTHING), 1)
    return np.asarray(_LONG_DOCUMENT / np.maximum(lengths, _LONG_DOCUMENT) * prose**2)


def _frequencies(posting_lists: Iterable[Postings], documents: Numbers) -> Numbers:
    """The frequency of the query's rarest term in each document. A title counts for more."""
    frequencies = []
    for postings in posting_lists:
        here = Postings(documents, postings.entries.take(postings.documents.searchsorted(documents)))
        frequencies.append(here.frequencies + _TITLE_BONUS * here.in_title)
    return np.asarray(np.minimum.reduce(frequencies))


def _best(snapshot: Snapshot, documents: Numbers, aboutness: Floats) -> Numbers:
    """The indices of the documents most about the query, ascending. Ties break by id."""
    least = np.partition(aboutness, -_MOST_DOCUMENTS)[-_MOST_DOCUMENTS]
    above, tied = (aboutness > least).nonzero()[0].tolist(), (aboutness == least).nonzero()[0].tolist()
    if len(above) + len(tied) > _MOST_DOCUMENTS:
        tied.sort(key=lambda at: snapshot.head(documents.item(at)).id)
    return np.sort([*above, *tied][:_MOST_DOCUMENTS])
