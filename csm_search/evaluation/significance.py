"""Whether a difference between two systems could be chance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # it loads scipy.stats, which is slow, on first use


@dataclass(frozen=True, slots=True)
class SignTest:
    wins: int
    losses: int
    ties: int
    p: float
    """One-sided: the chance of this many wins or more, were wins and losses equally likely."""


def sign_test(first: Sequence[float], second: Sequence[float]) -> SignTest:
    """Whether the first figure of each pair tends to be the higher. Ties are left out."""
    wins = sum(a > b for a, b in zip(first, second, strict=True))
    losses = sum(a < b for a, b in zip(first, second, strict=True))
    return SignTest(
        wins, losses, len(first) - wins - losses, float(scipy.stats.binom.sf(wins - 1, wins + losses, 0.5))
    )


def paired_t_test(first: Sequence[float], second: Sequence[float]) -> float:
    """The two-sided p. It is 1 for a single pair, or where nothing differs."""
    differences = np.subtract(first, second)
    if len(differences) < 2 or not differences.any():
        return 1.0
    return float(scipy.stats.ttest_rel(first, second).pvalue) if np.ptp(differences) else 0.0


def holm(p_values: Sequence[float]) -> list[float]:
    """The p values corrected for being several, by Holm's step-down method."""
    corrected, highest = list(p_values), 0.0
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        corrected[place] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[place]))
    return corrected
