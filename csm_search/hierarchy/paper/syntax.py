"""The second paper's syntax model: the morphemes beside a term set the direction of a hierarchical pair."""

from collections import Counter

import numpy as np

from csm_search.arrays import Floats
from csm_search.hierarchy import network
from csm_search.hierarchy.paper import frequency
from csm_search.hierarchy.paper.matrix import Expanded
from csm_search.hierarchy.verdicts import Coefficients, Signs, Verdicts

# Only enough to keep the weights finite where a morpheme separates the training pairs.
_PENALTY = 0.1


def vectors(data: Expanded, morphemes: list[str], depth: int, as_printed: bool) -> Floats:
    """X(i | j) and X(j | i) for each pair, with a last slot for all other morphemes.

    As printed, depth n adds Aⁿ[i, j]·x(i | j), which is empty unless j's own descriptions name i. The
    repaired form adds Σₖ A[i, k]·x(i | k)·Aⁿ⁻¹[k, j].
    """
    slots = {morpheme: slot for slot, morpheme in enumerate(morphemes)}
    x = np.zeros((len(data.markers), 2, len(morphemes) + 1))
    for place, both in enumerate(data.markers):
        for part, markers in enumerate(both):
            powers = data.powers[place, part, :depth]
            for morpheme, weights in markers.items():
                if not as_printed:
                    x[place, part, slots.get(morpheme, -1)] += weights[:depth].sum()
                elif weights[0]:
                    x[place, part, slots.get(morpheme, -1)] += weights[0] / powers[0] * powers.sum()
    return x


def fit(data: Expanded, signs: Signs, depth: int, dimensions: int, as_printed: bool = False) -> Coefficients:
    linked = data.take(signs != 0)
    seen = Counter(
        morpheme for both in linked.markers for markers in both for morpheme, w in markers.items() if w[0]
    )
    morphemes = sorted(seen, key=lambda morpheme: (-seen[morpheme], morpheme))[:dimensions]
    x = vectors(linked, morphemes, depth, as_printed)
    is_broader = signs[signs != 0, None] * np.array([1, -1]) > 0
    fitted = network.fit(x.reshape(-1, x.shape[2]), is_broader.ravel(), _PENALTY)
    return frequency.fit_discriminant(data, signs, depth) | {
        "morphemes": morphemes,
        "weights": fitted.weights[:, 0].tolist(),
        "intercept": float(fitted.biases[0]),
        "as_printed": as_printed,
    }


def predict(coefficients: Coefficients, data: Expanded) -> Verdicts:
    """Of P(i is broader), P(j is broader) and their complements the largest decides. A tie is left to H."""
    signs, confidence = frequency.predict(coefficients, data)
    x = vectors(data, coefficients["morphemes"], len(coefficients["alpha"]), coefficients["as_printed"])
    first, second = network.sigmoid(x @ np.array(coefficients["weights"]) + coefficients["intercept"]).T
    upward, downward = np.maximum(first, 1 - second), np.maximum(second, 1 - first)
    decides = (signs != 0) & (upward != downward)
    return Verdicts(
        np.where(decides, np.where(upward > downward, 1, -1), signs),
        np.where(decides, confidence * np.maximum(upward, downward), confidence),
    )
