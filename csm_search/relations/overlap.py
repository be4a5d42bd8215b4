"""Which terms some documents hold. It walks documents -> terms, so its cost is not the corpus's."""

from typing import NamedTuple

import numpy as np

from csm_search.arrays import Floats, Numbers, firsts, ranges, run_sizes
from csm_search.store.rows import Entries


class Overlap(NamedTuple):
    terms: Numbers
    """Ascending."""
    shared: Numbers
    """How many of the documents hold each."""
    entries: Entries
    """Each term's entries in turn."""
    places: Numbers
    """Of each entry's document, among the documents."""

    def sums(self, values: Floats | Numbers) -> Floats:
        """For each term, the sum of its entries' values, which are from 0 to 1.

        The sums are in fixed point: they come out the same in any order of documents, so equal terms tie.
        """
        unit = 1 << 61 - int(self.shared.max(initial=0)).bit_length()
        amounts = (values * float(unit)).astype(np.int64)
        return (
            np.add.reduceat(amounts, self.shared.cumsum() - self.shared) / unit
            if len(amounts)
            else np.empty(0)
        )


def overlap(rows: Entries, minimum: int = 1) -> Overlap:
    """The terms that the own text of at least `minimum` of some documents holds, given their rows."""
    both = rows.values.astype(np.int64) << 32 | np.arange(len(rows.sizes)).repeat(rows.sizes)
    both = both[rows.frequency > 0]
    both.sort()
    terms = Entries(both >> 32, rows.sizes).term
    starts = firsts(terms).nonzero()[0]
    shared = run_sizes(starts, len(terms))
    starts, shared = starts[shared >= minimum], shared[shared >= minimum]
    both = both.take(ranges(starts, shared))
    return Overlap(terms.take(starts), shared, Entries(both >> 32, shared), both & 0xFFFFFFFF)
