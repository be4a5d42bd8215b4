"""Wait until there may be something to index."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from watchfiles import watch

from indexer.sources.paths import is_hidden, within

_LOOK_MILLISECONDS = 300


@dataclass
class Watched:
    """What matters besides the files at the paths. Each pass brings it up to date."""

    index: str
    paths: Callable[[], Sequence[str]]
    """Asked again and again, since another command may add one."""
    settings: set[str] = field(default_factory=set)
    """Sites' settings files, which may lie above the paths."""
    due: float | None = None
    """When a page is to appear or to expire."""

    def stamps(self) -> dict[str, tuple[int, int]]:
        """These change when one of the paths, the settings or the index is replaced."""
        stamps = {}
        for path in (self.index, *self.settings, *self.paths()):
            try:
                status = os.stat(path)
            except OSError:
                continue
            stamps[os.path.realpath(path)] = (status.st_ino, 0 if path == self.index else status.st_ctime_ns)
        return stamps


def changes(watched: Watched) -> Iterator[None]:
    """Yield once watching has begun, and then after each burst of changes."""
    while True:
        stamps, home = watched.stamps(), os.path.realpath(watched.index)
        present = [os.path.realpath(path) for path in watched.paths() if os.path.exists(path)]
        if not present:
            yield
            while watched.stamps() == stamps:
                time.sleep(_LOOK_MILLISECONDS / 1000)
            continue

        def matters(_: object, path: str, folders: Sequence[str] = present, home: str = home) -> bool:
            visible = any(within(path, folder) and not is_hidden(path, folder) for folder in folders)
            return visible and not within(path, home)

        try:
            bursts = watch(
                *present,
                watch_filter=matters,
                rust_timeout=_LOOK_MILLISECONDS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            )
            for turn, burst in enumerate(bursts):
                # Site builds and editors replace the watched folder or file, and the watch dies with it.
                if turn and watched.stamps() != stamps:
                    break
                if burst or not turn or (watched.due and time.time() >= watched.due):
                    yield
        except FileNotFoundError:
            continue
