"""The terms that occur in a query's documents, with their counts there and in the whole corpus."""

from dataclasses import dataclass

import numpy as np

from csm_search.arrays import Floats, Mask, Numbers
from csm_search.relations.csm import Weights, csm
from csm_search.relations.overlap import Overlap, TermTally
from csm_search.relations.patterns import Pattern
from csm_search.relations.similarity import moments
from csm_search.store.counts import Counts
from csm_search.store.snapshot import Snapshot

_FREE_SHARE = 0.3
_REPEATED_SHARE = 0.1
_MOST_CANDIDATES = 200


def stands_free(counts: Counts) -> Mask:
    """Which are whole terms: not fragments, dates, counters or function words."""
    return (counts.free > 0) & (counts.free >= _FREE_SHARE * counts.documents)


def _cosine_rank(shared: Numbers, counts: Counts) -> Floats:
    """A cheap value that orders terms as the cosine of their documents with the query's does."""
    return np.asarray(shared**2 / counts.documents)


@dataclass(frozen=True, slots=True)
class Cooccurrences:
    """Every array, here and from the methods, has an item for each of `terms`."""

    corpus_size: int
    overlap: Overlap
    counts: Counts

    @property
    def terms(self) -> Numbers:
        return self.overlap.terms

    @property
    def shared(self) -> Numbers:
        return self.overlap.shared

    def scores(self, query: Pattern, weights: Weights, backward: bool = False) -> Floats:
        """S(query, term), or S(term, query). All of the query's documents must have been read."""
        in_query = weights.of(query.frequencies).take(self.overlap.places)
        product = self.overlap.sums(in_query * weights.of(self.overlap.entries.frequency))
        of_query, of_terms = moments(query, weights), weights.moments(self.counts)
        if backward:
            return csm(self.corpus_size, product, of_terms[0], *of_query)
        return csm(self.corpus_size, product, of_query[0], *of_terms)

    def are_whole(self) -> Mask:
        """Which terms stand free, both in the corpus and in the query's documents."""
        free = self.overlap.totals(self.overlap.entries.free)
        return stands_free(self.counts) & (free >= _FREE_SHARE * self.shared)

    def are_above_cutoff(self) -> Mask:
        """All terms, but for those tied for last place if the tie took them past `_MOST_CANDIDATES`."""
        cosine = _cosine_rank(self.shared, self.counts)
        return np.asarray(cosine > (cosine.min() if len(cosine) > _MOST_CANDIDATES else 0))

    def are_subjects(self) -> Mask:
        """Which terms are in a title, are often repeated, or are in every one of the query's documents."""
        counts = self.counts
        is_repeated = counts.twice + counts.more >= _REPEATED_SHARE * counts.documents
        return np.asarray((counts.titles > 0) | is_repeated | (self.shared == self.overlap.documents))


def cooccurrences(snapshot: Snapshot, tally: TermTally, among: Numbers | None = None) -> Cooccurrences:
    """For all the tallied terms, or only those `among` some term numbers."""
    overlap = tally.overlap() if among is None else tally.overlap(np.isin(tally.terms, among).nonzero()[0])
    return Cooccurrences(snapshot.sizes.documents, overlap, snapshot.counts(overlap.terms))


def closest_terms(snapshot: Snapshot, tally: TermTally, stems: bool) -> Cooccurrences:
    """The candidates for a list: the tallied terms whose documents are most nearly the query's."""
    counts, corpus_size = snapshot.counts(tally.terms), snapshot.sizes.documents
    # A name such as 応仁の乱 never stands free, but may be shown as the full form of another term.
    is_linked_name = (counts.free == 0) & (stems | (counts.sentences > 0))
    usable = (stands_free(counts) | is_linked_name) & (counts.documents < corpus_size)
    if len(usable) > _MOST_CANDIDATES:
        cosine = usable * _cosine_rank(tally.shared, counts)
        usable &= cosine >= np.partition(cosine, -_MOST_CANDIDATES)[-_MOST_CANDIDATES]
    places = usable.nonzero()[0]
    return Cooccurrences(corpus_size, tally.overlap(places), counts.take(places))
