"""Logistic regression, with a hidden layer of rectified units if it is asked for."""

from typing import NamedTuple

import numpy as np

from csm_search.arrays import Floats, Mask

# Keeps a feature that hardly varies in the training pairs from getting a huge weight.
_LEAST_SPREAD = 0.01
_MAX_STEPS = 200


class Network(NamedTuple):
    """The first unit is linear, and counts as it is. The others are hidden."""

    weights: Floats
    """A row for each feature, and a column for each unit."""
    biases: Floats
    outputs: Floats
    """What each hidden unit counts for."""

    def probability(self, x: Floats) -> Floats:
        units = x @ self.weights + self.biases
        return sigmoid(units[..., 0] + np.maximum(units[..., 1:], 0) @ self.outputs)


def sigmoid(z: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(z / 2))


def fit(x: Floats, y: Mask, penalty: float, hidden: int = 0) -> Network:
    """The ridge penalty falls on the weights of standardised features."""
    from scipy.optimize import minimize

    mean, spread = x.mean(axis=0), x.std(axis=0) + _LEAST_SPREAD
    design = np.column_stack(((x - mean) / spread, np.ones(len(x))))
    shape = (design.shape[1], 1 + hidden)
    size = shape[0] * shape[1]
    ridge = np.full(size + hidden, penalty)
    ridge[size - shape[1] : size] = 0

    def loss(flat: Floats) -> tuple[float, Floats]:
        units, outputs = design @ flat[:size].reshape(shape), flat[size:]
        active = np.maximum(units[:, 1:], 0)
        z = units[:, 0] + active @ outputs
        error = sigmoid(z) - y
        slopes = np.column_stack((np.ones(len(z)), (active > 0) * outputs))
        gradient = np.append(design.T @ (error[:, None] * slopes), error @ active)
        return float(np.logaddexp(0, z).sum() - z @ y + ridge @ flat**2 / 2), gradient + ridge * flat

    # Hidden units that start alike stay alike.
    start = np.random.default_rng(0).normal(0, 0.1 if hidden else 0, len(ridge))
    options = {"ftol": 1e-13, "gtol": 1e-7} | ({"maxiter": _MAX_STEPS} if hidden else {})
    flat = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    fitted = flat[:size].reshape(shape)
    weights = fitted[:-1] / spread[:, None]
    return Network(weights, fitted[-1] - mean @ weights, flat[size:])
