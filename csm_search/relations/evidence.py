"""What the corpus says of the terms that meet a query, over documents and over sentences."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Floats, Mask, Numbers, ranges, tally
from csm_search.relations.csm import Weights, correlation, csm
from csm_search.relations.overlap import overlap
from csm_search.relations.query import Pattern
from csm_search.relations.similarity import moments
from csm_search.store.counts import Counts
from csm_search.store.postings import Postings
from csm_search.store.snapshot import Snapshot
from csm_search.store.totals import Sizes
from csm_search.text.words import STEM

# With fewer sentences that hold all of a query's terms, those with any of them are taken.
_ENOUGH_SENTENCES = 5
_LEAST_PROSE = 0.6  # of the corpus's rate of stop words
_FEW_WORDS = 10
_LONG = 6  # times the mean length
_FOCUS = 300
_HALF_ABOUT = 3
_TITLE_USES = 5


class InDocuments(NamedTuple):
    """An item for each term."""

    terms: Numbers
    counts: Counts
    shared: Numbers
    free: Numbers
    """The shared documents in which it stands free."""
    forward: Floats
    """S(query, term)."""
    backward: Floats
    about: Floats
    """The correlation of its vector with how far each document is about the query."""
    support: Floats
    """The shared documents, each by its `_worth`."""
    worth: float
    """Not for each term, nor is `length`: the sum of the worth of the query's documents."""
    length: float
    """Their mean length by that worth, where the corpus's is 1."""


def in_documents(
    snapshot: Snapshot,
    keys: Sequence[str],
    query: Pattern,
    weights: Weights,
    minimum: int,
    stems: bool = False,
) -> InDocuments:
    """The terms, or the stems, in `minimum` of the documents of a query with these keys."""
    size = snapshot.sizes.documents
    met = overlap((snapshot.stems_in if stems else snapshot.terms_in)(query.documents), minimum)
    counts, entries = snapshot.counts(met.terms), weights.of(met.entries.frequency)
    (f_sum, f_squares), (t_sum, t_squares) = moments(query, weights), weights.moments(counts)
    product = met.sums(weights.of(query.frequencies).take(met.places) * entries)
    about, worth, lengths = _about(snapshot, keys, query.documents)
    total = math.fsum(worth.tolist())
    about_sums = math.fsum(about.tolist()), math.fsum((about * about).tolist())
    return InDocuments(
        met.terms,
        counts,
        met.shared,
        np.add.reduceat(met.entries.free, met.shared.cumsum() - met.shared, dtype=np.intp),
        csm(size, product, f_sum, t_sum, t_squares),
        csm(size, product, t_sum, f_sum, f_squares),
        correlation(size, met.sums(about.take(met.places) * entries), *about_sums, t_sum, t_squares),
        met.sums(worth.take(met.places)),
        total,
        math.fsum((worth * lengths).tolist()) / total,
    )


def focus(snapshot: Snapshot, keys: Sequence[str], query: Pattern) -> Pattern:
    """The documents that are most about a common query, with any that tie. They bound a list's cost."""
    if len(query.documents) <= _FOCUS:
        return query
    about = _about(snapshot, keys, query.documents)[0]
    kept = about >= np.partition(about, -_FOCUS)[-_FOCUS]
    return Pattern(query.documents[kept], query.frequencies[kept])


def _about(snapshot: Snapshot, keys: Sequence[str], documents: Numbers) -> tuple[Floats, Floats, Floats]:
    """How far each document is about the query, its worth, and its length over the mean."""
    sizes, corpus = snapshot.sizes_of(documents), snapshot.sizes
    lengths, worth = np.divide(sizes.words * corpus.documents, max(corpus.words, 1)), _worth(sizes, corpus)
    return worth * _aboutness(snapshot, keys, documents, lengths), worth, lengths


def _worth(documents: Sizes, corpus: Sizes) -> Floats:
    """From 0 to 1. A changelog or an index names much and relates little: it is very long, or is no prose."""
    length = documents.words * corpus.documents / max(corpus.words, 1)
    usual = documents.words * corpus.stop_words / max(corpus.words, 1)
    prose = np.minimum((documents.stop_words + _FEW_WORDS) / (_LEAST_PROSE * usual + _FEW_WORDS), 1)
    return np.asarray(_LONG / np.maximum(length, _LONG) * prose**2)


def _aboutness(snapshot: Snapshot, keys: Sequence[str], documents: Numbers, lengths: Floats) -> Floats:
    """From 0 to 1, as BM25 weighs a frequency. The lengths are relative to the mean."""
    uses = []
    for postings in map(snapshot.postings, keys):
        here = Postings(documents, postings.entries.take(postings.documents.searchsorted(documents)))
        uses.append(here.frequencies + _TITLE_USES * here.in_title)
    least = np.min(uses, axis=0)
    return np.asarray(least / (least + _HALF_ABOUT * (0.25 + 0.75 * lengths)))


class QuerySentences(NamedTuple):
    names: Numbers
    """For each, a number that no other sentence of the snapshot has."""
    terms: Numbers
    """Of each in turn, with a 0 after each."""
    share: float
    """Of all the terms in their documents' sentences, the part that they hold."""

    @property
    def size(self) -> int:
        return len(self.names)

    def shared(self, terms: Numbers) -> tuple[Numbers, Numbers]:
        """How many of the sentences hold each of some terms, and in how many documents those are."""
        is_end = self.terms == 0
        documents = (self.names >> 32).take(is_end.cumsum() - is_end)
        pairs, times = tally(self.terms.astype(np.int64) << 32 | documents)
        first, end = pairs.searchsorted(terms << 32), pairs.searchsorted(terms + 1 << 32)
        before = np.append(0, times.cumsum())
        return before.take(end) - before.take(first), end - first


def sentences_of(snapshot: Snapshot, keys: Sequence[str], documents: Numbers) -> QuerySentences:
    """The sentences of these documents that hold a query's terms. Verbs and adjectives are in none."""
    values, lengths = snapshot.sentences_in(documents)
    ends = (values == 0).nonzero()[0]
    sizes = np.diff(ends, prepend=-1) - 1
    terms = [snapshot.term(key) for key in keys if not key.startswith(STEM)]
    held = np.zeros(len(ends), np.intp)
    for term in filter(None, terms):
        held[ends.searchsorted((values == term).nonzero()[0])] += 1
    chosen: Mask = held >= max(len(terms), 1)
    if np.count_nonzero(chosen) < _ENOUGH_SENTENCES:
        chosen = held > 0
    ends, sizes, bounds = ends[chosen], sizes[chosen], lengths.cumsum()
    place = bounds.searchsorted(ends, "right")
    names = documents.take(place) << 32 | bounds.take(place) - ends
    held = values.take(ranges(ends - sizes, sizes + 1))
    return QuerySentences(names, held, len(held) / max(len(values), 1))


def sentence_correlation(snapshot: Snapshot, shared: Numbers, query: int, term: Numbers) -> Floats:
    """The binary CSM over sentences as a correlation, from those with both, the query and the term."""
    return correlation(snapshot.sizes.sentences, shared, float(query), float(query), 1.0 * term, 1.0 * term)
