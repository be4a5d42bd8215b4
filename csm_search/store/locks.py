"""File locks. The system releases them when a process dies, and Ctrl-C interrupts the wait."""

import fcntl
import os
from pathlib import Path

_held: set["FileLock"] = set()


class FileLock:
    """Waits for a lock on an existing file, which need only be readable."""

    def __init__(self, path: Path, *, shared: bool = False) -> None:
        self._descriptor = os.open(path, os.O_RDONLY)
        _held.add(self)
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        except BaseException:
            self.release()
            raise

    def release(self) -> None:
        if self in _held:
            _held.discard(self)
            os.close(self._descriptor)


def _release_inherited() -> None:
    """A forked child would otherwise keep its parent's locks for as long as it lives."""
    for lock in list(_held):
        lock.release()


os.register_at_fork(after_in_child=_release_inherited)
