"""The Complementary Similarity Measure with TF weights (Yamamoto, Utiyama and Isahara)."""

from typing import Any, NamedTuple

import numpy as np

from csm_search.arrays import Floats, Numbers
from csm_search.errors import InputError
from csm_search.limits import check_share
from csm_search.store.counts import Counts
from csm_search.store.snapshot import Snapshot

Weighting = bool | tuple[float, float]
"""True for the corpus's own weights, False for the binary measure, or fixed weights such as (0.84, 0.95)."""


class Weights(NamedTuple):
    """A vector's entry for a document that holds the term once, and twice. More often gives 1."""

    once: float
    twice: float

    def of(self, frequencies: Numbers) -> Floats:
        return np.array([0.0, self.once, self.twice, 1.0]).take(frequencies, mode="clip")

    def moments(self, counts: Counts) -> tuple[Floats, Floats]:
        """The sum of each term's entries, and of their squares."""
        return self.sums(counts.once, counts.twice, counts.more)

    def sums(self, once: Any, twice: Any, more: Any) -> tuple[Any, Any]:
        """`moments` from the documents with the term once, twice and more often: numbers or arrays."""
        return (
            once * self.once + twice * self.twice + more,
            once * self.once**2 + twice * self.twice**2 + more,
        )


def weights_for(snapshot: Snapshot, weighted: Weighting) -> Weights:
    if isinstance(weighted, bool):
        return Weights(*snapshot.weights) if weighted else Weights(1.0, 1.0)
    if not isinstance(weighted, tuple | list) or len(weighted) != 2:
        raise InputError(f"weighted is True, False, or two numbers from 0 to 1, not {weighted!r}")
    for weight in weighted:
        check_share("a weight", weight)
    return Weights(*weighted)


def csm(documents: int, overlap: Any, f_sum: Any, t_sum: Any, t_squares: Any) -> Floats:
    """S(f, t) = (n·a − F·T) / sqrt(n·T2 − T²), for numbers or arrays: how far f's pattern includes t's.

    It is 0 where t is the same in every document.
    """
    scale = documents * t_squares
    spread = scale - t_sum * t_sum
    # Rounding leaves a constant vector a spread near zero, not zero.
    spread = np.where(spread > 1e-12 * scale, spread, np.inf)
    return np.asarray((documents * overlap - f_sum * t_sum) / np.sqrt(spread))


def correlation(size: int, overlap: Any, f_sum: Any, f_squares: Any, t_sum: Any, t_squares: Any) -> Floats:
    """S(f, t) divided by f's own spread, which makes it symmetric: from -1 to 1."""
    spread = size * f_squares - f_sum * f_sum
    return np.asarray(
        csm(size, overlap, f_sum, t_sum, t_squares) / np.sqrt(np.where(spread > 0, spread, np.inf))
    )
