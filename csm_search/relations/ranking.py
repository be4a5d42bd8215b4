"""Walk scored terms from the best down, without sorting or naming more of them than is needed."""

from collections.abc import Iterator

import numpy as np

from csm_search.arrays import Floats, Numbers
from csm_search.store.snapshot import Snapshot


def ranked(
    snapshot: Snapshot, terms: Numbers, scores: Floats, step: int, tags: Numbers | None = None
) -> Iterator[list[tuple[float, str, int]]]:
    """Yield ever longer stretches of the ranking. A stretch never ends inside a tie, and ties break by key.

    An item is a term's score negated, its key, and its tag: by default its place in the arrays.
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
