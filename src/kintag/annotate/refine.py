"""Correcting one tag's scores from a few answers at once, and choosing what to ask next.

The log-odds are a Gaussian process around the scores so far, linear in the embedding, with a
logistic likelihood and Laplace's approximation (Rasmussen and Williams, 2006, section 3.4).
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from kintag.arrays import Floats, Mask

_TRUST_IN_NAME = 0.42
"""The share of its log-odds that a bare name keeps once there are answers to weigh against it."""
_DIRECTION_VARIANCE = 4.0
_OFFSET_VARIANCE = 9.0
_HALF_KNOWN = 50
"""With this many examples behind the scores, the answers correct them half as freely."""
_STEPS = 30


@dataclass(frozen=True)
class Prior:
    """How far a tag's scores may be wrong. Embeddings are measured from a library's `centre`."""

    centre: Floats
    trust: float
    direction_variance: float
    offset_variance: float

    @classmethod
    def of(cls, sample: Floats, examples: int) -> "Prior":
        """For a library with this `sample` of embeddings, and scores learned from `examples`."""
        doubt = _HALF_KNOWN / (_HALF_KNOWN + examples)
        spread = float(sample.var(axis=0).sum()) or 1.0
        return cls(
            sample.mean(axis=0),
            1 - doubt * (1 - _TRUST_IN_NAME),
            doubt**0.5 * _DIRECTION_VARIANCE / spread,
            doubt * _OFFSET_VARIANCE,
        )

    def covariance(self, some: Floats, others: Floats) -> Floats:
        """(some, others), between the log-odds of two sets of photos."""
        products = (some - self.centre) @ (others - self.centre).T
        return np.asarray(self.direction_variance * products + self.offset_variance, np.float64)


@dataclass(frozen=True)
class Refinement:
    """The new log-odds are `prior.trust * old + embeddings @ direction + offset`."""

    prior: Prior
    direction: Floats
    offset: float
    answered: Floats
    """The embeddings (answers, width)."""
    precision: Floats
    """(answers, answers): the inverse of their covariance with the answers' own noise."""


def refine(prior: Prior, embeddings: Floats, odds: Floats, answers: Mask) -> Refinement:
    """Fit to the `answers` about photos that have these `embeddings` and log-`odds` so far."""
    covariance = prior.covariance(embeddings, embeddings)
    mean = prior.trust * odds.astype(np.float64).clip(-30, 30)
    weights, noise = np.zeros(len(mean)), np.ones(len(mean))
    for _ in range(_STEPS):
        change = covariance @ weights
        chance = expit(mean + change)
        # Newton's step on a curvature that is never so flat that it would overshoot.
        noise = 1 / np.maximum(chance * (1 - chance), 0.25 * np.abs(answers - chance) + 1e-4)
        weights = np.linalg.solve(covariance + np.diag(noise), change + (answers - chance) * noise)
        if np.abs(covariance @ weights - change).max(initial=0) < 0.01:
            break
    direction = prior.direction_variance * weights @ (embeddings - prior.centre)
    offset = prior.offset_variance * weights.sum() - direction @ prior.centre
    precision = np.linalg.inv(covariance + np.diag(noise))
    return Refinement(prior, direction, float(offset), embeddings, precision)


def most_telling(
    fit: Refinement, embeddings: Floats, odds: Floats, weights: Floats, count: int
) -> list[int]:
    """Which `count` of some photos to ask about, given their refined log-`odds`.

    Each in turn is the one whose answer would best settle the order of the other doubtful photos,
    which matter by their `weights`. So they lie near the tag's border, are typical of it, and
    differ from each other.
    """
    across = fit.prior.covariance(embeddings, fit.answered)
    covariance = fit.prior.covariance(embeddings, embeddings) - across @ fit.precision @ across.T
    chance = expit(odds.astype(np.float64))
    doubt = chance * (1 - chance) + 1e-9
    stakes = doubt * weights / (doubt @ weights)
    chosen: list[int] = []
    for _ in range(min(count, len(odds))):
        variance = covariance.diagonal()
        # What would move all scores alike leaves their order as it is.
        effects = np.square(covariance - stakes @ covariance)
        gain = (stakes @ effects - stakes * effects.diagonal()) / (variance + 1 / doubt)
        gain[chosen] = -np.inf
        chosen.append(best := int(gain.argmax()))
        covariance -= np.outer(
            covariance[best], covariance[best] / (variance[best] + 1 / doubt[best])
        )
    return chosen
