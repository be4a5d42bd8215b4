"""The index folder: which data file is current, and whose turn it is to write.

`index.json` names the current data file. Compacting or rebuilding writes another file and then replaces
`index.json`. Every call looks for both by path, so nobody goes on using a file or folder that was replaced.
"""

import json
import os
import secrets
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

import lmdb

from csm_search.errors import IndexFormatError, IndexNotFoundError, InputError, StorageError
from csm_search.store import FORMAT_VERSION
from csm_search.store.environment import GATES, Environment
from csm_search.store.locks import FileLock, Identity, identity
from csm_search.store.mapping import commit_file
from csm_search.store.transaction import Transaction
from csm_search.store.usage import READS
from csm_search.text import ANALYZER_VERSION

Result = TypeVar("Result")
Thread = tuple[int, int]

_POINTER = "index.json"
_NEW_POINTER = "index.json.new"  # there from before a data file is begun until it is current
_WRITER_LOCK = "writer.lock"
_DATA_FILES = "data-????????.mdb*"
_DAMAGE = (
    lmdb.InvalidError,
    lmdb.CorruptedError,
    lmdb.PageNotFoundError,
    lmdb.NotFoundError,
    lmdb.VersionMismatchError,
    lmdb.IncompatibleError,
    lmdb.BadTxnError,
    lmdb.CursorFullError,
)


class Pointer(NamedTuple):
    format: int
    analyzer: int
    file: Path

    @property
    def outdated(self) -> bool:
        return self.format < FORMAT_VERSION or self.analyzer < ANALYZER_VERSION


@dataclass
class _Turn:
    """A writer's turn. It stays with one folder and data file, and fails if they are replaced."""

    lock: Identity
    environment: Environment | None = None


# Kept for the process, so that a thread which writes to one folder by two paths does not wait for itself.
_turns: dict[tuple[Thread, Identity], _Turn] = {}


def _this_thread() -> Thread:
    """With the process's id, since a forked child does not have its parent's turn."""
    return os.getpid(), threading.get_ident()


class Directory:
    def __init__(self, path: Path, upgrade: Callable[["Directory"], object]) -> None:
        """`upgrade` is called when a reader meets an outdated index."""
        self.path = path.absolute()  # links stay in it, to be followed anew on each call
        self._upgrade = upgrade
        self._pointer_path = os.fsencode(self.path / _POINTER)
        self._current: tuple[bytes, Environment] | None = None
        self._last: Environment | None = None  # keeps the file open from one turn to the next
        self._turns: dict[Thread, _Turn] = {}

    def create(self, initialise: Callable[[Transaction], object]) -> None:
        """Make an empty index, unless one is there. It appears whole or not at all."""
        if not (self.path / _POINTER).is_file():
            with self._claiming() as empty:
                if empty:
                    self.replace(lambda new: new.write(initialise))

    @contextmanager
    def _claiming(self, mode: int = 0o777) -> Iterator[bool]:
        """Take the writer's turn in a folder for a new index, and say whether it still has none."""
        with self._reporting("create"):
            if self.path.is_file():
                raise IndexFormatError("this is a file, not an index folder")
            self.path.resolve().mkdir(mode, parents=True, exist_ok=True)
            ours = (_POINTER, _NEW_POINTER, _WRITER_LOCK, *GATES, _DATA_FILES, ".*", "lost+found")
            if any(not any(map(file.match, ours)) for file in self.path.iterdir()):
                raise IndexFormatError("the folder holds other files and is not an index. Name a new folder")
        with self.writing():
            empty = not (self.path / _POINTER).exists()
            if empty and any(self.path.glob(_DATA_FILES)) and not (self.path / _NEW_POINTER).exists():
                raise IndexFormatError(f"the index has lost its {_POINTER}. Restore it, or name a new folder")
            yield empty

    # Finding the data file

    def pointer(self) -> Pointer:
        """What `index.json` says now."""
        with self._reporting("read"):
            return self._parse(self._read_pointer())

    def _read_pointer(self) -> bytes:
        try:
            descriptor = os.open(self._pointer_path, os.O_RDONLY)
        except (FileNotFoundError, NotADirectoryError):
            raise IndexNotFoundError("there is no index here. `add` creates one") from None
        try:
            return os.read(descriptor, 1024)
        finally:
            os.close(descriptor)

    def _parse(self, pointer: bytes) -> Pointer:
        try:
            fields = json.loads(pointer)
            found = Pointer(
                int(fields["csm-search"]),
                int(fields.get("analyzer", 0)),
                self.path / Path(fields["data"]).name,
            )
            if found.format < 1:
                raise ValueError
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

    def _use(self, verb: str, action: Callable[[Environment], Result]) -> Result:
        """Run the action on the current data file."""
        try:
            if self._turns and (turn := self._turns.get(_this_thread())):
                return self._in_turn(turn, action)
            while True:
                environment = self._environment()
                try:
                    return action(environment)
                except FileNotFoundError:
                    self._current = None
                    if self._environment().identity == environment.identity:
                        raise
        except (OSError, lmdb.Error, IndexFormatError, IndexNotFoundError):
            with self._reporting(verb):
                raise

    def _in_turn(self, turn: _Turn, action: Callable[[Environment], Result]) -> Result:
        try:
            if turn.environment is None:
                self._confirm(turn)
                turn.environment = self._open(self.pointer())
                self._confirm(turn)
            return action(turn.environment)
        except FileNotFoundError:
            self._confirm(turn)
            raise

    def _environment(self) -> Environment:
        while True:
            text = self._read_pointer()
            if (current := self._current) is not None and current[0] == text:
                return current[1]
            if (pointer := self._parse(text)).outdated:
                self._upgrade(self)
                continue
            try:
                self._current = text, self._open(pointer)
            except (OSError, IndexFormatError):
                if self._read_pointer() == text:
                    raise

    def _open(self, pointer: Pointer) -> Environment:
        if not pointer.file.is_file() or pointer.file.stat().st_size == 0:
            raise IndexFormatError(f"the index is damaged: {pointer.file.name} is missing or truncated")
        with suppress(OSError):  # a copy may lack the empty files
            self._make_locks()
        self._last = Environment(pointer.file)
        return self._last

    # Reading

    def read(self, action: Callable[[Transaction], Result]) -> Result:
        """Run the action on the last commit. It must not call back into the index."""
        return self._use("read", lambda environment: environment.read(action))

    def size(self) -> int:
        """The bytes of the data file. It refuses a truncated or foreign file, and reads no table."""
        return self._use("read", Environment.size)

    def damage(self) -> list[str]:
        """How the data file differs from what was written. If it does not, reading it is safe."""
        return self._use("read", Environment.damage)

    def backup(self, path: Path) -> None:
        """Make a new index folder from the last commit. Whoever may not read this one may not read that."""
        copy = Directory(path, self._upgrade)
        model = self._use("read", lambda environment: environment.file.stat())
        with copy._claiming(self.path.stat().st_mode | 0o700) as empty:
            if not empty:
                raise InputError(f"{path}: an index is there already. Name a new folder")
            with copy._new_file(model) as new:
                self._use("copy", lambda environment: environment.copy_pages(new.file))
                new.write(lambda _: None)  # seals the copy, whose commits are numbered afresh
                if new.damage():
                    raise StorageError(
                        f"{self.path}: the index is damaged, so no backup is made. Run `check`"
                    )

    # Writing

    def write(self, action: Callable[[Transaction], Result], expected_bytes: int = 0) -> Result:
        """Commit the action durably. It may run more than once."""
        with self.writing():
            result = self._use("write", lambda environment: environment.write(action, expected_bytes))
            self._confirm(self._turns[_this_thread()])
            return result

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer, among threads and processes. Re-entrant."""
        thread = _this_thread()
        with ExitStack() as stack:
            if thread not in self._turns:
                with self._reporting("write"):
                    self._turns[thread] = self._take_turn(thread, stack)
                stack.callback(self._turns.pop, thread)
            yield

    def _take_turn(self, thread: Thread, stack: ExitStack) -> _Turn:
        path = self.path / _WRITER_LOCK
        while True:
            self._make_locks()
            if turn := _turns.get((thread, identity(path.stat()))):
                return turn
            with READS:  # a fork must find the descriptor listed
                lock = FileLock(path)
            stack.enter_context(lock)
            turn = _Turn(identity(os.fstat(lock.descriptor)))
            if self._holds(turn):
                _turns[thread, turn.lock] = turn
                stack.callback(_turns.pop, (thread, turn.lock))
                return turn
            stack.close()  # the folder was replaced during the wait

    def _make_locks(self) -> None:
        for name in (_WRITER_LOCK, *GATES):
            if not (self.path / name).exists():
                (self.path / name).touch()

    def _holds(self, turn: _Turn) -> bool:
        """Whether the path still leads to the turn's folder and data file."""
        try:
            return identity((self.path / _WRITER_LOCK).stat()) == turn.lock and (
                turn.environment is None or identity(self.pointer().file.stat()) == turn.environment.identity
            )
        except (FileNotFoundError, IndexNotFoundError):
            return False

    def _confirm(self, turn: _Turn) -> None:
        if not self._holds(turn):
            raise StorageError(f"{self.path}: the index was replaced during this write. Run it again")

    def replace(self, fill: Callable[[Environment], object]) -> None:
        """Switch to a new data file once `fill` has written it."""
        with self._new_file() as new:
            fill(new)

    def compact(self) -> None:
        """Switch to a copy that holds nothing of what was removed."""
        self.replace(lambda new: self._use("write", lambda environment: environment.copy_entries(new)))

    @contextmanager
    def _new_file(self, model: os.stat_result | None = None) -> Iterator[Environment]:
        """It gets the permissions of the file that it replaces, or else the model's."""
        with self.writing(), self._reporting("write"):
            turn = self._turns[_this_thread()]
            old = self.pointer().file if (self.path / _POINTER).exists() else None
            model = old.stat() if old else model
            self._confirm(turn)
            self._keep_only(old)
            file = self.path / f"data-{secrets.token_hex(4)}.mdb"
            pointer = self.path / _NEW_POINTER
            pointer.touch()
            try:
                file.touch(0o600 if model else 0o666)
                with closing(Environment(file, new=True)) as new:
                    yield new
                self._confirm(turn)
                fields = {"csm-search": FORMAT_VERSION, "analyzer": ANALYZER_VERSION, "data": file.name}
                pointer.write_text(json.dumps(fields) + "\n")
                if model is not None:
                    _copy_access(model, file)
                    _copy_access(model, commit_file(file))
                if old is not None:
                    _copy_access((self.path / _POINTER).stat(), pointer)
                for path in (file, pointer, self.path):
                    _flush(path)
            except BaseException as error:
                file.unlink(missing_ok=True)
                commit_file(file).unlink(missing_ok=True)
                if isinstance(error, FileNotFoundError):
                    self._confirm(turn)
                raise
            pointer.replace(self.path / _POINTER)
            turn.environment = self._current = self._last = None
            _flush(self.path)
            self._confirm(turn)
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


def _copy_access(old: os.stat_result, new: Path) -> None:
    """Whoever could use the old file, and nobody else, can use the new one."""
    if os.geteuid() == 0:
        os.chown(new, old.st_uid, old.st_gid)
    elif old.st_gid in os.getgroups():
        os.chown(new, -1, old.st_gid)
    new.chmod(stat.S_IMODE(old.st_mode))


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
