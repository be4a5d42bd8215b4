"""One consistent view of the tables, and a running checksum of each.

A table's checksum is the sum of its entries' CRCs, so a write changes it without reading other entries.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from operator import itemgetter
from typing import Any
from zlib import crc32

import lmdb

from csm_search.errors import IndexFormatError
from csm_search.store.codecs import Bytes, pack, text_key, unpack
from csm_search.store.tables import Table

SEAL_TABLE = "seal"  # one entry: the number of the commit that wrote it, and each table's checksum
_SEAL_KEY = b"seal"
_ENTRIES_AT_ONCE = 4096


class Transaction:
    """Keys and values are views of the mapped file: copy what must outlive the transaction, or a write."""

    __slots__ = ("_changes", "_cursors", "_raw", "_tables", "memo")

    def __init__(self, raw: lmdb.Transaction, tables: Mapping[str, Any], memo: dict[Any, Any]) -> None:
        self._raw: Any = raw
        self._tables = tables
        self._cursors: dict[Table, Any] = {}
        self._changes: dict[str, int] = {}
        self.memo = memo
        """Small decoded values, shared by all readers of this commit."""

    def get(self, table: Table, key: bytes) -> memoryview | None:
        value: memoryview | None = self._raw.get(key, None, self._tables[table])
        return value

    def require(self, table: Table, key: bytes) -> memoryview:
        if (value := self.get(table, key)) is None:
            raise _missing(table)
        return value

    def get_many(self, table: Table, keys: Iterable[bytes]) -> list[memoryview | None]:
        return list(map(self._cursor(table).get, keys))

    def require_many(self, table: Table, keys: Iterable[bytes]) -> list[memoryview]:
        """For a table whose values are never empty."""
        values: list[Any] = self.get_many(table, keys)
        if not all(values):
            raise _missing(table)
        return values

    def copies(self, table: Table, keys: Iterable[bytes]) -> list[bytes | None]:
        """`get_many` for values that must outlive a write."""
        return [None if value is None else value.tobytes() for value in self.get_many(table, keys)]

    def seek(self, table: Table, key: bytes) -> tuple[memoryview, memoryview] | None:
        """The first entry at or after the key."""
        cursor = self._cursor(table)
        return cursor.item() if cursor.set_range(key) else None

    def items(self, table: Table, prefix: bytes = b"") -> Iterator[tuple[bytes, memoryview]]:
        """The entries whose keys start with the prefix, in key order."""
        cursor = self._raw.cursor(self._tables[table])
        if cursor.set_range(prefix):
            for view, value in cursor:
                if not (key := bytes(view)).startswith(prefix):
                    return
                yield key, value

    def items_after(self, table: Table, key: bytes) -> Iterator[tuple[memoryview, memoryview]]:
        """The entries whose keys are greater, in key order."""
        cursor = self._raw.cursor(self._tables[table])
        found = cursor.set_range(key) and (cursor.key() != key or cursor.next())
        return iter(cursor if found else ())

    def _cursor(self, table: Table) -> Any:
        """For use within one method call."""
        if (cursor := self._cursors.get(table)) is None:
            cursor = self._cursors[table] = self._raw.cursor(self._tables[table])
        return cursor

    def count(self, table: Table) -> int:
        return int(self._raw.stat(self._tables[table])["entries"])

    def size(self, table: Table) -> int:
        """The bytes of the table's pages."""
        stat = self._raw.stat(self._tables[table])
        return int(stat["psize"] * (stat["branch_pages"] + stat["leaf_pages"] + stat["overflow_pages"]))

    def value(self, name: str) -> Any:
        """A small named value, or None."""
        packed = self.get(Table.NAME_VALUE, text_key(name))
        return None if packed is None else unpack(packed)

    def set_value(self, name: str, value: object) -> None:
        """Set a small named value. None deletes it."""
        if value is None:
            self.delete(Table.NAME_VALUE, text_key(name))
        else:
            self.put(Table.NAME_VALUE, text_key(name), pack(value))

    def put(self, table: Table, key: bytes, value: Bytes) -> None:
        self._count(table, key, crc32(value, crc32(key)))
        self._raw.put(key, value, db=self._tables[table])

    def put_many(self, table: Table, entries: Iterable[tuple[bytes, Bytes]]) -> None:
        """Keys beyond the table's last are appended, which is quicker and fills each page."""
        cursor, rest = self._cursor(table), iter(entries)
        while some := sorted(dict(islice(rest, _ENTRIES_AT_ONCE)).items()):
            inside = bisect_right(some, bytes(cursor.key()), key=itemgetter(0)) if cursor.last() else 0
            for key, value in some[:inside]:
                self.put(table, key, value)
            if beyond := some[inside:]:
                if cursor.putmulti(beyond, append=True)[1] != len(beyond):
                    raise IndexFormatError(f"the index is damaged: table {table} is out of order")
                change = sum([crc32(value, crc32(key)) for key, value in beyond])
                self._changes[table] = self._changes.get(table, 0) + change

    def delete(self, table: Table, key: bytes) -> None:
        self._count(table, key, 0)
        self._raw.delete(key, db=self._tables[table])

    def _count(self, table: Table, key: bytes, crc: int) -> None:
        """Count a CRC in place of that of the key's present entry."""
        if (old := self.get(table, key)) is not None:
            crc -= crc32(old, crc32(key))
        self._changes[table] = self._changes.get(table, 0) + crc

    def packed_seal(self) -> bytes:
        return bytes(self._raw.get(_SEAL_KEY, b"", self._tables[SEAL_TABLE]))

    def _sealed(self) -> tuple[int, Counter[str]]:
        try:
            commit, checksums = unpack(packed) if (packed := self.packed_seal()) else (0, {})
            return int(commit), Counter({table: int(total) for table, total in dict(checksums).items()})
        except (ValueError, TypeError) as error:
            raise IndexFormatError("the index's checksums are damaged. `rebuild` repairs them") from error

    def checksums(self) -> Counter[str]:
        return self._sealed()[1]

    def seal(self) -> None:
        """Store the checksums. It is a write transaction's last step."""
        commit, checksums = self._sealed()
        if self._changes or commit != self._raw.id() - 1:
            checksums.update(self._changes)
            self._raw.put(_SEAL_KEY, pack((self._raw.id(), checksums)), db=self._tables[SEAL_TABLE])

    def damage(self, noted_commit: int) -> Iterator[str]:
        """Read every entry, and say what is not as it was written, at or after the noted commit."""
        commit, _ = self._sealed()
        # Damage to the file's header can make LMDB take the commit before the last.
        if commit != self._raw.id() or commit < noted_commit:
            yield "the data file's header is damaged, and the last commit may be lost"
        for table in Table:
            if not self.is_whole(table):
                yield f"table {table} differs from what was written. Restore a backup, or run `rebuild`"

    def is_whole(self, table: Table) -> bool:
        """Whether the table is as it was written."""
        database, find = self._tables[table], self._raw.get
        try:
            # Looking each value up tests the branch pages too, which a scan passes by.
            keys = self._raw.cursor(database).iternext(values=False)
            return (
                sum(crc32(find(key, b"lost", database), crc32(key)) for key in keys)
                == self.checksums()[table]
            )
        except (lmdb.Error, IndexFormatError):
            return False


def _missing(table: Table) -> IndexFormatError:
    return IndexFormatError(f"the index is damaged: table {table} lacks an entry. `rebuild` may repair it")
