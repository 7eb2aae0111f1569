"""Fits linear weights under a Gaussian prior, with SciPy's L-BFGS."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from mamba.learning.examples import Reals

# From each example's scores to the loss and its slope by each score.
Loss = Callable[[Reals], tuple[float, Reals]]


def fit(
    features: csr_array, loss: Loss, spreads: Reals, mixing: Reals, steps: int, curvature: float
) -> Reals:
    """A row of weights for each feature.

    Before any data, a feature's row is its spread times standard normal numbers times `mixing`.
    `curvature` is about how sharply one example's loss bends; it only speeds the search.
    """
    mixing = mixing.astype(np.float32)
    mass = np.bincount(features.indices, features.data**2, features.shape[1])
    # The search is over numbers that all bend the loss about equally.
    damping = (1 / np.sqrt(1 + curvature * mass * spreads**2)).astype(np.float32)[:, None]
    spread = spreads.astype(np.float32)[:, None]

    def standard(point: Reals) -> Reals:
        numbers: Reals = point.astype(np.float32).reshape(len(spreads), -1) * damping
        return numbers

    def objective(point: Reals) -> tuple[float, Reals]:
        numbers = standard(point)
        value, slopes = loss(features @ (numbers * spread @ mixing))
        gradient = (features.T @ slopes.astype(np.float32)) @ mixing.T * spread + numbers
        prior = float(np.square(numbers).sum(dtype=np.float64)) / 2
        return value + prior, (gradient * damping).ravel().astype(np.float64)

    start = np.zeros(len(spreads) * len(mixing))
    options = {"maxiter": steps, "maxcor": 5, "ftol": 1e-4}
    found = minimize(objective, start, jac=True, method="L-BFGS-B", options=options)
    weights: Reals = standard(found.x) * spread @ mixing
    return weights
