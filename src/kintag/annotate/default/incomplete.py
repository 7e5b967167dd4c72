"""Logistic regression on labels that are often missing, for many tags at once.

A photo shows a tag with probability σ(w·views + b). The user then applies the tag with probability
c, its *completeness* (Elkan and Noto, KDD 2008). So "no tag" is weak evidence where c is low, while
a rejection always means "not shown".
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from kintag.arrays import Floats, Integers

_STEPS = 25
_SETTLED = 0.01


class Belief(NamedTuple):
    """A normal distribution over each tag's (w..., b, g), where c = floor + (1 - floor) σ(g)."""

    mean: Floats
    """(tags, views + 2)"""
    covariance: Floats
    """(tags, views + 2, views + 2)"""


def completeness(g: Floats, floor: Floats) -> Floats:
    """The chance that the user applies a tag when it is shown."""
    return np.asarray(floor + (1 - floor) * expit(g))


def posterior(
    views: Floats, labels: Integers, weights: Floats, prior: Belief, floor: Floats
) -> Belief:
    """The Laplace approximation, by Fisher scoring.

    `views` is (tags, views, photos); `labels`, of 1, 0 and -1, and `weights` are (tags, photos).
    """
    mean, covariance = prior.mean.copy(), prior.covariance.copy()
    precision = np.linalg.inv(prior.covariance)
    active = np.arange(len(mean))
    for step in range(_STEPS):
        gradient, information = _score(
            mean[active], views[active], labels[active], weights[active], floor[active]
        )
        gradient -= np.einsum("tij,tj->ti", precision[active], (mean - prior.mean)[active])
        covariance[active] = np.linalg.inv(information + precision[active])
        move = np.einsum("tij,tj->ti", covariance[active], gradient)
        size = np.abs(move).max(axis=1)
        # The likelihood is not concave, so steps are bounded, and ever more so.
        mean[active] += move / np.maximum(size * (1 + step / 5), 1)[:, None]
        active = active[size > _SETTLED]
        if not len(active):
            break
    return Belief(mean, covariance)


def _score(
    parameters: Floats, views: Floats, labels: Integers, weights: Floats, floor: Floats
) -> tuple[Floats, Floats]:
    """The log-likelihood's gradient (tags, parameters) and its Fisher information."""
    w, b, g = np.split(parameters.astype(np.float32), [-2, -1], axis=1)
    floor = floor[:, None].astype(np.float32)
    shown = expit(np.clip((w[:, None] @ views)[:, 0] + b, -14, 14))
    judged = labels < 0
    c = np.where(judged, 1, completeness(g, floor))
    by_odds = (c * shown * (1 - shown))[:, None]
    by_g = (~judged * shown * (1 - floor) * expit(g) * expit(-g))[:, None]
    slopes = np.concatenate([views * by_odds, by_odds, by_g], axis=1)
    p = c * shown
    scaled = slopes * (weights / (p * (1 - p)))[:, None]
    gradient = (scaled @ ((labels > 0) - p)[:, :, None])[:, :, 0]
    return gradient.astype(np.float64), (scaled @ slopes.transpose(0, 2, 1)).astype(np.float64)
