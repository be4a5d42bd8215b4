"""Which terms some documents hold. It walks documents -> terms, so its cost is not the corpus's."""

from typing import NamedTuple

import numpy as np

from csm_search.arrays import Floats, Mask, Numbers, run_sizes, tally
from csm_search.store.rows import Entries

# A set of up to 128 documents is two words of 64 bits. For each word, each document's bit in it.
_BITS = np.kron(np.eye(2, dtype=np.uint64), np.uint64(1) << np.arange(64, dtype=np.uint64))


class Overlap(NamedTuple):
    documents: int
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
        both = np.zeros((len(self.terms), len(others)), np.uint8)
        for bit_of_place in _BITS[: self.documents // 64 + 1]:
            sets = np.bitwise_or.reduceat(bit_of_place.take(self.places), self.starts)
            both += np.bitwise_count(sets[:, None] & sets.take(others))
        return both

    def sums(self, values: Floats | Numbers) -> Floats:
        """For each term, the sum of its entries' values, which are from 0 to 1.

        The sums are in fixed point: they come out the same in any order of documents, so equal terms tie.
        """
        unit = float(1 << 61 - self.documents.bit_length())
        return self.totals((values * unit).astype(np.int64)) / unit


class Held:
    """The terms that the own text of at least `minimum` of some documents holds, given their rows.

    Counting them is quick, and leaves few entries for `overlap` to sort.
    """

    def __init__(self, rows: Entries, minimum: int = 1) -> None:
        self._rows, self._term_of_entry = rows, rows.term * (rows.frequency > 0)
        terms, shared = tally(self._term_of_entry)
        kept = ((shared >= minimum) & (terms > 0)).nonzero()[0]
        self.terms = terms.take(kept).astype(np.intp)
        """Ascending."""
        self.shared = shared.take(kept)

    def overlap(self, wanted: Numbers | slice = slice(None)) -> Overlap:
        """For the terms at some ascending places."""
        (values, sizes), terms, shared = self._rows, self.terms[wanted], self.shared[wanted]
        is_wanted = np.zeros(terms[-1] + 2 if len(terms) else 1, np.bool_)
        is_wanted[terms] = True
        at = is_wanted.take(self._term_of_entry, mode="clip").nonzero()[0]
        places = np.arange(len(sizes)).repeat(run_sizes(at.searchsorted(sizes.cumsum() - sizes), len(at)))
        both = values.take(at).astype(np.int64) << 32 | places
        both.sort()
        entries = Entries(both >> 32, shared)
        return Overlap(len(sizes), terms, shared, entries, both & 0xFFFFFFFF, shared.cumsum() - shared)
