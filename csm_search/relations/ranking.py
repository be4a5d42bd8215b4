"""Walk scored terms from the best down, without sorting or naming more of them than is needed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from csm_search.relations.csm import Floats
from csm_search.store.codecs import Numbers
from csm_search.store.snapshot import Snapshot


class Ranked(NamedTuple):
    loss: float
    """The score negated, so that tuples sort best first and ties break by key."""
    key: str
    place: int
    """In the arrays that were ranked."""


def ranked(snapshot: Snapshot, terms: Numbers, scores: Floats, step: int) -> Iterator[list[Ranked]]:
    """Yield ever longer stretches of the ranking. A stretch never ends inside a tie."""
    ceiling = np.inf
    depth = done = 0
    while done < len(scores):
        depth = max(depth, done) * 2 + step
        floor = np.partition(scores, -depth)[-depth] if depth < len(scores) else -np.inf
        places = ((scores >= floor) & (scores < ceiling) if done else scores >= floor).nonzero()[0]
        keys = snapshot.keys(terms.take(places))
        yield sorted(
            map(Ranked._make, zip((-scores.take(places)).tolist(), keys, places.tolist(), strict=True))
        )
        ceiling, done = floor, done + len(places)
