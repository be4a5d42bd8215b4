"""One data file: its snapshots and commits, and how they keep out of each other's way.

LMDB's own locks need every reader to write a file, to have a process id of its own, and to be forked with
care. A web server's user, two containers and uWSGI each break one of those, so two gates stand in for them.
A reader holds a shared lock on the gate of its commit's parity. A writer first passes the other gate. So no
reader is more than one commit behind, which is as far as LMDB leaves pages alone unasked.
"""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import lmdb
from lmdb.verify import VerifyError, verify

from csm_search.errors import IndexFormatError
from csm_search.store.locks import FileLock
from csm_search.store.mapping import commit_file, mapping_of, noted_commit, used_bytes
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction
from csm_search.store.usage import COMMITS, READS

Result = TypeVar("Result")

GATES = ("even.lock", "odd.lock")
_COPY_BYTES = 32 << 20
_ENTRY_BYTES = 200  # what Python adds to a key and value


class Environment:
    """Raises `FileNotFoundError` once the path leads to another file, or to none."""

    def __init__(self, file: Path, *, new: bool = False) -> None:
        """Nobody else knows of a `new` file yet."""
        self.file = file
        self._new = new
        self._gates = [file.with_name(name) for name in GATES]
        self._mapping = mapping_of(file)
        self.identity = self._mapping.identity

    def _gate(self, commit: int, shared: bool) -> AbstractContextManager[None]:
        return nullcontext() if self._new else FileLock(self._gates[commit % 2], shared=shared)

    def size(self) -> int:
        """The bytes in use. It reads the file's header alone."""
        with READS, self._mapping.opened(self.file) as handle:
            return used_bytes(handle)

    def read(self, action: Callable[[Transaction], Result]) -> Result:
        """Run the action on the last commit."""
        return self._on_snapshot(lambda _, txn: action(txn))

    def _on_snapshot(self, action: Callable[[Any, Transaction], Result]) -> Result:
        mapping, size = self._mapping, 0
        while True:
            commit = mapping.commit
            with READS, self._gate(commit, shared=True), mapping.opened(self.file, size=size) as handle:
                tables = mapping.tables
                try:
                    with handle.begin(buffers=True) as raw:
                        if raw.id() != commit:
                            mapping.commit = raw.id()
                        elif not tables:
                            mapping.open_tables()
                        else:
                            return action(handle, self._shared(Transaction(raw, tables, {})))
                except lmdb.MapResizedError:
                    size = used_bytes(handle)

    def _shared(self, txn: Transaction) -> Transaction:
        """Give it its commit's memo. A copy written over the file may have the same number, but not seal."""
        if (memo := self._mapping.memo)[0] != (seal := txn.packed_seal()):
            memo = self._mapping.memo = (seal, {})
        txn.memo = memo[1]
        return txn

    def write(self, action: Callable[[Transaction], Result], expected_bytes: int = 0) -> Result:
        """Commit the action durably. It runs again if the map has to grow. Hold the writer's lock."""
        with READS, self._mapping.opened(self.file, writable=True) as handle:
            last, size = handle.info()["last_txnid"], used_bytes(handle) + expected_bytes
        with self._gate(last - 1, shared=False):
            pass
        while True:
            with COMMITS, self._mapping.opened(self.file, writable=True, size=size) as handle:
                try:
                    return self._commit(handle, action)
                except lmdb.MapFullError:
                    size = handle.info()["map_size"] + 1

    def _commit(self, handle: Any, action: Callable[[Transaction], Result]) -> Result:
        self._mapping.open_tables(create=self._new)
        with (
            self.file.open("r+b", 0) as data,
            open(commit_file(self.file), "r+b", 0, opener=_creating) as note,
        ):
            with handle.begin(write=True, buffers=True) as raw:
                txn = Transaction(raw, self._mapping.tables, {})
                result = action(txn)
                txn.seal()
            if data.seek(0, os.SEEK_END) < (used := used_bytes(handle)):
                data.truncate(used)
            note.write(handle.info()["last_txnid"].to_bytes(8))
        return result

    def close(self) -> None:
        """For a new file, which no other thread has."""
        self._mapping.close()

    def copy_pages(self, target: Path) -> None:
        """Write the last commit to an empty file, quickly, since a writer may be waiting."""
        with target.open("r+b") as output:
            self._on_snapshot(lambda handle, _: handle.copyfd(output.fileno(), compact=True))

    def copy_entries(self, new: "Environment") -> None:
        """Slower than `copy_pages`, whose branch pages can keep removed keys. Hold the writer's lock."""
        for table in Table:
            start = b""
            while entries := self.read(partial(_some_entries, table, start)):
                new.write(partial(Transaction.put_many, table=table, entries=entries))
                start = entries[-1][0]
        if new.read(Transaction.checksums) != self.read(Transaction.checksums):
            raise IndexFormatError("the index is damaged. Run `check`")

    def damage(self) -> list[str]:
        """How the file differs from what was written. If it does not, reading it is safe."""
        noted = noted_commit(self.file) or 0
        if faults := self._broken_pages():
            return faults
        try:
            return self.read(lambda txn: list(txn.damage(noted)))
        except (lmdb.Error, IndexFormatError) as error:
            return [f"the tables cannot be read: {error}"]

    def _broken_pages(self) -> list[str]:
        """Found in Python, since LMDB itself may crash on them."""
        # With both gates held, only a commit that is under way can end. It may spoil one walk.
        with self._gate(0, shared=True), self._gate(1, shared=True):
            return _walk(self.file) and _walk(self.file)


def _walk(file: Path) -> list[str]:
    try:
        faults: list[str] = verify(str(file), subdir=False)  # type: ignore[no-untyped-call]
    except VerifyError as error:
        faults = [str(error)]
    return [f"the data file is broken: {fault}" for fault in faults]


def _some_entries(table: Table, after: bytes, txn: Transaction) -> list[tuple[bytes, bytes]]:
    entries, size = [], 0
    for key, value in txn.items_after(table, after):
        entries.append((bytes(key), bytes(value)))
        if (size := size + len(value) + _ENTRY_BYTES) > _COPY_BYTES:
            break
    return entries


def _creating(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o666)
