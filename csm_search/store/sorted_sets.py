"""Tables of very many short entries, which LMDB would store at twice their size and write one at a time.

The entries are byte strings in ascending order, cut into compressed blocks. A block's key is its last entry.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, filterfalse, pairwise

import msgpack

from csm_search.store.codecs import MAX_KEY_BYTES, compress, decompress, pack
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction

_BLOCK_ENTRIES = 72  # three blocks of sentences' holders fill a page. A block is cut at twice as many
_LAST_BLOCK = b"\xff"  # its key, so that any entry has a block. No entry starts with this byte


@lru_cache(maxsize=2048)
def _entries(block: bytes) -> tuple[bytes, ...]:
    entries: tuple[bytes, ...] = msgpack.unpackb(decompress(block), use_list=False)
    return entries


@dataclass(frozen=True)
class SortedSet:
    table: Table

    def _block(self, txn: Transaction, start: bytes) -> tuple[bytes, tuple[bytes, ...]]:
        """The key and the entries of the block in which `start` belongs."""
        found = txn.seek(self.table, start[:MAX_KEY_BYTES])
        return (found[0].tobytes(), _entries(found[1].tobytes())) if found else (_LAST_BLOCK, ())

    def first_from(self, txn: Transaction, start: bytes) -> bytes:
        """The first entry at or after `start`. Empty if there is none."""
        entries = self._block(txn, start)[1]
        place = bisect_left(entries, start)
        return entries[place] if place < len(entries) else b""

    def starting_with(self, txn: Transaction, prefix: bytes = b"") -> Iterator[bytes]:
        start = prefix
        while True:
            key, entries = self._block(txn, start)
            for place in range(bisect_left(entries, start), len(entries)):
                if not (entry := entries[place]).startswith(prefix):
                    return
                yield entry
            if key == _LAST_BLOCK:
                return
            start = key + b"\0"

    def find(self, txn: Transaction, prefixes: Sequence[bytes]) -> dict[int, bytes]:
        """For the place of each of some ascending prefixes, the first entry that has it, if one does."""
        found = {}
        for _, entries, places in self._by_block(txn, prefixes):
            for place in places if entries else ():
                prefix = prefixes[place]
                at = bisect_left(entries, prefix)
                if at < len(entries) and entries[at].startswith(prefix):
                    found[place] = entries[at]
        return found

    def add(self, txn: Transaction, new: Sequence[bytes]) -> None:
        """The entries ascend, and the set has none of them."""
        for key, entries, places in self._by_block(txn, new):
            self._replace(txn, key, sorted(chain(entries, new[places.start : places.stop])))

    def remove(self, txn: Transaction, gone: Iterable[bytes]) -> None:
        ordered = sorted(gone)
        for key, entries, places in self._by_block(txn, ordered):
            unwanted = set(ordered[places.start : places.stop])
            self._replace(txn, key, list(filterfalse(unwanted.__contains__, entries)))

    def _by_block(
        self, txn: Transaction, ascending: Sequence[bytes]
    ) -> Iterator[tuple[bytes, tuple[bytes, ...], range]]:
        """Each block in which some of these belong, and their places."""
        start = 0
        while start < len(ascending):
            key, entries = self._block(txn, ascending[start])
            end = bisect_right(ascending, key, start + 1)
            yield key, entries, range(start, end)
            start = end

    def _replace(self, txn: Transaction, key: bytes, entries: list[bytes]) -> None:
        if not entries or key not in (entries[-1], _LAST_BLOCK):
            txn.delete(self.table, key)
        if not entries:
            return
        count = max(1, len(entries) // _BLOCK_ENTRIES)
        bounds = [len(entries) * part // count for part in range(count + 1)]
        keys = [entries[end - 1] for end in bounds[1:]]
        if key == _LAST_BLOCK:
            keys[-1] = key
        blocks = (compress(pack(entries[start:end])) for start, end in pairwise(bounds))
        txn.put_many(self.table, zip(keys, blocks, strict=True))
