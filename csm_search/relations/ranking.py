"""Rank terms lazily, in batches, since looking up the keys of all of them would cost too much."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from csm_search.arrays import Floats, Numbers
from csm_search.store.snapshot import Snapshot

Batch = list[tuple[float, str, int]]
"""Consecutive terms of a ranking, as (negated score, key, index), so that plain sorting orders them."""


def ranked(
    snapshot: Snapshot, terms: Numbers, scores: Floats, step: int, indices: Numbers | None = None
) -> Iterator[Batch]:
    """Yield the ranking in ever longer batches. Ties break by key, and never span two batches.

    Each term comes with its item of `indices`, by default its index in `terms`.
    """
    ceiling = np.inf
    done = 0
    while done < len(scores):
        depth = 2 * done + step
        floor = np.partition(scores, -depth)[-depth] if depth < len(scores) else -np.inf
        places = ((scores >= floor) & (scores < ceiling) if done else scores >= floor).nonzero()[0]
        keys = snapshot.keys(terms.take(places))
        own = places if indices is None else indices.take(places)
        yield sorted(zip((-scores.take(places)).tolist(), keys, own.tolist(), strict=True))
        ceiling, done = floor, done + len(places)


def discounted(
    batches: Iterable[Batch], factor: Callable[[str], float], least: float
) -> Iterator[tuple[Batch, int]]:
    """Rerank with each score, none negative, times a `factor` of its key that is at most 1.

    Each batch comes with the number of its leading terms whose rank is settled. A later term may yet
    overtake the others, so they come again in the next batch. Terms that score under `least` may be left
    out.
    """
    pending: Batch = []
    for batch in batches:
        floor = -batch[-1][0]  # no later term scores more
        pending = sorted(pending + [(negated * factor(key), key, index) for negated, key, index in batch])
        settled = sum(-negated >= floor for negated, _, _ in pending)
        yield pending, settled
        if floor < least:
            return
        pending = pending[settled:]
    yield pending, len(pending)
