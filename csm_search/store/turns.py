"""Whose turn it is to write to an index folder, among threads and processes."""

import os
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from csm_search.errors import IndexNotFoundError, StorageError
from csm_search.store.environment import GATES, Environment
from csm_search.store.locks import FileLock, Identity, identity
from csm_search.store.pointer import Pointer
from csm_search.store.usage import READS

Thread = tuple[int, int]

_WRITER_LOCK = "writer.lock"
LOCKS = (_WRITER_LOCK, *GATES)


@dataclass
class Turn:
    """It stays with one folder and data file, and fails if they are replaced."""

    lock: Identity
    environment: Environment | None = None

    def holds(self, folder: Path) -> bool:
        """Whether the path still leads to the turn's folder and data file."""
        try:
            return identity((folder / _WRITER_LOCK).stat()) == self.lock and (
                self.environment is None
                or identity(Pointer.read(folder).file.stat()) == self.environment.identity
            )
        except (FileNotFoundError, IndexNotFoundError):
            return False

    def confirm(self, folder: Path) -> None:
        if not self.holds(folder):
            raise StorageError(f"{folder}: the index was replaced during this write. Run it again")


# Kept for the process, so that a thread which writes to one folder by two paths does not wait for itself.
_turns: dict[tuple[Thread, Identity], Turn] = {}


def this_thread() -> Thread:
    """With the process's id, since a forked child does not have its parent's turn."""
    return os.getpid(), threading.get_ident()


def take_turn(folder: Path, stack: ExitStack) -> Turn:
    """Wait for the turn, which ends when the stack closes."""
    path, thread = folder / _WRITER_LOCK, this_thread()
    while True:
        make_locks(folder)
        if turn := _turns.get((thread, identity(path.stat()))):
            return turn
        with READS:  # no fork between opening the file and noting that a child must close it
            lock = FileLock(path)
        stack.enter_context(lock)
        turn = Turn(identity(os.fstat(lock.descriptor)))
        if turn.holds(folder):
            _turns[thread, turn.lock] = turn
            stack.callback(_turns.pop, (thread, turn.lock))
            return turn
        stack.close()  # the folder was replaced during the wait


def make_locks(folder: Path) -> None:
    for name in LOCKS:
        if not (folder / name).exists():
            (folder / name).touch()
