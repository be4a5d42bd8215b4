"""Each document's terms, in three neighbouring rows.

A row holds the term numbers of each of its groups in turn, with a 0 after each group.
"""

from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Numbers, firsts, run_sizes
from csm_search.errors import IndexFormatError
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


class Part(NamedTuple):
    """One of a document's rows."""

    number: np.dtype[np.unsignedinteger[Any]]
    groups: range

    def decode(self, rows: list[memoryview]) -> Rows:
        stored = b"".join(rows)
        terms = np.frombuffer(stored, self.number, len(stored) // self.number.itemsize)
        sizes = (terms == 0).nonzero()[0]
        if terms.nbytes != len(stored) or len(sizes) != len(rows) * len(self.groups):
            raise IndexFormatError(f"the index is damaged: table {_TABLE} has a bad row. Run `rebuild`")
        sizes += 1
        sizes[1:] -= sizes[:-1].copy()
        return Rows(terms, sizes)


# The candidates below `FIRST_RARE`, which are enough for many queries; the other candidates; and the rest.
PARTS = (
    Part(np.dtype("u2"), range(FOR_SEARCH)),
    Part(np.dtype("u4"), range(FOR_SEARCH)),
    Part(np.dtype("u4"), range(FOR_SEARCH, SPELLINGS + 1)),
)
_TABLE = Table.DOCUMENT_TERMS
_GROUPS = np.array([at << 28 | group for at, part in enumerate(PARTS) for group in part.groups], np.uint32)


def _keys(documents: Numbers, parts: int = len(PARTS)) -> list[bytes]:
    numbers = documents.astype(np.int64, copy=False)[:, None] << 8 | np.arange(parts)
    keys: list[bytes] = numbers.astype(">u8").view("V8").ravel().tolist()
    return keys


def get(txn: Transaction, documents: Numbers, parts: int = len(PARTS)) -> list[Rows]:
    """The first so many of these live documents' `PARTS`."""
    rows = txn.require_many(_TABLE, _keys(documents, parts))
    return [PARTS[at].decode(rows[at::parts]) for at in range(parts)]


def read(txn: Transaction, documents: Numbers) -> Entries:
    """All that the rows of these live documents hold."""
    found = []
    for part, (terms, sizes) in zip(PARTS, get(txn, documents), strict=True):
        row, group = np.divmod(np.arange(len(sizes)).repeat(sizes - 1), len(part.groups))
        found.append((row, group + part.groups.start, terms[terms > 0]))
    return Entries(*(np.concatenate(arrays, dtype=np.int64) for arrays in zip(*found, strict=True)))


def delete(txn: Transaction, documents: Numbers) -> None:
    for key in _keys(documents):
        txn.delete(_TABLE, key)


def append(txn: Transaction, documents: Numbers, entries: Entries) -> None:
    """Write the rows of new documents."""
    count = len(entries.term)
    # One sort lays out all three parts. From the top, a number has 4 bits for the part, 24 for the document,
    # 4 for the group and 32 for the term. The highest term stands in for a 0.
    stops = (np.arange(len(documents), dtype=np.uint32)[:, None] << 4 | _GROUPS).ravel()
    packed = np.empty(count + len(stops), np.int64)
    terms, cells = packed.view(np.uint32).reshape(-1, 2).T
    terms[:count], terms[count:], cells[count:] = entries.term, 0xFFFFFFFF, stops
    place = np.maximum(entries.term >= FIRST_RARE, (entries.group >= FOR_SEARCH) * np.uint8(2))
    cells[:count] = (place * np.uint32(1 << 24) | entries.row) << 4 | entries.group
    packed.sort()
    ends = (terms == 0xFFFFFFFF).nonzero()[0]
    terms[ends] = 0
    start, parts = 0, []
    for part in PARTS:
        step = len(part.groups)
        mine, ends = ends[: step * len(documents)], ends[step * len(documents) :]
        bounds = mine[step - 1 :: step] + (1 - start)
        stored = terms[start : start + bounds[-1]].astype(part.number).data
        parts.append([stored[low:high] for low, high in pairwise([0, *bounds.tolist()])])
        start += len(stored)
    rows = chain.from_iterable(zip(*parts, strict=True))
    txn.put_many(_TABLE, zip(_keys(documents), rows, strict=True), append=True)
