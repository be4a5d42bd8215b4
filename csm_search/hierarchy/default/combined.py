"""The default model: stated chains, and where there is none a small network over `features`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from csm_search.arrays import Floats, Mask
from csm_search.hierarchy import network, taxonomy
from csm_search.hierarchy.default.features import features, is_possible
from csm_search.hierarchy.default.profiles import profile
from csm_search.hierarchy.links import Link
from csm_search.hierarchy.verdicts import Coefficients, Pair, Signs, Verdicts
from csm_search.store.snapshot import Snapshot

_HIDDEN_UNITS = 12
_PENALTY = 2.2
"""Times the cube root of the number of pairs."""
_THRESHOLD = 0.4


@dataclass(frozen=True)
class Measured:
    """Each array has a row for each pair, and in it a part for either term as the broader."""

    names: list[str]
    values: Floats
    stated: Floats
    """The score of the best chain of stated links, or 0."""
    possible: Mask
    """Whether the term can be the other's class without such a chain."""

    def take(self, rows: Mask) -> "Measured":
        return Measured(self.names, self.values[rows], self.stated[rows], self.possible[rows])

    @property
    def inputs(self) -> Floats:
        """For either term as the broader, its features and then the other's."""
        return np.concatenate((self.values, self.values[:, ::-1]), axis=2)


def measure(snapshot: Snapshot, pairs: Sequence[Pair]) -> Measured:
    values, stated, possible = [], [], []
    for pair in pairs:
        first, second = (profile(snapshot, text) for text in pair)
        for broad, narrow in ((first, second), (second, first)):
            found = features(snapshot, broad, narrow)
            path = taxonomy.chain(snapshot, Link(narrow.name, narrow.text, 1.0), broad.name)
            values.append(list(found.values()))
            stated.append(path.score if path else 0.0)
            possible.append(is_possible(snapshot, broad, narrow, found))
    shape = (len(pairs), 2)
    return Measured(
        list(found), np.reshape(values, (*shape, -1)), np.reshape(stated, shape), np.reshape(possible, shape)
    )


def fit(data: Measured, signs: Signs) -> Coefficients:
    """Each pair counts in both orders, so that swapping the terms swaps the answer."""
    is_broader = np.column_stack((signs > 0, signs < 0)).ravel()
    inputs = data.inputs.reshape(len(is_broader), -1)
    fitted = network.fit(inputs, is_broader, _PENALTY * len(signs) ** (1 / 3), _HIDDEN_UNITS)
    by_feature = fitted.weights.reshape(2, len(data.names), -1).swapaxes(0, 1)
    return {
        "weights": dict(zip(data.names, by_feature.tolist(), strict=True)),
        "biases": fitted.biases.tolist(),
        "outputs": fitted.outputs.tolist(),
        "threshold": _THRESHOLD,
    }


def predict(coefficients: Coefficients, data: Measured) -> Verdicts:
    likely = _network(coefficients, data.names).probability(data.inputs)
    is_link = (data.stated > 0) | (data.possible & (likely >= coefficients["threshold"]))
    # A stated chain goes before any guess.
    side = (is_link * likely + 2 * (data.stated > 0) + data.stated).argmax(axis=1)
    sure = np.maximum(likely, data.stated)[np.arange(len(side)), side]
    doubt = np.where(data.possible, likely, likely / 2).max(axis=1)
    found = is_link.any(axis=1)
    return Verdicts(found * (1 - 2 * side), np.where(found, sure, 1 - doubt))


def _network(coefficients: Coefficients, names: list[str]) -> network.Network:
    if "intercept" in coefficients:
        coefficients = _from_first_release(coefficients)
    biases, outputs = np.array(coefficients["biases"]), np.array(coefficients["outputs"])
    # A model that an earlier release trained lacks the newer features.
    unknown = np.zeros((2, len(biases)))
    by_feature = np.array([coefficients["weights"].get(name, unknown) for name in names])
    return network.Network(np.concatenate(by_feature.swapaxes(0, 1)), biases, outputs)


def _from_first_release(old: Coefficients) -> Coefficients:
    """Release 0.1.0 had a regression for the direction. Here it is a unit that rules out the other one."""
    weights = {
        name: [[as_broader, -direction], [as_narrower, direction]]
        for name, (direction, as_broader, as_narrower) in old["weights"].items()
    }
    return {"weights": weights, "biases": [old["intercept"], 0], "outputs": [-1000]}
