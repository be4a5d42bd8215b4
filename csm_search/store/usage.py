"""Count live transactions, so that a file can be opened again, or the process fork, between them."""

import os
import threading

_COMMIT_WAIT_SECONDS = 60
_READ_WAIT_SECONDS = 5


class Usage:
    """`with usage:` around each transaction. `pause` and `resume` around what needs none to be live."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self.users = 0
        self._paused = False

    def __enter__(self) -> None:
        with self._lock:
            while self._paused:
                self._changed.wait()
            self.users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self.users -= 1
            if self._paused:
                self._changed.notify_all()

    def pause(self, timeout: float | None = None) -> None:
        with self._lock:
            self._changed.wait_for(lambda: not self._paused)
            self._paused = True
            try:
                self._changed.wait_for(lambda: not self.users, timeout)
            except BaseException:
                self._paused = False
                self._changed.notify_all()
                raise

    def resume(self) -> None:
        with self._lock:
            self._paused = False
            self._changed.notify_all()


# A child could never end the transactions of its parent's threads, so a fork waits until there are none.
# It waits for commits first, so that reads go on meanwhile.
COMMITS, READS = Usage(), Usage()


def _before_fork() -> None:
    COMMITS.pause(_COMMIT_WAIT_SECONDS)
    READS.pause(_READ_WAIT_SECONDS)


def _after_fork_in_parent() -> None:
    READS.resume()
    COMMITS.resume()


def _after_fork_in_child() -> None:
    READS.reset()
    COMMITS.reset()


os.register_at_fork(
    before=_before_fork, after_in_parent=_after_fork_in_parent, after_in_child=_after_fork_in_child
)
