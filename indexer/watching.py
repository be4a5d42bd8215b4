"""Wait for files to change."""

import os
import time
from collections.abc import Iterator, Sequence

from watchfiles import watch

from indexer.roots import is_hidden, within

_LOOK_MILLISECONDS = 300


def changes(paths: Sequence[str], index_location: str) -> Iterator[None]:
    """Yield once watching has begun, and then after each burst of changes."""
    while True:
        stamps = _stamps(paths)
        present = list(stamps)
        if not present:
            yield
            while not _stamps(paths):
                time.sleep(_LOOK_MILLISECONDS / 1000)
            continue

        def matters(_: object, path: str, folders: Sequence[str] = present) -> bool:
            visible = any(within(path, folder) and not is_hidden(path, folder) for folder in folders)
            return visible and not within(path, index_location)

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
                if turn and _stamps(paths) != stamps:
                    break
                if burst or not turn:
                    yield
        except FileNotFoundError:
            continue


def _stamps(paths: Sequence[str]) -> dict[str, tuple[int, int]]:
    stamps = {}
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            continue
        stamps[os.path.realpath(path)] = (status.st_ino, status.st_ctime_ns)
    return stamps
