"""The index's running totals, which every commit rewrites."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from csm_search.store.codecs import Numbers
from csm_search.store.columns import frequency
from csm_search.store.transaction import Transaction

# Sums of ratios are kept in fixed point: integers come out the same after any history, and floats do not.
_ONE = 1 << 30
_BAND = 1 << 15


class Segment(NamedTuple):
    """The postings of a range of document numbers."""

    id: int
    first: int
    end: int
    postings: int
    removed: int
    """How many of those postings belong to removed documents."""
    checksum: int


@dataclass
class Totals:
    analyzer: int
    stemmer: str
    documents: int = 0
    words: int = 0
    search_only: int = 0
    candidates: int = 0
    once_sum: int = 0
    """The sum over the candidates of df1/df."""
    twice_sum: int = 0
    """The same of (df1 + df2)/df."""
    next_document: int = 0
    next_term: int = 0
    next_segment: int = 0
    segments: list[Segment] = field(default_factory=list)
    ceilings: list[int] = field(default_factory=list)
    """For each band of term numbers, at least the documents of its most frequent candidate."""

    @classmethod
    def load(cls, txn: Transaction) -> "Totals":
        totals = cls(**txn.value("totals"))
        totals.segments = [Segment(*fields) for fields in totals.segments]
        return totals

    def save(self, txn: Transaction) -> None:
        txn.set_value("totals", vars(self))

    @property
    def postings(self) -> int:
        return sum(segment.postings - segment.removed for segment in self.segments)

    @property
    def weights(self) -> tuple[float, float]:
        """The mean of df1/df, and of (df1 + df2)/df, over the candidates."""
        scale = self.candidates * _ONE
        return (self.once_sum / scale, self.twice_sum / scale) if scale else (1.0, 1.0)

    def raise_ceilings(self, terms: Numbers, counts: Numbers) -> None:
        """Cover candidates with these rows of the counts table."""
        ceilings = np.zeros(self.next_term // _BAND + 1, np.int64)
        ceilings[: len(self.ceilings)] = self.ceilings
        np.maximum.at(ceilings, terms // _BAND, frequency(counts).astype(np.int64))
        self.ceilings = ceilings.tolist()

    def rare_range(self, minimum: int) -> tuple[int, int]:
        """A range of term numbers, maybe empty, in which no candidate is in `minimum` documents."""
        bands = len(self.ceilings)
        first = next((band for band in range(1, bands) if self.ceilings[band] < minimum), bands)
        end = next((band for band in range(first, bands) if self.ceilings[band] >= minimum), bands)
        return first * _BAND, end * _BAND

    def count_candidates(self, counts: Numbers, sign: int) -> None:
        """Count candidate terms with these rows of the counts table in (+1) or out (-1)."""
        once, twice, more = counts[:, :3].T.astype(np.int64)
        documents = once + twice + more
        self.candidates += sign * int(np.count_nonzero(documents))
        self.once_sum += sign * int((once * _ONE // np.maximum(documents, 1)).sum())
        self.twice_sum += sign * int(((once + twice) * _ONE // np.maximum(documents, 1)).sum())
