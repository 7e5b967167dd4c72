"""A small neural network that corrects a first guess at each candidate's log-odds."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from kintag.arrays import Floats, Mask

_HIDDEN = 32
_BATCH = 256
_STEPS = 3000
_MOST_EPOCHS = 16
_RATE = 0.01
_DECAY = 0.05
_MOMENTS = 0.9, 0.99


@dataclass(frozen=True)
class Ranker:
    """One hidden layer. Its output starts at 0, so few examples leave the guess nearly alone."""

    mean: Floats
    scale: Floats
    inner: Floats
    """(features + 1, hidden)"""
    outer: Floats
    """(hidden,)"""

    def odds(self, features: Floats, guess: Floats) -> Floats:
        """Log-odds (candidates,) from `features` (candidates, features)."""
        return np.asarray(guess + np.maximum(self._inputs(features) @ self.inner, 0) @ self.outer)

    def _inputs(self, features: Floats) -> Floats:
        # A kind of evidence that hardly varied while learning must not run away when it does.
        scaled = ((features - self.mean) * self.scale).clip(-8, 8)
        return np.column_stack([scaled, np.ones(len(features), np.float32)])


def fit_ranker(features: Floats, guess: Floats, right: Mask) -> Ranker:
    """Minimise the logistic loss on the candidates that were `right` or not, by AdamW."""
    random = np.random.default_rng(0)
    spread = features.std(axis=0, dtype=np.float64)
    width = features.shape[1] + 1
    ranker = Ranker(
        features.mean(axis=0, dtype=np.float64).astype(np.float32),
        np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-4).astype(np.float32),
        random.standard_normal((width, _HIDDEN), np.float32) / np.float32(np.sqrt(width)),
        np.zeros(_HIDDEN, np.float32),
    )
    inputs, guess = ranker._inputs(features), guess.astype(np.float32)
    weights = ranker.inner, ranker.outer
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    epochs = min(_STEPS * _BATCH // len(right) + 1, _MOST_EPOCHS)
    order = np.concatenate([random.permutation(len(right)) for _ in range(epochs)])
    batches = np.array_split(order, len(order) // _BATCH + 1)
    for step, rows in enumerate(batches):
        rate = _RATE * min((step + 1) / 100, 1 - step / len(batches))
        slopes = gradients(*weights, inputs[rows], guess[rows], right[rows])
        for weight, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            mean += (1 - _MOMENTS[0]) * (slope - mean)
            square += (1 - _MOMENTS[1]) * (slope * slope - square)
            weight -= rate * (mean / (np.sqrt(square) + 1e-8) + _DECAY * weight)
    return ranker


def gradients(
    inner: Floats, outer: Floats, inputs: Floats, guess: Floats, right: Mask
) -> tuple[Floats, Floats]:
    """Those of the mean logistic loss, for both layers."""
    hidden = np.maximum(inputs @ inner, 0)
    errors = (expit(guess + hidden @ outer) - right) / len(right)
    return (inputs.T * errors) @ (hidden > 0).astype(inputs.dtype) * outer, errors @ hidden
