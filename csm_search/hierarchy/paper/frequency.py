"""The second paper's frequency model: H(i | j) = Σ αₙ (Aⁿ[i, j] − Aⁿ[j, i]), against a threshold d."""

import numpy as np

from csm_search.arrays import Floats
from csm_search.hierarchy.paper.matrix import Expanded
from csm_search.hierarchy.verdicts import Coefficients, Signs, Verdicts

_RIDGE = 1e-12
_BASES = np.arange(1, 21) / 10


def differences(data: Expanded, depth: int) -> Floats:
    return data.powers[:, 0, :depth] - data.powers[:, 1, :depth]


def fit_discriminant(data: Expanded, signs: Signs, depth: int) -> Coefficients:
    """α is Fisher's linear discriminant of hierarchical against unrelated pairs."""
    x = differences(data, depth)
    # Each pair is turned to have its broader term first, or the two signs would cancel. An unrelated pair is
    # turned the way that it leans.
    oriented = x * np.where(signs != 0, signs, np.sign(x.sum(axis=1)))[:, None]
    groups = oriented[signs != 0], oriented[signs == 0]
    deviations = np.concatenate([group - group.mean(axis=0) for group in groups])
    gap = groups[0].mean(axis=0) - groups[1].mean(axis=0)
    # A trace of ridge, for features that do not vary within the groups.
    scatter = deviations.T @ deviations + _RIDGE * np.eye(depth)
    alpha = np.linalg.solve(scatter, gap)
    alpha /= np.abs(alpha).sum() or 1
    return {"alpha": alpha.tolist(), "threshold": best_threshold(x @ alpha, signs)[0]}


def fit_exponential(data: Expanded, signs: Signs, depth: int) -> Coefficients:
    """The baseline, αₙ = aⁿ, with the a that gets the most training pairs right."""
    x = differences(data, depth)
    alphas = _BASES[:, None] ** np.arange(1, depth + 1)
    cuts = [best_threshold(x @ alpha, signs) for alpha in alphas]
    best = int(np.argmax([right for _, right in cuts]))
    return {"alpha": alphas[best].tolist(), "threshold": cuts[best][0]}


def best_threshold(h: Floats, signs: Signs) -> tuple[float, int]:
    """The d that gets the most pairs right, halfway between two of their |H|, and how many that is."""
    order = np.argsort(np.abs(h))
    size, sign, h = np.append(0, np.abs(h[order])), signs[order], h[order]
    found = (sign != 0) & (np.sign(h) == sign)
    right = np.append(0, np.cumsum(sign == 0)) + found.sum() - np.append(0, np.cumsum(found))
    following = np.append(size[1:], 2 * size[-1] + 1e-9)
    best = int(np.where(following > size, right, -1).argmax())
    return float((size[best] + following[best]) / 2), int(right[best])


def predict(coefficients: Coefficients, data: Expanded) -> Verdicts:
    """The confidence is how far |H| is from d, from 0.5 at d to 1."""
    alpha, d = np.array(coefficients["alpha"]), coefficients["threshold"]
    h = differences(data, len(alpha)) @ alpha
    size = np.abs(h)
    return Verdicts((np.sign(h) * (size > d)).astype(np.int64), np.maximum(size, d) / (size + d))
