"""Each document's terms. A row holds the term numbers of each group in turn, with a 0 after each group."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Numbers, firsts, run_sizes
from csm_search.errors import IndexFormatError
from csm_search.store.codecs import number_keys
from csm_search.store.columns import FREE
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction

# A row has three groups for each kind of term: for those that the document has once, twice and more often.
# These are each kind's first: candidates that are only pieces of longer terms there, those that stand free,
# and search-only terms. One more group has the document's spellings that are not their term's first.
BOUND, STANDING_FREE, FOR_SEARCH, SPELLINGS = 0, 3, 6, 9
FIRST_RARE = 1 << 16


class Entries(NamedTuple):
    """What some rows hold, in any order."""

    row: Numbers
    group: Numbers
    term: Numbers

    def counts(self) -> tuple[Numbers, Numbers, Numbers]:
        """The distinct terms, a group of each, and what the entries put into its `TERM_COUNTS`."""
        codes = np.left_shift(self.term, 4, dtype=np.int64)
        codes |= self.group
        codes.sort()
        starts = firsts(codes).nonzero()[0]
        sizes, codes = run_sizes(starts, len(codes)), codes.take(starts)
        terms, groups = codes >> 4, codes & 15
        is_first, how_often = firsts(terms), groups % 3
        cells = 4 * is_first.cumsum() - 4
        counts = np.zeros(4 * np.count_nonzero(is_first), np.int64)
        np.add.at(counts, cells + how_often, sizes)
        np.add.at(counts, cells + FREE, sizes * (groups - how_often == STANDING_FREE))
        return terms[is_first], groups[is_first], counts.reshape(-1, 4)


class Rows(NamedTuple):
    """Several documents' rows end to end, as they are stored."""

    terms: Numbers
    sizes: NDArray[np.intp]
    """Of each row's groups, each with its 0."""


@dataclass(frozen=True)
class RowTable:
    table: Table
    number: np.dtype[np.unsignedinteger[Any]]
    groups: range

    def get(self, txn: Transaction, keys: list[bytes]) -> Rows:
        stored = b"".join(txn.require_many(self.table, keys))
        terms = np.frombuffer(stored, self.number, len(stored) // self.number.itemsize)
        sizes = (terms == 0).nonzero()[0]
        if terms.nbytes != len(stored) or len(sizes) != len(keys) * len(self.groups):
            raise IndexFormatError(f"the index is damaged: table {self.table} has a bad row. Run `rebuild`")
        sizes += 1
        sizes[1:] -= sizes[:-1].copy()
        return Rows(terms, sizes)


# Queries read the candidates alone, and for many, the common ones are enough.
COMMON = RowTable(Table.DOCUMENT_COMMON, np.dtype("u2"), range(FOR_SEARCH))
RARE = RowTable(Table.DOCUMENT_RARE, np.dtype("u4"), range(FOR_SEARCH))
OTHERS = RowTable(Table.DOCUMENT_OTHERS, np.dtype("u4"), range(FOR_SEARCH, SPELLINGS + 1))
TABLES = (COMMON, RARE, OTHERS)
_GROUPS = np.array(
    [place << 28 | group for place, part in enumerate(TABLES) for group in part.groups], np.uint32
)


def read(txn: Transaction, documents: Numbers) -> Entries:
    """All that the rows of these live documents hold."""
    keys, parts = number_keys(documents), []
    for table in TABLES:
        terms, sizes = table.get(txn, keys)
        row, group = np.divmod(np.arange(len(sizes)).repeat(sizes - 1), len(table.groups))
        parts.append((row, group + table.groups.start, terms[terms > 0]))
    return Entries(*(np.concatenate(arrays, dtype=np.int64) for arrays in zip(*parts, strict=True)))


def delete(txn: Transaction, documents: Numbers) -> None:
    for key in number_keys(documents):
        for table in TABLES:
            txn.delete(table.table, key)


def append(txn: Transaction, documents: Numbers, entries: Entries) -> None:
    """Write the rows of new documents."""
    keys, count = number_keys(documents), len(entries.term)
    # One sort lays out all three tables. From the top, a number has 4 bits for the table, 24 for the row,
    # 4 for the group and 32 for the term. The highest term stands in for a 0.
    stops = (np.arange(len(keys), dtype=np.uint32)[:, None] << 4 | _GROUPS).ravel()
    packed = np.empty(count + len(stops), np.int64)
    terms, cells = packed.view(np.uint32).reshape(-1, 2).T
    terms[:count], terms[count:], cells[count:] = entries.term, 0xFFFFFFFF, stops
    place = np.maximum(entries.term >= FIRST_RARE, (entries.group >= FOR_SEARCH) * np.uint8(2))
    cells[:count] = (place * np.uint32(1 << 24) | entries.row) << 4 | entries.group
    packed.sort()
    ends = (terms == 0xFFFFFFFF).nonzero()[0]
    terms[ends] = 0
    start = 0
    for table in TABLES:
        step = len(table.groups)
        bounds, ends = ends[step - 1 : step * len(keys) : step] + (1 - start), ends[step * len(keys) :]
        stored = terms[start : start + bounds[-1]].astype(table.number).data
        rows = (stored[low:high] for low, high in pairwise([0, *bounds.tolist()]))
        txn.put_many(table.table, zip(keys, rows, strict=True), append=True)
        start += len(stored)
