"""A progress bar on stderr, for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Give a function to call with (done, total); a total of 0 is unknown. Only a terminal gets the bar."""
    due = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else float("inf")
    bar: Progress | None = None

    def report(done: int, total: int) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        if bar is None:
            bar = stack.enter_context(_bar(label))
        bar.update(bar.task_ids[0], completed=done, total=total or None, refresh=True)
        due = time.monotonic() + _REDRAW_SECONDS

    with ExitStack() as stack:
        yield report


def _bar(label: str) -> "Progress":
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # No refresh thread: workers are forked while the bar shows, and would inherit its locks held.
    bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)
    bar.add_task(escape(label), total=None)
    return bar
