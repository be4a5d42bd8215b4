"""The documents that are most about a query. Its list is learnt from them, which also bounds the cost."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Floats, Numbers
from csm_search.relations.query import Pattern
from csm_search.store.postings import Postings
from csm_search.store.snapshot import Snapshot
from csm_search.store.totals import Sizes

_MOST_DOCUMENTS = 100
# docs/formulas.md has the formulas in which these stand.
_LONG = 6
_LEAST_PROSE = 0.6
_FEW_WORDS = 10
_HALF_ABOUT = 3
_TITLE_USES = 5


class Focus(NamedTuple):
    """An item for each document."""

    documents: Numbers
    about: Floats
    """From 0 to 1: how far it is about the query, as BM25 weighs a frequency, times its worth."""
    worth: Floats
    lengths: Floats
    """Over the corpus's mean."""


def focus(snapshot: Snapshot, keys: Sequence[str], query: Pattern) -> Focus:
    sizes, corpus = snapshot.sizes_of(query.documents), snapshot.sizes
    lengths = np.multiply(sizes.words, corpus.documents / max(corpus.words, 1))
    worth, uses = _worth(sizes, corpus, lengths), _uses(snapshot, keys, query.documents)
    about = worth * uses / (uses + _HALF_ABOUT * (0.25 + 0.75 * lengths))
    every = Focus(query.documents, about, worth, lengths)
    if len(about) <= _MOST_DOCUMENTS:
        return every
    kept = _best(snapshot, query.documents, about)
    return Focus._make(column.take(kept) for column in every)


def _worth(documents: Sizes, corpus: Sizes, lengths: Floats) -> Floats:
    """From 0 to 1. A changelog or an index names much and relates little: it is very long, or is no prose."""
    usual = documents.words * (corpus.stop_words / max(corpus.words, 1))
    prose = np.minimum((documents.stop_words + _FEW_WORDS) / (_LEAST_PROSE * usual + _FEW_WORDS), 1)
    return np.asarray(_LONG / np.maximum(lengths, _LONG) * prose**2)


def _uses(snapshot: Snapshot, keys: Sequence[str], documents: Numbers) -> Numbers:
    """The frequency of the query's rarest term in each document. A title counts for more."""
    uses = []
    for postings in map(snapshot.postings, keys):
        here = Postings(documents, postings.entries.take(postings.documents.searchsorted(documents)))
        uses.append(here.frequencies + _TITLE_USES * here.in_title)
    return np.asarray(np.minimum.reduce(uses))


def _best(snapshot: Snapshot, documents: Numbers, about: Floats) -> Numbers:
    """Their places, ascending. Ties break by id."""
    least = np.partition(about, -_MOST_DOCUMENTS)[-_MOST_DOCUMENTS]
    above, tied = (about > least).nonzero()[0].tolist(), (about == least).nonzero()[0].tolist()
    if len(above) + len(tied) > _MOST_DOCUMENTS:
        tied.sort(key=lambda at: snapshot.head(documents.item(at)).id)
    return np.sort([*above, *tied][:_MOST_DOCUMENTS])
