"""One LMDB data file, shared by all threads of a process."""

import os
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import lmdb

from csm_search.errors import IndexFormatError
from csm_search.store.locks import FileLock
from csm_search.store.tables import Table
from csm_search.store.transaction import Transaction
from csm_search.store.usage import Usage

Result = TypeVar("Result")

# A reader who may not write LMDB's lock file, such as a web server's user, cannot register there. It holds
# the gate of its commit's parity instead. A writer passes the other gate first, so no such reader is more
# than one commit behind, which is as far as LMDB leaves pages alone unasked.
GATES = ("even.lock", "odd.lock")
_MAP_HEADROOM = 16 << 20
_MAX_READERS = 1024
LOCK_FILE_BYTES = 64 * _MAX_READERS + 4096


class Environment:
    """Opens read-only, since opening for writing waits for the current writer, until it has to write."""

    def __init__(self, file: Path, *, create: bool = False) -> None:
        self.file = file
        lock_file = Path(f"{file}-lock")
        self._registered = os.access(lock_file if lock_file.exists() else file.parent, os.W_OK)
        if not self._registered:
            # py-lmdb knows open files by inode, the lock file included. Unless something holds that one, a
            # later index file can be given its inode, and is then refused as already open.
            with suppress(OSError):
                weakref.finalize(self, os.close, os.open(lock_file, getattr(os, "O_PATH", os.O_RDONLY)))
        # LMDB leaves the last pages unwritten if a commit freed them again. While this file exists, a
        # short data file is a commit's doing; otherwise it is truncated, and reading it would crash.
        self._committing = Path(f"{file}-committing")
        self.usage = Usage()
        self._memo: tuple[int, dict[Any, Any]] = (-1, {})
        self._open(writable=create)

    def _open(self, writable: bool) -> None:
        self._writable = writable
        self._lmdb: Any = lmdb.Environment(
            str(self.file),
            map_size=_MAP_HEADROOM,
            subdir=False,
            readonly=not writable,
            lock=self._registered or writable,
            mode=0o666,
            max_dbs=len(Table),
            max_readers=_MAX_READERS,
            lib_version=0,
        )
        try:
            used = self.used()
            if not self._committing.exists() and (size := self.file.stat().st_size) < used:
                raise IndexFormatError(
                    f"the index is truncated: its data file has {size:,} of {used:,} bytes. "
                    "Restore it from a copy, or delete the index and add the documents again"
                )
            self._lmdb.reader_check()  # killed readers may have taken every slot
            gates = [] if self._registered else [self._gate(0), self._gate(1)]
            try:
                self._tables = {table: self._lmdb.open_db(table.encode(), create=writable) for table in Table}
            finally:
                for gate in gates:
                    gate.release()
        except lmdb.MapResizedError:
            self._lmdb.close()
            self._open(writable)
        except BaseException:
            self._lmdb.close()
            raise

    def used(self) -> int:
        return int((self._lmdb.info()["last_pgno"] + 1) * self._lmdb.stat()["psize"])

    def _gate(self, commit: int, shared: bool = True) -> FileLock:
        return FileLock(self.file.with_name(GATES[commit % 2]), shared=shared)

    def read(self, action: Callable[[Transaction], Result]) -> Result:
        """Run the action on the last commit."""
        while True:
            try:
                with self.usage:
                    if results := self._try_reading(action):
                        return results[0]
            except lmdb.MapResizedError:
                self._remap(lambda: self._lmdb.set_mapsize(0))
            except lmdb.ReadersFullError:
                if not self._lmdb.reader_check():
                    raise

    def _try_reading(self, action: Callable[[Transaction], Result]) -> list[Result]:
        """The action's result, or nothing if a commit came between the snapshot and its gate."""
        with self._lmdb.begin(buffers=True) as raw:
            commit = raw.id()
            if (memo := self._memo)[0] != commit:
                memo = self._memo = (commit, {})
            txn = Transaction(raw, self._tables, memo[1])
            if self._registered:
                return [action(txn)]
            gate = self._gate(commit)
            try:
                return [action(txn)] if self._lmdb.info()["last_txnid"] == commit else []
            finally:
                gate.release()

    def write(self, action: Callable[[Transaction], Result], expected_bytes: int = 0) -> Result:
        """Commit the action durably. It runs again if the map has to grow. Hold the writer's lock."""
        if not self._writable:
            self._remap(self._reopen_for_writing)
        # A killed reader's slot would keep old pages from being used again.
        self._lmdb.reader_check()
        self._gate(self._lmdb.info()["last_txnid"] - 1, shared=False).release()
        needed = self.used() + expected_bytes
        while True:
            if self._lmdb.info()["map_size"] < needed:
                self._grow(2 * needed)
            try:
                with self.usage:
                    return self._commit(action)
            except lmdb.MapFullError:
                needed = self._lmdb.info()["map_size"] + 1

    def _commit(self, action: Callable[[Transaction], Result]) -> Result:
        with self._lmdb.begin(write=True, buffers=True) as raw:
            result = action(Transaction(raw, self._tables, {}))
            self._committing.touch()
        if self.file.stat().st_size < (used := self.used()):
            os.truncate(self.file, used)
        self._committing.unlink()
        return result

    def _grow(self, size: int) -> None:
        self._remap(lambda: self._lmdb.set_mapsize((size // _MAP_HEADROOM + 1) * _MAP_HEADROOM))

    def _reopen_for_writing(self) -> None:
        self._lmdb.close()
        try:
            self._open(writable=True)
        except BaseException:
            self._open(writable=False)
            raise

    def _remap(self, change: Callable[[], None]) -> None:
        """Changing the map invalidates every live transaction in the process, so wait until none is."""
        self.usage.pause()
        try:
            change()
        finally:
            self.usage.resume()

    def copy(self, target: Path) -> None:
        """Write the last commit to a new file, without its free pages."""
        self.read(lambda _: self._lmdb.copy(str(target), compact=True))

    def abandon(self) -> None:
        """After a fork: let go without closing, which would free the parent's reader slots."""
        self._tables = {}
        self._lmdb = None
