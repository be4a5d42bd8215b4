"""Which terms some documents hold. It walks documents -> terms, so its cost is not the corpus's."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from csm_search.arrays import Floats, Mask, Numbers, tally
from csm_search.store.rows import Entries

Select = Callable[[Numbers, Numbers], Mask]
"""Says which terms are wanted, given the terms and how many of the documents hold each."""


class Overlap(NamedTuple):
    terms: Numbers
    """Ascending."""
    shared: Numbers
    """How many of the documents hold each."""
    entries: Entries
    """Each term's entries in turn."""
    places: Numbers
    """Of each entry's document, among the documents."""
    starts: Numbers
    """Where each term's entries begin."""

    def totals(self, values: Mask | Numbers) -> Numbers:
        """For each term, the sum of its entries' whole numbers or flags."""
        return np.add.reduceat(values, self.starts, dtype=np.intp)

    def together(self, others: Numbers) -> Numbers:
        """How many documents each term shares with those at some places. For up to 128 documents."""
        # A matrix product would start threads, which is slow on a busy server.
        bits = np.uint64(1) << (self.places % 64).astype(np.uint64)
        sets = (np.bitwise_or.reduceat(bits * (self.places // 64 == half), self.starts) for half in (0, 1))
        low, high = (np.bitwise_count(half[:, None] & half.take(others)) for half in sets)
        return np.add(low, high, dtype=np.uint16)

    def sums(self, values: Floats | Numbers) -> Floats:
        """For each term, the sum of its entries' values, which are from 0 to 1.

        The sums are in fixed point: they come out the same in any order of documents, so equal terms tie.
        """
        unit = 1 << 61 - int(self.shared.max(initial=0)).bit_length()
        amounts = (values * float(unit)).astype(np.int64)
        return self.totals(amounts) / unit


def overlap(rows: Entries, minimum: int = 1, select: Select | None = None) -> Overlap:
    """The terms that the own text of at least `minimum` of some documents holds, given their rows."""
    # Sorting the bare numbers is quick, and leaves few entries to sort with their places.
    terms = rows.term * (rows.frequency > 0)
    found, shared = tally(terms)
    kept = ((shared >= minimum) & (found > 0)).nonzero()[0]
    if select:
        kept = kept[select(found.take(kept).astype(np.intp), shared.take(kept))]
    found, shared = found.take(kept).astype(np.intp), shared.take(kept)
    is_found = np.zeros(found.max(initial=0) + 2, np.bool_)
    is_found[found] = True
    at = is_found.take(terms, mode="clip").nonzero()[0]
    places = np.arange(len(rows.sizes)).repeat(np.diff(at.searchsorted(rows.sizes.cumsum()), prepend=0))
    both = rows.values.take(at).astype(np.int64) << 32 | places
    both.sort()
    return Overlap(found, shared, Entries(both >> 32, shared), both & 0xFFFFFFFF, shared.cumsum() - shared)
