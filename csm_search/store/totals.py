"""The index's running totals, which every commit rewrites."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Numbers
from csm_search.store.columns import frequency
from csm_search.store.rows import FIRST_RARE, FOR_SEARCH, SPELLINGS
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
    next_term: int = 1
    """No term has the number 0, which ends the groups of a row."""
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

    def recount(self, terms: Numbers, groups: Numbers, before: Numbers, after: Numbers) -> None:
        """Follow a change to the counts of some terms. A term's group in any row tells its kind."""
        candidate = groups < FOR_SEARCH
        for_search = ~candidate & (groups != SPELLINGS)
        for sign, counts in ((-1, before), (+1, after)):
            documents = frequency(counts).astype(np.int64)
            self.search_only += sign * int(np.count_nonzero(documents[for_search]))
            documents *= candidate
            held = documents.nonzero()[0]
            self.candidates += sign * len(held)
            once, twice = counts.take(held, axis=0)[:, :2].T.astype(np.int64) * _ONE
            self.once_sum += sign * int((once // documents.take(held)).sum())
            self.twice_sum += sign * int(((once + twice) // documents.take(held)).sum())
        ceilings = np.array(self.ceilings + [0] * (self.next_term // _BAND + 1 - len(self.ceilings)))
        np.maximum.at(ceilings, terms // _BAND, documents)
        self.ceilings = ceilings.tolist()

    def rare_range(self, minimum: int) -> tuple[int, int]:
        """A range of numbers from `FIRST_RARE` on, maybe empty, with no candidate in `minimum` documents."""
        ceilings, first = self.ceilings, FIRST_RARE // _BAND
        while first < len(ceilings) and ceilings[first] >= minimum:
            first += 1
        end = first
        while end < len(ceilings) and ceilings[end] < minimum:
            end += 1
        return min(first * _BAND, self.next_term), min(end * _BAND, self.next_term)
