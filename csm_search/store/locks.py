"""File locks. The system releases them when a process dies, and Ctrl-C interrupts the wait."""

import fcntl
import os
from pathlib import Path

Identity = tuple[int, int]

_open: set["FileLock"] = set()


def identity(status: os.stat_result) -> Identity:
    """What tells a file from another that has taken its name."""
    return status.st_dev, status.st_ino


class FileLock:
    """Opens a file, which need only be readable. `with` waits for its lock, and closes it afterwards."""

    def __init__(self, path: Path, *, shared: bool = False) -> None:
        self._mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        self._process = os.getpid()
        self.descriptor = os.open(path, os.O_RDONLY)
        _open.add(self)

    def __enter__(self) -> None:
        try:
            fcntl.flock(self.descriptor, self._mode)
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        if self in _open:
            # Closing alone would leave the lock with a child that was forked without Python's hooks.
            if self._process == os.getpid():
                fcntl.flock(self.descriptor, fcntl.LOCK_UN)
            _open.discard(self)
            os.close(self.descriptor)


def _close_inherited() -> None:
    """If its parent were killed, a forked child would otherwise keep the parent's locks."""
    for lock in list(_open):
        _open.discard(lock)
        os.close(lock.descriptor)


os.register_at_fork(after_in_child=_close_inherited)
