"""Logistic regression with a ridge penalty."""

import numpy as np

from csm_search.arrays import Floats, Mask

# Keeps a feature that hardly varies in the training pairs from getting a huge weight.
_LEAST_SPREAD = 0.01


def sigmoid(z: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(z / 2))


def fit(x: Floats, y: Mask, penalty: float, nonnegative: Mask | None = None) -> tuple[Floats, float]:
    """The weights and the intercept. The penalty falls on the weights of standardised features."""
    from scipy.optimize import minimize

    mean, spread = x.mean(axis=0), x.std(axis=0) + _LEAST_SPREAD
    design = np.column_stack(((x - mean) / spread, np.ones(len(x))))
    ridge = np.append(np.full(x.shape[1], penalty), 0.0)

    def loss(w: Floats) -> tuple[float, Floats]:
        z = design @ w
        value = np.logaddexp(0, z).sum() - z @ y + ridge @ w**2 / 2
        return float(value), design.T @ (sigmoid(z) - y) + ridge * w

    bounded = np.zeros(len(ridge), np.bool_) if nonnegative is None else np.append(nonnegative, False)
    bounds = [(0 if is_bounded else None, None) for is_bounded in bounded]
    options = {"ftol": 1e-13, "gtol": 1e-7}
    w = minimize(loss, np.zeros(len(ridge)), jac=True, method="L-BFGS-B", bounds=bounds, options=options).x
    weights = w[:-1] / spread
    return weights, float(w[-1] - weights @ mean)
