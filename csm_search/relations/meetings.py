"""The terms that a query meets in its documents."""

from dataclasses import dataclass

import numpy as np

from csm_search.arrays import Floats, Mask, Numbers
from csm_search.relations.csm import Weights, csm
from csm_search.relations.overlap import Held, Overlap
from csm_search.relations.query import Pattern
from csm_search.relations.similarity import moments
from csm_search.store.counts import Counts
from csm_search.store.snapshot import Snapshot

_FREE_SHARE = 0.3
_REPEATED_SHARE = 0.1
_MOST_CANDIDATES = 200


def stands_free(counts: Counts) -> Mask:
    """Which are whole terms: not fragments, dates, counters or function words."""
    return (counts.free > 0) & (counts.free >= _FREE_SHARE * counts.documents)


def _closeness(shared: Numbers, counts: Counts) -> Floats:
    """It orders terms as the cosine of their documents with the query's does."""
    return np.asarray(shared**2 / counts.documents)


@dataclass(frozen=True, slots=True)
class Meetings:
    """The arrays have an item for each term."""

    corpus: int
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
        met = self.overlap
        product = met.sums(weights.of(query.frequencies).take(met.places) * weights.of(met.entries.frequency))
        of_query, of_terms = moments(query, weights), weights.moments(self.counts)
        if backward:
            return csm(self.corpus, product, of_terms[0], *of_query)
        return csm(self.corpus, product, of_query[0], *of_terms)

    def are_whole(self) -> Mask:
        """Whether it stands free, in the corpus and where it meets the query."""
        return stands_free(self.counts) & (
            self.overlap.totals(self.overlap.entries.free) >= _FREE_SHARE * self.shared
        )

    def are_distinctly_close(self) -> Mask:
        """Which are among the closest without a tie. So their number is bounded."""
        closeness = _closeness(self.shared, self.counts)
        return np.asarray(closeness > (closeness.min() if len(closeness) > _MOST_CANDIDATES else 0))

    def are_subjects(self) -> Mask:
        """Whether some title names it, documents repeat it, or the query never comes without it."""
        counts = self.counts
        is_repeated = counts.twice + counts.more >= _REPEATED_SHARE * counts.documents
        return np.asarray((counts.titles > 0) | is_repeated | (self.shared == self.overlap.documents))


def _held(snapshot: Snapshot, documents: Numbers, minimum: int, stems: bool) -> Held:
    return Held((snapshot.stems_in if stems else snapshot.terms_in)(documents), minimum)


def meetings(
    snapshot: Snapshot, documents: Numbers, minimum: int, stems: bool, among: Numbers | None = None
) -> Meetings:
    """The terms, or the stems, that `minimum` of the documents hold."""
    held = _held(snapshot, documents, minimum, stems)
    met = held.overlap() if among is None else held.overlap(np.isin(held.terms, among).nonzero()[0])
    return Meetings(snapshot.sizes.documents, met, snapshot.counts(met.terms))


def closest_terms(snapshot: Snapshot, documents: Numbers, minimum: int, stems: bool) -> Meetings:
    """Of those, the ones worth judging: their documents are most nearly these."""
    held, corpus = _held(snapshot, documents, minimum, stems), snapshot.sizes.documents
    counts = snapshot.counts(held.terms)
    # What never stands free may be the full form of another term: 応仁の乱.
    is_bound = (counts.free == 0) & (stems | (counts.sentences > 0))
    usable = (stands_free(counts) | is_bound) & (counts.documents < corpus)
    if len(usable) > _MOST_CANDIDATES:
        closeness = usable * _closeness(held.shared, counts)
        usable &= closeness >= np.partition(closeness, -_MOST_CANDIDATES)[-_MOST_CANDIDATES]
    places = usable.nonzero()[0]
    return Meetings(corpus, held.overlap(places), counts.take(places))
