"""Each document's terms. A row is the sizes of its groups, then the term numbers of each group in turn."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from csm_search.store.codecs import Numbers, number_keys
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction


@dataclass(frozen=True)
class Rows:
    """Several documents' rows end to end, as they are stored."""

    entries: NDArray[np.uint32]
    """Term numbers, but for each row's header."""
    sizes: NDArray[np.intp]
    """For each row, the size of its header and of each group."""

    def spread(self, values: Numbers) -> Numbers:
        """Given a value for each cell of `sizes`, the value for each entry."""
        return values.repeat(self.sizes.ravel())

    def postings(self) -> tuple[Numbers, Numbers, Numbers]:
        """The row, group and term of each entry, without the headers."""
        row, cell = np.divmod(self.spread(np.arange(self.sizes.size)), self.sizes.shape[1])
        real = cell > 0
        return row[real], cell[real] - 1, self.entries[real].astype(np.intp)


@dataclass(frozen=True)
class RowTable:
    table: Table
    groups: int

    def get(self, txn: Transaction, documents: Numbers) -> Rows:
        rows = txn.require_many(self.table, number_keys(documents))
        entries = np.frombuffer(b"".join(rows), np.uint32)
        sizes = np.full((len(rows), self.groups + 1), self.groups, np.intp)
        header = 4 * self.groups
        sizes[:, 1:] = np.frombuffer(b"".join([row[:header] for row in rows]), np.uint32).reshape(
            -1, self.groups
        )
        return Rows(entries, sizes)

    def pop(self, txn: Transaction, documents: Numbers) -> Rows:
        rows = self.get(txn, documents)
        for key in number_keys(documents):
            txn.delete(self.table, key)
        return rows

    def append(
        self, txn: Transaction, documents: Numbers, row: Numbers, group: Numbers, term: Numbers
    ) -> None:
        """Write a row for each new document, given each entry's place in `documents`, group and term."""
        cell = row.astype(np.int64) * self.groups + group
        terms = np.sort(cell << 32 | term).astype(np.uint32)
        sizes = np.bincount(cell, minlength=len(documents) * self.groups).reshape(-1, self.groups)
        bounds = np.concatenate(([0], sizes.sum(axis=1).cumsum()))
        entries = np.insert(terms, bounds[:-1].repeat(self.groups), sizes.ravel()).data
        bounds += np.arange(len(bounds)) * self.groups
        rows = (entries[start:end] for start, end in pairwise(bounds.tolist()))
        txn.put_many(self.table, zip(number_keys(documents), rows, strict=True), append=True)


# Groups 0 to 2 hold the terms that occur once, twice and more often. So do groups 3 to 5 of the candidates,
# for those that stand free in the document.
CANDIDATES = RowTable(Table.DOCUMENT_CANDIDATES, 6)
# Group 3 holds the spellings that the document uses and that are not their term's first.
OTHERS = RowTable(Table.DOCUMENT_OTHERS, 4)
SPELLINGS = 3
