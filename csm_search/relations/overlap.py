"""Invert the rows of a few documents: for each term in them, which of them hold it and how often.

The cost depends on those documents, not on the size of the corpus.
"""

from typing import NamedTuple

import numpy as np

from csm_search.arrays import Floats, Mask, Numbers, run_sizes, tally
from csm_search.store.rows import Entries

# A bitset of up to 128 documents is two 64-bit words. Item [w, d] is document d's bit in word w, or 0.
_DOCUMENT_BITS = np.kron(np.eye(2, dtype=np.uint64), np.uint64(1) << np.arange(64, dtype=np.uint64))


class Overlap(NamedTuple):
    """The postings of some terms within some documents. An entry is one term in one document."""

    documents: int
    """How many were read."""
    terms: Numbers
    """Ascending."""
    shared: Numbers
    """How many of the documents hold each term."""
    entries: Entries
    """Grouped by term."""
    places: Numbers
    """For each entry, its document's index among those read."""
    starts: Numbers
    """Where each term's entries begin."""

    def totals(self, values: Mask | Numbers) -> Numbers:
        """For each term, the sum of its entries' whole numbers or flags."""
        return np.add.reduceat(values, self.starts, dtype=np.intp)

    def shared_with(self, others: Numbers) -> Numbers:
        """How many documents each term shares with each term indexed by `others`. Up to 128 documents."""
        # A matrix product would start threads, which is slow on a busy server.
        both = np.zeros((len(self.terms), len(others)), np.uint8)
        for bit_of_place in _DOCUMENT_BITS[: self.documents // 64 + 1]:
            sets = np.bitwise_or.reduceat(bit_of_place.take(self.places), self.starts)
            both += np.bitwise_count(sets[:, None] & sets.take(others))
        return both

    def sums(self, values: Floats | Numbers) -> Floats:
        """For each term, the sum of its entries' values, which are from 0 to 1.

        The sums are in fixed point: they come out the same in any order of documents, so equal terms tie.
        """
        unit = float(1 << 61 - self.documents.bit_length())
        return self.totals((values * unit).astype(np.int64)) / unit


class TermTally:
    """The terms that at least `minimum` of some documents hold in their own text, given their rows.

    Counting is much cheaper than inverting, so callers select terms by `shared` before they ask for
    `overlap`.
    """

    def __init__(self, rows: Entries, minimum: int = 1) -> None:
        self._rows = rows
        self._term_of_entry = rows.term * (rows.frequency > 0)  # 0, which is no term, for repeated text
        terms, shared = tally(self._term_of_entry)
        kept = ((shared >= minimum) & (terms > 0)).nonzero()[0]
        self.terms = terms.take(kept).astype(np.intp)
        """Ascending."""
        self.shared = shared.take(kept)

    def overlap(self, selected: Numbers | slice = slice(None)) -> Overlap:
        """Invert the rows for the terms at the selected indices, which must ascend."""
        (values, sizes), terms, shared = self._rows, self.terms[selected], self.shared[selected]
        is_selected = np.zeros(terms[-1] + 2 if len(terms) else 1, np.bool_)
        is_selected[terms] = True
        at = is_selected.take(self._term_of_entry, mode="clip").nonzero()[0]
        places = np.arange(len(sizes)).repeat(run_sizes(at.searchsorted(sizes.cumsum() - sizes), len(at)))
        # An entry starts with its term, so one sort of entry and place together groups by term.
        both = values.take(at).astype(np.int64) << 32 | places
        both.sort()
        entries = Entries(both >> 32, shared)
        return Overlap(len(sizes), terms, shared, entries, both & 0xFFFFFFFF, shared.cumsum() - shared)
