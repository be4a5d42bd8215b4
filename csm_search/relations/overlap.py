"""Which terms some documents hold. It walks documents -> terms, so its cost is not the corpus's."""

from typing import NamedTuple

import numpy as np

from csm_search.arrays import Floats, Numbers, tally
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
    # Sorting the bare numbers is quick, and leaves few entries to sort with their places.
    terms = rows.term * (rows.frequency > 0)
    found, shared = tally(terms)
    enough = (shared >= minimum) & (found > 0)
    found, shared = found[enough].astype(np.intp), shared[enough]
    is_found = np.zeros(found.max(initial=0) + 2, np.bool_)
    is_found[found] = True
    at = is_found.take(terms, mode="clip").nonzero()[0]
    both = rows.values.take(at).astype(np.int64) << 32 | np.arange(len(rows.sizes)).repeat(rows.sizes).take(
        at
    )
    both.sort()
    return Overlap(found, shared, Entries(both >> 32, shared), both & 0xFFFFFFFF)
