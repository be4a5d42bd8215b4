"""Map a function over a stream on all cores, in order and in bounded memory."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from csm_search.errors import CsmError

Job = TypeVar("Job")
Result = TypeVar("Result")

_AHEAD_PER_CORE = 4  # jobs that keep the workers busy while the caller commits
_AHEAD_ON_EXECUTOR = 64


def ordered_map(
    function: Callable[[Job], Result], jobs: Iterable[Job], executor: Executor | None = None
) -> Generator[Result, None, None]:
    """Yield `function(job)` for each job. Without an executor, a lone job runs in this process."""
    if executor is not None:
        yield from _pipeline(executor, function, jobs, _AHEAD_ON_EXECUTOR)
        return
    rest = iter(jobs)
    first = list(islice(rest, 2))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # A daemonic process, such as a task queue's worker, may not have children.
    if len(first) < 2 or cores == 1 or multiprocessing.current_process().daemon:
        yield from map(function, chain(first, rest))
        return
    # Forked workers start at once, and do not run the caller's main module again.
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(cores, context, _follow_parent, (os.getpid(),)) as pool:
        with _interrupt_deferred():
            pool.submit(int)  # the first job forks every worker
        yield from _pipeline(pool, function, chain(first, rest), _AHEAD_PER_CORE * cores)


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
    """A pool that Ctrl-C stops while it starts never tells its workers to end, and Python waits for them."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    caught: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: caught.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if caught:
        signal.raise_signal(signal.SIGINT)


def _pipeline(
    executor: Executor, function: Callable[[Job], Result], jobs: Iterable[Job], ahead: int
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            pending.append(executor.submit(function, job))
            while pending and (len(pending) >= ahead or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        raise CsmError("a worker process died. Finished commits are kept: run the job again") from error
    finally:
        for future in pending:
            future.cancel()


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and exit if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    gc.freeze()  # or collections would touch, and so copy, every object that the parent had
    gc.set_threshold(100_000)  # analysis makes many objects, and no cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
