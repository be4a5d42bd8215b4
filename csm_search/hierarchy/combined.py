"""The default model: one logistic regression orients a pair, and a second says whether it is hierarchical."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from csm_search.arrays import Floats, Mask
from csm_search.hierarchy import lexicon, logistic, taxonomy
from csm_search.hierarchy.association import association
from csm_search.hierarchy.features import are_listed_together, evidence, generality, is_part, peerage
from csm_search.hierarchy.links import Link
from csm_search.hierarchy.logistic import sigmoid
from csm_search.hierarchy.names import is_name
from csm_search.hierarchy.profiles import Profile, profile
from csm_search.hierarchy.verdicts import Coefficients, Pair, Signs, Verdicts
from csm_search.store.snapshot import Snapshot

STATED = 0.2
"""The least score at which a chain of stated links settles a pair by itself."""
MIN_DESCRIPTIONS_FOR_LIKENESS = 1_000
"""With fewer, any two terms look alike, and a link needs a description that names a known class."""
# Two terms with links this firm to one class are siblings.
_FIRM = 0.7
_THRESHOLDS = (0.38, 0.41, 0.44, 0.47, 0.5)
_ACCURACY_GIVEN_UP = 0.01
# A doubtful link with a doubtful direction is less likely than one class in three.
_LEAST_BELIEF = 1 / 3
_DIRECTION_PENALTY = 40.0
_LINK_PENALTY = 30.0


@dataclass(frozen=True)
class Measured:
    """Each array has a row for each pair, and in it a part for either term as the broader."""

    names: list[str]
    evidence: int
    """How many of the features, from the first on, are `features.evidence`."""
    values: Floats
    stated: Floats
    """The score of the chain that `broader` would show."""
    possible: Mask
    """Whether the term can be the other's class without such a chain."""

    def take(self, rows: Mask) -> "Measured":
        return replace(self, values=self.values[rows], stated=self.stated[rows], possible=self.possible[rows])


def measure(snapshot: Snapshot, pairs: Sequence[Pair]) -> Measured:
    values, stated, possible = [], [], []
    is_small = lexicon.size(snapshot) < MIN_DESCRIPTIONS_FOR_LIKENESS
    for pair in pairs:
        first, second = (profile(snapshot, text) for text in pair)
        are_peers = association(snapshot, first.pattern, second.pattern) > 0 or are_listed_together(
            snapshot, first, second
        )
        for broad, narrow in ((first, second), (second, first)):
            speaks = evidence(snapshot, broad, narrow)
            found = speaks | generality(snapshot, broad) | peerage(broad, narrow, are_peers)
            start = Link(narrow.name, narrow.text, 1.0)
            path = taxonomy.chain(snapshot, start, broad.name)
            values.append(list(found.values()))
            stated.append(path.score if path else 0.0)
            possible.append(_is_possible(broad, narrow, found, are_peers, is_small))
    shape = (len(pairs), 2)
    return Measured(
        list(found),
        len(speaks),
        np.reshape(values, (*shape, -1)),
        np.reshape(stated, shape),
        np.reshape(possible, shape),
    )


def _is_possible(
    broad: Profile, narrow: Profile, found: dict[str, float], are_peers: bool, is_small: bool
) -> bool:
    """Training pairs set links against random pairs, so the regression takes any likeness for a link.

    But siblings are alike, a place is named in its temples' descriptions, and articles name a craft beside
    its master.
    """
    # A carpet ends with "pet" only by its letters.
    ends_with = found["ends with"] and (found["same head"] or not is_small)
    if found["any chain"] or (ends_with and broad.is_known):
        return True
    # Of a term with no description, likeness says too little: the two must at least have met,
    # and the other must have one.
    if are_peers or is_part(broad, narrow) or not (narrow.own or (broad.own and found["shared texts"])):
        return False
    classes, others = broad.ancestors[0], narrow.ancestors[0]
    if is_small:
        return bool(found["named first"] and broad.uses and not others)
    if any(min(classes[shared], others[shared]) > _FIRM for shared in classes.keys() & others.keys()):
        return bool(found["named"]) and broad.uses > 2 * narrow.uses
    return broad.uses > 0 or not is_name(broad.words)


def fit(data: Measured, signs: Signs) -> Coefficients:
    linked = signs != 0
    # Both orders of each pair, so that the intercept is zero and swapping the terms swaps the answer.
    upward = signs[linked, None] * (data.values[linked, 0] - data.values[linked, 1])
    is_upward = np.arange(2 * len(upward)) < len(upward)
    direction, _ = logistic.fit(np.concatenate((upward, -upward)), is_upward, _DIRECTION_PENALTY)
    oriented = _oriented(data, _first_is_broader(data, direction) >= 0.5)
    nonnegative = np.tile(np.arange(len(data.names)) < data.evidence, 2)
    link, intercept = logistic.fit(oriented, linked, _LINK_PENALTY, nonnegative)
    weights = np.column_stack((direction, *link.reshape(2, -1)))
    fitted = {"intercept": intercept, "weights": dict(zip(data.names, weights.tolist(), strict=True))}
    # The threshold that finds the most links without costing much accuracy.
    accuracy = {t: np.mean(predict(fitted | {"threshold": t}, data).signs == signs) for t in _THRESHOLDS}
    enough = max(accuracy.values()) - _ACCURACY_GIVEN_UP
    return fitted | {"threshold": min(t for t in _THRESHOLDS if accuracy[t] >= enough)}


def predict(coefficients: Coefficients, data: Measured) -> Verdicts:
    # A model that an earlier release trained lacks the newer features.
    weights = np.array([coefficients["weights"].get(name, (0, 0, 0)) for name in data.names]).T
    first = _first_is_broader(data, weights[0])
    linked = sigmoid(_oriented(data, first >= 0.5) @ weights[1:].ravel() + coefficients["intercept"])
    sides = np.column_stack((first, 1 - first))
    stated = data.stated.max(axis=1) >= STATED
    side = np.where(stated, data.stated.argmax(axis=1), sides.argmax(axis=1))
    rows = np.arange(len(side))
    # Siblings are alike, and about equally general.
    possible = data.possible[rows, side] & (sides[rows, side] > coefficients.get("least direction", 0.5))
    belief = linked * sides[rows, side]
    is_link = stated | (possible & (linked >= coefficients["threshold"]) & (belief >= _LEAST_BELIEF))
    confidence = np.where(
        is_link, np.maximum(belief, data.stated[rows, side]), np.where(possible, 1 - linked, 1 - belief / 2)
    )
    return Verdicts(is_link * (1 - 2 * side), confidence)


def _first_is_broader(data: Measured, direction: Floats) -> Floats:
    return sigmoid((data.values[:, 0] - data.values[:, 1]) @ direction)


def _oriented(data: Measured, first_is_broader: Mask) -> Floats:
    """The likelier broader term's features, then the other's."""
    ordered = np.where(first_is_broader[:, None, None], data.values, data.values[:, ::-1])
    return ordered.reshape(len(ordered), -1)
