"""One sigmoid a tag, from a score to a probability, fitted by Newton's method."""

import numpy as np
from numba import njit

from kintag.arrays import Floats, Mask
from kintag.features.blocks import in_blocks

_RIDGE = 1e-6
"""Keeps the sigmoid finite for a tag that the scores separate, or that no photo has."""
_LEAST_SLOPE = 1e-3
"""A sigmoid must rise: with a handful of examples the best fit may reverse the ranking."""
_STEPS = 100
_TOLERANCE = 1e-10
_TAGS = 8


def fit_sigmoids(
    scores: Floats, truth: Mask, costs: Floats, start: Floats | None = None
) -> tuple[Floats, float, Floats]:
    """Minimise the log loss of σ(α x + β) on `scores` and `truth`, both (photos, tags).

    `costs` (2,) weighs negatives and positives. Gives α and β (2, tags), the loss with its slight
    ridge, and the loss's slopes (photos, tags) in the scores.
    """
    tags = scores.shape[1]
    sigmoids = np.repeat([[1.0], [0.0]], tags, axis=1) if start is None else start.copy()
    slopes = np.empty(scores.shape)

    def fit(block: slice) -> float:
        x = np.ascontiguousarray(scores[:, block].T, np.float64)
        y = np.ascontiguousarray(truth[:, block].T)
        loss, residuals = 0.0, np.empty_like(x)
        for row, tag in enumerate(range(block.start, block.stop)):
            alpha, beta = sigmoids[:, tag]
            alpha, beta, part = _newton(x[row], y[row], costs, alpha, beta, residuals[row])
            sigmoids[:, tag] = alpha, beta
            loss += part
        slopes[:, block] = residuals.T * sigmoids[0, block]
        return loss

    loss = sum(in_blocks(fit, tags, _TAGS))
    return sigmoids, loss, slopes


@njit(cache=True, nogil=True)
def _newton(
    x: Floats, y: Mask, costs: Floats, alpha: float, beta: float, residuals: Floats
) -> tuple[float, float, float]:
    loss, ga, gb, haa, hab, hbb = _expand(x, y, costs, alpha, beta, residuals)
    for _ in range(_STEPS):
        da = max((hab * gb - hbb * ga) / (haa * hbb - hab * hab), _LEAST_SLOPE - alpha)
        db = -(gb + hab * da) / hbb
        gain = -(ga * da + gb * db)
        if gain <= _TOLERANCE * (loss + costs[1]):
            break
        step, before = 1.0, loss
        while True:
            a, b = alpha + step * da, beta + step * db
            loss, ga, gb, haa, hab, hbb = _expand(x, y, costs, a, b, residuals)
            if loss <= before - 1e-4 * step * gain or step < 1e-12:
                break
            step /= 4
        alpha, beta = a, b
    return alpha, beta, loss


@njit(cache=True, nogil=True, error_model="numpy")
def _expand(
    x: Floats, y: Mask, costs: Floats, alpha: float, beta: float, residuals: Floats
) -> tuple[float, float, float, float, float, float]:
    """The loss, its gradient and its Hessian in α and β. Fills `residuals` with c (p − y)."""
    ridge = _RIDGE * costs.min()
    loss = ridge * (alpha * alpha + beta * beta) / 2
    ga, gb, haa, hab, hbb = ridge * alpha, ridge * beta, ridge, 0.0, ridge
    product = 1.0
    for i in range(len(x)):
        sign, cost = (-1.0, costs[1]) if y[i] else (1.0, costs[0])
        z = sign * (alpha * x[i] + beta)
        tail = np.exp(-abs(z))
        loss += cost * max(z, 0.0)
        if y[i]:
            loss += cost * np.log1p(tail)
        else:
            # Most photos are negatives, and a thousand of them can share one logarithm.
            product *= 1 + tail
            if product > 1e300:
                loss += cost * np.log(product)
                product = 1.0
        share = 1 / (1 + tail)
        residual = residuals[i] = sign * cost * (share if z > 0 else tail * share)
        curve = cost * tail * share * share
        ga += residual * x[i]
        gb += residual
        haa += curve * x[i] * x[i]
        hab += curve * x[i]
        hbb += curve
    return loss + costs[0] * np.log(product), ga, gb, haa, hab, hbb
