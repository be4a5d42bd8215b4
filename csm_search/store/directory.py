"""The index folder: which data file is current, and whose turn it is to write.

`index.json` names the current data file. Compacting or rebuilding writes another file and then replaces
`index.json`, and every call reads it first, so nobody goes on using a file that was replaced.
"""

import json
import os
import secrets
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

import lmdb

from csm_search.errors import IndexFormatError, IndexNotFoundError, StorageError
from csm_search.store import FORMAT_VERSION
from csm_search.store.environment import GATES, LOCK_FILE_BYTES, Environment
from csm_search.store.locks import FileLock
from csm_search.store.transaction import Transaction
from csm_search.text import ANALYZER_VERSION

Result = TypeVar("Result")

_POINTER = "index.json"
_NEW_POINTER = "index.json.new"  # there from before a data file is begun until it is current
_WRITER_LOCK = "writer.lock"
_DATA_FILES = "data-????????.mdb*"
_FORK_WAIT_SECONDS = 5
_DAMAGE = (lmdb.InvalidError, lmdb.CorruptedError, lmdb.PageNotFoundError, lmdb.NotFoundError)

# LMDB allows a process to open each file once.
_open: WeakValueDictionary[Path, "Directory"] = WeakValueDictionary()
_opening = threading.Lock()


def open_directory(path: Path) -> "Directory":
    """The process's one `Directory` for this path."""
    path = path.resolve()
    with _opening:
        return _open.get(path) or _open.setdefault(path, Directory(path))


class Pointer(NamedTuple):
    format: int
    analyzer: int
    file: Path

    @property
    def outdated(self) -> bool:
        return self.format < FORMAT_VERSION or self.analyzer < ANALYZER_VERSION


class Directory:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._pointer_path = os.fsencode(path / _POINTER)
        self._reset()

    def _reset(self) -> None:
        self._current: tuple[bytes, Environment] | None = None
        self._switching = threading.Lock()
        self._turn = threading.RLock()
        self._writing = False

    def create(self, initialise: Callable[[Transaction], object]) -> None:
        """Make an empty index, unless one is there. It appears whole or not at all."""
        if (self.path / _POINTER).is_file():
            return
        with self._reporting("create"):
            if self.path.is_file():
                raise IndexFormatError("this is a file, not an index folder")
            self.path.mkdir(parents=True, exist_ok=True)
            ours = (_POINTER, _NEW_POINTER, _WRITER_LOCK, *GATES, _DATA_FILES, ".*", "lost+found")
            if any(not any(map(file.match, ours)) for file in self.path.iterdir()):
                raise IndexFormatError("the folder holds other files and is not an index. Name a new folder")
        with self.writing():
            if not (self.path / _POINTER).exists():
                if any(self.path.glob(_DATA_FILES)) and not (self.path / _NEW_POINTER).exists():
                    raise IndexFormatError(
                        f"the index has lost its {_POINTER}. Restore it, or name a new folder"
                    )
                self.replace(lambda new: new.write(initialise))

    def environment(self) -> Environment:
        """The current data file."""
        pointer = self._read_pointer()
        if (current := self._current) is not None and current[0] == pointer:
            return current[1]
        with self._switching:
            while True:
                pointer = self._read_pointer()
                if self._current is not None and self._current[0] == pointer:
                    return self._current[1]
                try:
                    self._current = pointer, Environment(self._data_file(pointer))
                except (OSError, lmdb.Error, IndexFormatError):
                    if self._read_pointer() == pointer:
                        raise

    def _read_pointer(self) -> bytes:
        try:
            descriptor = os.open(self._pointer_path, os.O_RDONLY)
        except (FileNotFoundError, NotADirectoryError):
            raise IndexNotFoundError("there is no index here. `add` creates one") from None
        try:
            return os.read(descriptor, 1024)
        finally:
            os.close(descriptor)

    def pointer(self) -> Pointer:
        """What `index.json` says now."""
        with self._reporting("read"):
            return self._parse(self._read_pointer())

    def _parse(self, pointer: bytes) -> Pointer:
        try:
            fields = json.loads(pointer)
            found = Pointer(
                int(fields["csm-search"]),
                int(fields.get("analyzer", 0)),
                self.path / Path(fields["data"]).name,
            )
        except (ValueError, KeyError, TypeError):
            raise IndexFormatError(f"{_POINTER} is damaged, or is not from csm-search") from None
        for name, has, known in (
            ("format", found.format, FORMAT_VERSION),
            ("analyzer", found.analyzer, ANALYZER_VERSION),
        ):
            if has > known:
                raise IndexFormatError(
                    f"the index has {name} {has}, and this csm-search reads up to {known}. Upgrade it"
                )
        return found

    def _data_file(self, pointer: bytes) -> Path:
        file = self._parse(pointer).file
        if not file.is_file() or file.stat().st_size == 0:
            raise IndexFormatError(f"the index is damaged: {file.name} is missing or truncated")
        return file

    def read(self, action: Callable[[Transaction], Result]) -> Result:
        """Run the action on the last commit. It must not call back into the index."""
        try:
            return self.environment().read(action)
        except (OSError, lmdb.Error, IndexFormatError, IndexNotFoundError):
            with self._reporting("read"):
                raise

    def size(self) -> int:
        """The bytes of the data file."""
        with self._reporting("read"):
            environment = self.environment()
            return environment.read(lambda _: environment.used())

    def write(self, action: Callable[[Transaction], Result], expected_bytes: int = 0) -> Result:
        """Commit the action durably. It may run more than once."""
        with self.writing(), self._reporting("write"):
            return self.environment().write(action, expected_bytes)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer, among threads and processes. Re-entrant."""
        with self._turn:
            if self._writing:
                yield
                return
            with self._reporting("write"):
                for name in (_WRITER_LOCK, *GATES):
                    if not (self.path / name).exists():
                        (self.path / name).touch()
                lock = FileLock(self.path / _WRITER_LOCK)
            try:
                self._writing = True
                yield
            finally:
                self._writing = False
                lock.release()

    def replace(self, fill: Callable[[Environment], object]) -> None:
        """Switch to a new data file once `fill` has written it."""
        with self._new_file() as file:
            fill(Environment(file, create=True))

    def compact(self) -> None:
        """Switch to a copy without free pages."""
        with self._new_file() as file:
            self.environment().copy(file)

    @contextmanager
    def _new_file(self) -> Iterator[Path]:
        with self.writing(), self._reporting("write"):
            old = self.pointer().file if (self.path / _POINTER).exists() else None
            self._keep_only(old)
            file = self.path / f"data-{secrets.token_hex(4)}.mdb"
            pointer = self.path / _NEW_POINTER
            pointer.touch()
            try:
                # LMDB would map a sparse lock file, and crash at the first write to it on a full disk.
                Path(f"{file}-lock").write_bytes(bytes(LOCK_FILE_BYTES))
                yield file
                fields = {"csm-search": FORMAT_VERSION, "analyzer": ANALYZER_VERSION, "data": file.name}
                pointer.write_text(json.dumps(fields) + "\n")
                if old is not None:
                    _copy_access(old, file)
                    _copy_access(Path(f"{old}-lock"), Path(f"{file}-lock"))
                    _copy_access(self.path / _POINTER, pointer)
                for path in (file, pointer, self.path):
                    _flush(path)
            except BaseException:
                self._keep_only(old)
                raise
            pointer.replace(self.path / _POINTER)
            _flush(self.path)
            self._keep_only(file)

    def _keep_only(self, kept: Path | None) -> None:
        for file in self.path.glob(_DATA_FILES):
            if kept is None or not file.name.startswith(kept.name):
                file.unlink(missing_ok=True)

    @contextmanager
    def _reporting(self, verb: str) -> Iterator[None]:
        """Turn what goes wrong into the library's errors, naming the folder once."""
        try:
            yield
        except (IndexFormatError, IndexNotFoundError) as error:
            if str(error).startswith(str(self.path)):
                raise
            raise type(error)(f"{self.path}: {error}") from None
        except _DAMAGE as error:
            raise IndexFormatError(f"{self.path}: the index is damaged or truncated ({error})") from error
        except (OSError, lmdb.Error) as error:
            # LMDB reports a write that was cut short as an input/output error.
            hint = ". Is the disk full?" if verb != "read" and "output error" in str(error) else ""
            raise StorageError(f"{self.path}: cannot {verb} the index: {error}{hint}") from error


def _copy_access(old: Path, new: Path) -> None:
    """Whoever could use the old file, and nobody else, can use the new one."""
    if old.exists():
        shutil.copymode(old, new)
        owner = old.stat()
        if os.geteuid() == 0:
            os.chown(new, owner.st_uid, owner.st_gid)
        elif owner.st_gid in os.getgroups():
            os.chown(new, -1, owner.st_gid)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


_forking: list[Environment] = []


def _before_fork() -> None:
    """A child cannot open a file again while a transaction of one of its parent's threads holds on to it."""
    _opening.acquire()
    _forking.extend(current[1] for directory in _open.values() if (current := directory._current))
    for environment in _forking:
        environment.usage.pause(_FORK_WAIT_SECONDS)


def _after_fork_in_parent() -> None:
    while _forking:
        _forking.pop().usage.resume()
    _opening.release()


def _after_fork_in_child() -> None:
    while _forking:
        _forking.pop().abandon()
    for directory in _open.values():
        directory._reset()
    _opening.release()


os.register_at_fork(
    before=_before_fork, after_in_parent=_after_fork_in_parent, after_in_child=_after_fork_in_child
)
