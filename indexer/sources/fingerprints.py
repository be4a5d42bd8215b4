"""What the index keeps about a file, so that later runs need not open it."""

import os
import time
from typing import NamedTuple

from csm_search.documents import SourceState

_FINE_TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_000_000_000


def fingerprint(status: os.stat_result, settings: str) -> str:
    """The inode's change time shows an edit whose modification time was put back, as `rsync -t` does."""
    tick = _FINE_TICK_NS if status.st_ctime_ns % 1_000_000_000 else _COARSE_TICK_NS
    # A second write within one tick of the file system's clock would leave no trace: read it again next time.
    unsettled = f" {time.time_ns()}" if abs(time.time_ns() - status.st_ctime_ns) < tick else ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {settings}{unsettled}"


def size_of(state: SourceState) -> int | None:
    size = state.fingerprint.partition(" ")[0]
    return int(size) if size else None


class Outcome(NamedTuple):
    """A fingerprint, and what reading the file showed."""

    fingerprint: str
    left_out: str
    until: float | None
    """When the page is to appear or to expire."""

    def __str__(self) -> str:
        return f"{self.fingerprint}|{self.left_out}|{self.until or ''}"

    @classmethod
    def of(cls, state: SourceState | None) -> "Outcome":
        fingerprint, left_out, until, *_ = f"{state.fingerprint if state else ''}||".split("|")
        return cls(fingerprint, left_out, float(until) if until else None)

    def holds_for(self, fingerprint: str) -> bool:
        return self.fingerprint == fingerprint and (self.until is None or time.time() < self.until)
