"""Ridge regression that chooses its own penalty."""

from dataclasses import dataclass

import numpy as np

from .orders import Floats

_PENALTIES = np.logspace(-3, 3, 25)  # for each example


@dataclass(frozen=True)
class Ridge:
    """`left_out` is each example's prediction by a fit to all the others."""

    weights: Floats
    bias: float
    left_out: Floats

    def __call__(self, features: Floats) -> Floats:
        return features @ self.weights + self.bias


def fit_ridge(features: Floats, targets: Floats) -> Ridge:
    """Of (examples, features), which are standardised. The least leave-one-out error decides."""
    count, mean, spread = len(targets), features.mean(axis=0), features.std(axis=0)
    spread[spread < 1e-6] = np.inf
    left, values, right = np.linalg.svd((features - mean) / spread, full_matrices=False)
    centred = targets - targets.mean()
    along = left.T @ centred

    def errors(penalty: float) -> Floats:
        kept = values**2 / (values**2 + count * penalty)
        leverage = left**2 @ kept + 1 / count
        return np.asarray((centred - left @ (kept * along)) / np.maximum(1 - leverage, 1e-9))

    best = min(_PENALTIES, key=lambda penalty: float((errors(penalty) ** 2).sum()))
    weights = right.T @ (values / (values**2 + count * best) * along) / spread
    return Ridge(weights, float(targets.mean() - mean @ weights), targets - errors(best))
