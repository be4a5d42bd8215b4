"""CSM between two given terms."""

import math

import numpy as np

from csm_search.relations.csm import Weighting, Weights, csm, weights_for
from csm_search.relations.query import Pattern, meet, pattern, read
from csm_search.store.snapshot import Snapshot


def similarity(snapshot: Snapshot, first: str, second: str, weighted: Weighting = True) -> float:
    one, other = read(snapshot, first), read(snapshot, second, as_term=True)
    patterns = pattern(snapshot, one.keys), pattern(snapshot, other.keys)
    return compare(snapshot, *patterns, weights_for(snapshot, weighted))[0]


def compare(
    snapshot: Snapshot, first: Pattern, second: Pattern, weights: Weights
) -> tuple[float, float, int]:
    """S(first, second), S(second, first), and the documents that they share."""
    shared, mine, theirs = meet(first, second)
    product = math.fsum((weights.of(mine) * weights.of(theirs)).tolist())
    (f_sum, f_squares), (t_sum, t_squares) = moments(first, weights), moments(second, weights)
    documents = snapshot.sizes.documents
    forward, backward = (
        csm(documents, product, f_sum, t_sum, t_squares),
        csm(documents, product, t_sum, f_sum, f_squares),
    )
    return float(forward) + 0.0, float(backward) + 0.0, len(shared)


def moments(vector: Pattern, weights: Weights) -> tuple[float, float]:
    """The sum of a pattern's entries, and of their squares."""
    _, once, twice, more = np.bincount(vector.frequencies, minlength=4).tolist()
    return weights.sums(once, twice, more)
