"""The terms that a query meets in its documents."""

from dataclasses import dataclass

import numpy as np

from csm_search.arrays import Floats, Mask, Numbers
from csm_search.relations.csm import Weights, both_ways
from csm_search.relations.overlap import Overlap, Select, overlap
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
    documents: int
    """How many of the query's documents were read."""
    overlap: Overlap
    counts: Counts

    @property
    def terms(self) -> Numbers:
        return self.overlap.terms

    @property
    def shared(self) -> Numbers:
        return self.overlap.shared

    def covers(self, query: Pattern) -> bool:
        return self.documents == len(query.documents)

    def scores(self, query: Pattern, weights: Weights) -> tuple[Floats, Floats]:
        """S(query, term) and S(term, query), for a query that is covered."""
        met = self.overlap
        product = met.sums(weights.of(query.frequencies).take(met.places) * weights.of(met.entries.frequency))
        return both_ways(self.corpus, product, moments(query, weights), weights.moments(self.counts))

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
        return np.asarray((counts.titles > 0) | is_repeated | (self.shared == self.documents))


def meetings(
    snapshot: Snapshot, documents: Numbers, minimum: int, stems: bool, select: Select | None = None
) -> Meetings:
    """The terms, or the stems, that `minimum` of the documents hold."""
    met = overlap((snapshot.stems_in if stems else snapshot.terms_in)(documents), minimum, select)
    return Meetings(snapshot.sizes.documents, len(documents), met, snapshot.counts(met.terms))


def closest_terms(snapshot: Snapshot, documents: Numbers, minimum: int, stems: bool) -> Meetings:
    """Of those, the ones worth judging: their documents are most nearly these."""

    def are_closest(terms: Numbers, shared: Numbers) -> Mask:
        counts = snapshot.counts(terms)
        # What never stands free may be the full form of another term: 応仁の乱.
        is_bound = (counts.free == 0) & (stems | (counts.sentences > 0))
        usable: Mask = (stands_free(counts) | is_bound) & (counts.documents < snapshot.sizes.documents)
        closeness = usable * _closeness(shared, counts)
        if len(terms) > _MOST_CANDIDATES:
            usable &= closeness >= np.partition(closeness, -_MOST_CANDIDATES)[-_MOST_CANDIDATES]
        return usable

    return meetings(snapshot, documents, minimum, stems, are_closest)
