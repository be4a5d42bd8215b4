"""Arrays indexed by term or document number, stored a page at a time so that a change rewrites little."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from csm_search.arrays import Numbers
from csm_search.store.codecs import Bytes, compress, decompress, number_keys
from csm_search.store.counts import Counts
from csm_search.store.tables import Table
from csm_search.store.totals import Sizes
from csm_search.store.transaction import Transaction

_PAGE_BYTES = 4000  # one page of the file, which also has room for four at a byte a count
_ROWS_KEPT = 1 << 16
_ROWS_AT_ONCE = 8192  # bounds the pages in memory
_PAGES_AT_ONCE = 128


def _parts(numbers: Numbers) -> list[slice]:
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(numbers), _ROWS_AT_ONCE)]


def _encoded(page: Numbers, is_narrow: bool, is_rare: bool) -> bytes:
    if not is_narrow:
        return page.tobytes()
    narrow = page.astype(np.uint8).tobytes()
    return min(narrow, compress(narrow), key=len) if is_rare else narrow


def _decoded(page: Bytes | None, size: int) -> Numbers:
    """Its length tells how a page of `size` counts is stored."""
    if page is None:
        return np.zeros(size, np.uint8)
    return np.frombuffer(
        decompress(page) if len(page) < size else page, np.uint32 if len(page) > size else np.uint8
    )


@dataclass(frozen=True)
class Column:
    """Rows of `width` counts. A page of small counts takes a byte for each, and zeros are not stored.

    A page whose mean count is under 1 is compressed. Most terms are so rare, and queries seldom meet them.
    """

    table: Table
    width: int

    @property
    def _rows(self) -> int:
        return _PAGE_BYTES // (4 * self.width)

    def get(self, txn: Transaction, numbers: Numbers) -> NDArray[np.uint32]:
        """The rows of these numbers, in any order."""
        if len(numbers) > _ROWS_AT_ONCE:
            return np.concatenate([self.get(txn, numbers[part]) for part in _parts(numbers)])
        _, rows, places = self._load(txn, numbers)
        return rows.take(places, axis=0)

    def look_up(self, txn: Transaction, numbers: Numbers, size: int) -> NDArray[np.uint32]:
        """`get` for readers, of a column with `size` rows. The first pages are joined once for the commit."""
        if (first := txn.memo.get(self.table)) is None:
            if len(numbers) * self._rows * 8 < min(size, _ROWS_KEPT):
                return self.get(txn, numbers)
            first = txn.memo[self.table] = self.all(txn, min(size, _ROWS_KEPT))
        rows: NDArray[np.uint32] = first.take(numbers, axis=0, mode="clip")
        if size > _ROWS_KEPT and len(later := (numbers >= _ROWS_KEPT).nonzero()[0]):
            rows[later] = self.get(txn, numbers.take(later))
        return rows

    def all(self, txn: Transaction, size: int) -> NDArray[np.uint32]:
        """Rows 0 to `size`."""
        return self._load(txn, np.arange(0, size, self._rows))[1][:size]

    def scan(self, txn: Transaction, size: int) -> Iterator[tuple[int, NDArray[np.uint32]]]:
        """The same a part at a time, each with the number of its first row."""
        for start in range(0, size, step := _PAGES_AT_ONCE * self._rows):
            yield start, self._load(txn, np.arange(start, min(start + step, size), self._rows))[1]

    def add(self, txn: Transaction, numbers: Numbers, change: Numbers) -> NDArray[np.uint32]:
        """Add to the rows of distinct numbers, and return what they were."""
        if len(numbers) > _ROWS_AT_ONCE:
            return np.concatenate([self.add(txn, numbers[part], change[part]) for part in _parts(numbers)])
        keys, rows, places = self._load(txn, numbers)
        before = rows.take(places, axis=0)
        rows[places] = before + change
        pages = rows.reshape(len(keys), self._rows * self.width)
        is_narrow = (pages.max(axis=1, initial=0) <= 0xFF).tolist()
        is_rare = (pages.sum(axis=1) < pages.shape[1]).tolist()
        txn.put_many(self.table, zip(keys, map(_encoded, pages, is_narrow, is_rare), strict=True))
        if change.min(initial=0) < 0:
            for page in np.flatnonzero(~pages.any(axis=1)).tolist():
                txn.delete(self.table, keys[page])
        return before

    def _load(self, txn: Transaction, numbers: Numbers) -> tuple[list[bytes], NDArray[np.uint32], Numbers]:
        """The keys of the pages that hold the numbers, those pages end to end, and the numbers' places."""
        per_page = self._rows
        page_of = numbers.astype(np.intp, copy=False) // per_page
        wanted = np.bincount(page_of)
        pages = wanted.nonzero()[0]
        keys = number_keys(pages)
        decoded = [_decoded(page, per_page * self.width) for page in txn.get_many(self.table, keys)]
        rows = np.concatenate([np.empty(0, np.uint32), *decoded])
        wanted[pages] = (pages - np.arange(len(pages))) * per_page
        return keys, rows.reshape(-1, self.width), numbers - wanted.take(page_of)


TERM_COUNTS = Column(Table.TERM_COUNTS, Counts.WIDTH)
DOCUMENT_SIZES = Column(Table.DOCUMENT_SIZES, len(Sizes._fields) + 1)
"""`Sizes`, and then the date as an ordinal. All are 0 once the document is removed."""
