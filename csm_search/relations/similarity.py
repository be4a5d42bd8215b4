"""CSM between two given terms."""

import math

import numpy as np

from csm_search.relations.csm import Weighting, Weights, csm, weights_for
from csm_search.relations.query import Pattern, meet, pattern, topic_keys
from csm_search.store.snapshot import Snapshot


def similarity(snapshot: Snapshot, first: str, second: str, weighted: Weighting = True) -> float:
    one, other = (pattern(snapshot, topic_keys(snapshot, text)) for text in (first, second))
    return compare(snapshot, one, other, weights_for(snapshot, weighted))[0]


def compare(
    snapshot: Snapshot, first: Pattern, second: Pattern, weights: Weights
) -> tuple[float, float, int]:
    """S(first, second), S(second, first), and the documents that they share."""
    shared, mine, theirs = meet(first, second)
    product = math.fsum((weights.of(mine) * weights.of(theirs)).tolist())
    (f_sum, f_squares), (t_sum, t_squares) = moments(first, weights), moments(second, weights)
    documents = snapshot.totals.documents
    forward, backward = (
        csm(documents, product, f_sum, t_sum, t_squares),
        csm(documents, product, t_sum, f_sum, f_squares),
    )
    return float(forward) + 0.0, float(backward) + 0.0, len(shared)


def moments(vector: Pattern, weights: Weights) -> tuple[float, float]:
    """The sum of a pattern's entries, and of their squares."""
    _, once, twice, more = np.bincount(np.minimum(vector.frequencies, 3), minlength=4).tolist()
    return weights.sums(once, twice, more)
