"""One consistent view of the tables."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import lmdb

from csm_search.errors import IndexFormatError
from csm_search.store.codecs import Bytes, pack, text_key, unpack
from csm_search.store.tables import Table


class Transaction:
    """Keys and values are views of the mapped file: copy what must outlive the transaction, or a write."""

    __slots__ = ("_cursors", "_raw", "_tables", "memo")

    def __init__(self, raw: lmdb.Transaction, tables: Mapping[Table, Any], memo: dict[Any, Any]) -> None:
        self._raw: Any = raw
        self._tables = tables
        self._cursors: dict[Table, Any] = {}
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
        self._raw.put(key, value, db=self._tables[table])

    def put_many(self, table: Table, entries: Iterable[tuple[bytes, Bytes]], append: bool = False) -> None:
        """With `append`, which is faster, the keys must ascend from beyond the table's last."""
        given, added = self._raw.cursor(self._tables[table]).putmulti(entries, append=append)
        if append and given != added:
            raise IndexFormatError(f"the index is damaged: table {table} is out of order")

    def delete(self, table: Table, key: bytes) -> None:
        self._raw.delete(key, db=self._tables[table])


def _missing(table: Table) -> IndexFormatError:
    return IndexFormatError(f"the index is damaged: table {table} lacks an entry. `rebuild` may repair it")
