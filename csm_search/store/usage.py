"""Count live transactions, so that the map can change, or the process fork, between them."""

import threading


class Usage:
    """`with usage:` around each transaction. `pause` and `resume` around what needs none to be live."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._changed = threading.Condition(self._lock)
        self._users = 0
        self._paused = False

    def __enter__(self) -> None:
        with self._lock:
            while self._paused:
                self._changed.wait()
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._paused:
                self._changed.notify_all()

    def pause(self, timeout: float | None = None) -> None:
        with self._lock:
            self._changed.wait_for(lambda: not self._paused)
            self._paused = True
            try:
                self._changed.wait_for(lambda: not self._users, timeout)
            except BaseException:
                self._paused = False
                self._changed.notify_all()
                raise

    def resume(self) -> None:
        with self._lock:
            self._paused = False
            self._changed.notify_all()
