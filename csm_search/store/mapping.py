"""A data file's memory map. LMDB lets a process open a file once, so all its threads and paths share one."""

import errno
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import lmdb

from csm_search.errors import IndexFormatError
from csm_search.store.locks import Identity, identity
from csm_search.store.tables import Table
from csm_search.store.transaction import SEAL_TABLE
from csm_search.store.usage import READS, Usage

_TABLES = (*Table, SEAL_TABLE)
_HEADROOM = 16 << 20
_CLOSING_SECONDS = 2

_mappings: WeakValueDictionary[Identity, "Mapping"] = WeakValueDictionary()
_sharing = threading.Lock()


def mapping_of(file: Path) -> "Mapping":
    key = identity(file.stat())
    with READS, _sharing:
        return _mappings.setdefault(key, Mapping(key))


def commit_file(file: Path) -> Path:
    """Where a writer notes each commit's number, once the data file has its full length."""
    return Path(f"{file}-commit")


def noted_commit(file: Path) -> int | None:
    try:
        return int.from_bytes(commit_file(file).read_bytes())
    except FileNotFoundError:
        return None


def used_bytes(handle: Any) -> int:
    return int((handle.info()["last_pgno"] + 1) * handle.stat()["psize"])


class Mapping:
    """A forked child opens the file again, since py-lmdb would never free its transactions otherwise.

    It tells by its process id: uWSGI forks without running Python's hooks.
    """

    def __init__(self, key: Identity) -> None:
        self.identity = key
        self.commit = 0
        """The last commit that was seen."""
        self.memo: tuple[bytes, dict[Any, Any]] = (b"", {})
        self.tables: dict[str, Any] = {}
        """Empty until `open_tables`."""
        self._handle: Any = None
        self._writable = False
        self._size = 0
        self._length = 0
        self._process = os.getpid()
        self._usages: dict[int, Usage] = {}  # by process
        self._opening_tables = threading.Lock()

    @contextmanager
    def opened(self, file: Path, *, writable: bool = False, size: int = 0) -> Iterator[Any]:
        """LMDB's environment, with room for `size` bytes. `file` must still be this file's path."""
        usage = self._usages.get(process := os.getpid()) or self._usages.setdefault(process, Usage())
        # A map that was inherited with another thread's transaction on it can be read, but never closed.
        stuck = self._process != process and self._usages.get(self._process, Usage()).users > 0
        while True:
            with usage:
                if self._fits(file, writable, size) and (not writable if stuck else self._process == process):
                    yield self._handle
                    return
            if stuck:
                raise OSError(errno.EBUSY, "This process was forked during a long call to it. Start another")
            usage.pause()  # a new map invalidates every live transaction
            try:
                if not self._fits(file, writable, size) or self._process != process:
                    self._open(file, writable, size)
            finally:
                usage.resume()

    def open_tables(self, create: bool = False) -> None:
        """The first step to read the file's pages. Only transactions begun later can use the tables."""
        with self._opening_tables:
            self.tables = self.tables or {
                name: self._handle.open_db(name.encode(), create=create) for name in _TABLES
            }

    def _fits(self, file: Path, writable: bool, size: int) -> bool:
        known = self._length
        status = file.stat()
        if identity(status) != self.identity:
            raise FileNotFoundError(errno.ENOENT, "The data file was replaced", str(file))
        self._length = status.st_size
        if status.st_size < known:  # a copy is being written over it
            self._size = 0
        return self._size >= max(size, status.st_size, 1) and self._writable >= writable

    def _open(self, file: Path, writable: bool, size: int) -> None:
        self.close()
        self._process = os.getpid()
        noted = noted_commit(file)
        size = (2 * max(size, self._length) // _HEADROOM + 1) * _HEADROOM
        handle = _open_lmdb(file, writable, size)
        try:
            # LMDB leaves the last pages unwritten if a commit freed them again. After a commit that is not
            # noted yet, a short file is that commit's doing. Otherwise reading it would crash.
            used, commit = used_bytes(handle), handle.info()["last_txnid"]
            if noted in (None, commit) and (length := file.stat().st_size) < used:
                raise IndexFormatError(
                    f"the index is truncated: its data file has {length:,} of {used:,} bytes. "
                    "Restore a backup, or delete the index and add the documents again"
                )
            self._fits(file, writable, size)  # the path may have changed hands meanwhile
        except BaseException:
            handle.close()
            raise
        self._handle, self._writable, self._size = handle, writable, handle.info()["map_size"]

    def close(self) -> None:
        """No transaction may be live."""
        if self._handle is not None:
            self._handle.close()
        self._handle, self._size, self.tables = None, 0, {}


def _open_lmdb(file: Path, writable: bool, size: int) -> Any:
    deadline = time.monotonic() + _CLOSING_SECONDS
    while True:
        try:
            return lmdb.Environment(
                str(file),
                size,
                subdir=False,
                readonly=not writable,
                lock=False,
                max_dbs=len(_TABLES),
                lib_version=0,
            )
        except lmdb.Error as error:
            # Another thread may be closing the file, having dropped the last `Mapping` of it.
            if "already open" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.005)
