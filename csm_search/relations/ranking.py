"""Walk scored terms from the best down, without sorting or naming more of them than is needed."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from csm_search.arrays import Floats, Numbers
from csm_search.store.snapshot import Snapshot

Stretch = list[tuple[float, str, int]]
"""Some terms in order. An item is a term's score negated, its key, and its tag."""


def ranked(
    snapshot: Snapshot, terms: Numbers, scores: Floats, step: int, tags: Numbers | None = None
) -> Iterator[Stretch]:
    """Yield ever longer stretches of the ranking. A stretch never ends inside a tie, and ties break by key.

    A term's tag is by default its place in the arrays.
    """
    ceiling = np.inf
    done = 0
    while done < len(scores):
        depth = 2 * done + step
        floor = np.partition(scores, -depth)[-depth] if depth < len(scores) else -np.inf
        places = ((scores >= floor) & (scores < ceiling) if done else scores >= floor).nonzero()[0]
        keys = snapshot.keys(terms.take(places))
        tagged = places if tags is None else tags.take(places)
        yield sorted(zip((-scores.take(places)).tolist(), keys, tagged.tolist(), strict=True))
        ceiling, done = floor, done + len(places)


def discounted(
    stretches: Iterable[Stretch], factor: Callable[[str], float], least: float
) -> Iterator[tuple[Stretch, int]]:
    """The ranking with each score, none negative, times a factor of at most 1. It may end below `least`.

    With each stretch comes how many of its terms have their final places. The others come again.
    """
    waiting: Stretch = []
    for stretch in stretches:
        floor = -stretch[-1][0]  # no later term scores more
        waiting = sorted(waiting + [(negated * factor(key), key, tag) for negated, key, tag in stretch])
        placed = sum(-negated >= floor for negated, _, _ in waiting)
        yield waiting, placed
        if floor < least:
            return
        waiting = waiting[placed:]
    yield waiting, len(waiting)
