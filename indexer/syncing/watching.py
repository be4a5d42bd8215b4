"""Wait until there may be something to index."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from watchfiles import watch

from csm_search import CsmError, Index
from indexer.sources.paths import is_hidden, within
from indexer.sources.roots import Roots

_LOOK_MILLISECONDS = 300


class Watcher:
    """Watches the named paths, or else all of the index's. Each pass should set `settings` and `due`."""

    def __init__(self, index: Index, named: list[str]) -> None:
        self._index, self._named = index, named
        self.settings: set[str] = set()
        """Sites' settings files, which may lie above the paths."""
        self.due: float | None = None
        """When a page is to appear or to expire."""

    def changes(self) -> Iterator[None]:
        """Yield once watching has begun, and then after each burst of changes."""
        while True:
            stamps = self._stamps()
            with suppress(FileNotFoundError):
                for turn, changed in enumerate(self._looks()):
                    # Site builds and editors replace the watched folder or file, and the watch dies with it.
                    if turn and self._stamps() != stamps:
                        break
                    if changed or not turn or (self.due and time.time() >= self.due):
                        yield

    def _looks(self) -> Iterator[object]:
        """A few times a second, the files that have changed, if any."""
        home = os.path.realpath(self._index.path)
        present = [os.path.realpath(path) for path in self._paths() if os.path.exists(path)]

        def matters(_: object, path: str) -> bool:
            visible = any(within(path, folder) and not is_hidden(path, folder) for folder in present)
            return visible and not within(path, home)

        while not present:
            yield ()
            time.sleep(_LOOK_MILLISECONDS / 1000)
        yield from watch(
            *present,
            watch_filter=matters,
            rust_timeout=_LOOK_MILLISECONDS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )

    def _paths(self) -> list[str]:
        # Another command may add a path. While the index is being replaced, there is a moment without one.
        with suppress(CsmError):
            return self._named or [root.path for root in Roots(self._index) if not root.old_path]
        return []

    def _stamps(self) -> dict[str, tuple[int, int]]:
        """These change when one of the paths, the settings or the index is replaced."""
        stamps, home = {}, str(self._index.path)
        for path in (home, *self.settings, *self._paths()):
            with suppress(OSError):
                status = os.stat(path)
                stamps[os.path.realpath(path)] = (status.st_ino, 0 if path == home else status.st_ctime_ns)
        return stamps
