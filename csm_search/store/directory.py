"""The index folder: reading and writing its current data file, and switching to a new one.

`index.json` names the current data file. Compacting or rebuilding writes another file and then replaces
`index.json`. Every call looks for both by path, so nobody goes on using a file or folder that was replaced.
"""

import os
import secrets
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from csm_search.errors import IndexFormatError, InputError, StorageError
from csm_search.store.environment import Environment
from csm_search.store.failures import FAILURES, reporting
from csm_search.store.mapping import commit_file
from csm_search.store.pointer import POINTER, Pointer, pointer_text, pointing_to
from csm_search.store.transaction import Transaction
from csm_search.store.turns import LOCKS, Thread, Turn, make_locks, take_turn, this_thread

Result = TypeVar("Result")

_NEW_POINTER = "index.json.new"  # there from before a data file is begun until it is current
_DATA_FILES = "data-????????.mdb*"


class Directory:
    def __init__(self, path: Path, upgrade: Callable[["Directory"], object]) -> None:
        """`upgrade` is called when a reader meets an outdated index."""
        self.path = path.absolute()  # links stay in it, to be followed anew on each call
        self._upgrade = upgrade
        self._current: tuple[bytes, Environment] | None = None
        self._last: Environment | None = None  # keeps the file open from one turn to the next
        self._turns: dict[Thread, Turn] = {}

    def create(self, initialise: Callable[[Transaction], object]) -> None:
        """Make an empty index, unless one is there. It appears whole or not at all."""
        if not (self.path / POINTER).is_file():
            with self._claiming() as empty:
                if empty:
                    self.replace(lambda new: new.write(initialise))

    @contextmanager
    def _claiming(self, mode: int = 0o777) -> Iterator[bool]:
        """Take the writer's turn in a folder for a new index, and say whether it still has none."""
        with reporting(self.path, "create"):
            if self.path.is_file():
                raise IndexFormatError("this is a file, not an index folder")
            self.path.resolve().mkdir(mode, parents=True, exist_ok=True)
            ours = (POINTER, _NEW_POINTER, *LOCKS, _DATA_FILES, ".*", "lost+found")
            if any(not any(map(file.match, ours)) for file in self.path.iterdir()):
                raise IndexFormatError("the folder holds other files and is not an index. Name a new folder")
        with self.writing():
            empty = not (self.path / POINTER).exists()
            if empty and any(self.path.glob(_DATA_FILES)) and not (self.path / _NEW_POINTER).exists():
                raise IndexFormatError(f"the index has lost its {POINTER}. Restore it, or name a new folder")
            yield empty

    # Finding the data file

    def pointer(self) -> Pointer:
        """What `index.json` says now."""
        with reporting(self.path, "read"):
            return Pointer.read(self.path)

    def _use(self, verb: str, action: Callable[[Environment], Result]) -> Result:
        """Run the action on the current data file."""
        try:
            if self._turns and (turn := self._turns.get(this_thread())):
                return self._in_turn(turn, action)
            while True:
                environment = self._environment()
                try:
                    return action(environment)
                except FileNotFoundError:
                    self._current = None
                    if self._environment().identity == environment.identity:
                        raise
        except FAILURES:
            with reporting(self.path, verb):
                raise

    def _in_turn(self, turn: Turn, action: Callable[[Environment], Result]) -> Result:
        try:
            if turn.environment is None:
                turn.confirm(self.path)
                turn.environment = self._open(self.pointer())
                turn.confirm(self.path)
            return action(turn.environment)
        except FileNotFoundError:
            turn.confirm(self.path)
            raise

    def _environment(self) -> Environment:
        while True:
            text = pointer_text(self.path)
            if (current := self._current) is not None and current[0] == text:
                return current[1]
            if (pointer := Pointer.parse(self.path, text)).outdated:
                self._upgrade(self)
                continue
            try:
                self._current = text, self._open(pointer)
            except (OSError, IndexFormatError):
                if pointer_text(self.path) == text:
                    raise

    def _open(self, pointer: Pointer) -> Environment:
        if not pointer.file.is_file() or pointer.file.stat().st_size == 0:
            raise IndexFormatError(f"the index is damaged: {pointer.file.name} is missing or truncated")
        with suppress(OSError):  # a copy may lack the empty files
            make_locks(self.path)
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
            with reporting(self.path, "read"):
                self._turns[this_thread()].confirm(self.path)
            return result

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer, among threads and processes. Re-entrant."""
        thread = this_thread()
        with ExitStack() as stack:
            if thread not in self._turns:
                with reporting(self.path, "write"):
                    self._turns[thread] = take_turn(self.path, stack)
                stack.callback(self._turns.pop, thread)
            yield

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
        with self.writing(), reporting(self.path, "write"):
            turn = self._turns[this_thread()]
            old = self.pointer().file if (self.path / POINTER).exists() else None
            model = old.stat() if old else model
            turn.confirm(self.path)
            self._keep_only(old)
            file = self.path / f"data-{secrets.token_hex(4)}.mdb"
            pointer = self.path / _NEW_POINTER
            pointer.touch()
            try:
                file.touch(0o600 if model else 0o666)
                with closing(Environment(file, new=True)) as new:
                    yield new
                turn.confirm(self.path)
                pointer.write_text(pointing_to(file))
                if model is not None:
                    _copy_access(model, file)
                    _copy_access(model, commit_file(file))
                if old is not None:
                    _copy_access((self.path / POINTER).stat(), pointer)
                for path in (file, pointer, self.path):
                    _flush(path)
            except BaseException as error:
                file.unlink(missing_ok=True)
                commit_file(file).unlink(missing_ok=True)
                if isinstance(error, FileNotFoundError):
                    turn.confirm(self.path)
                raise
            pointer.replace(self.path / POINTER)
            turn.environment = self._current = self._last = None
            _flush(self.path)
            turn.confirm(self.path)
            self._keep_only(file)

    def _keep_only(self, kept: Path | None) -> None:
        for file in self.path.glob(_DATA_FILES):
            if kept is None or not file.name.startswith(kept.name):
                file.unlink(missing_ok=True)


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
