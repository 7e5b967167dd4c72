"""Correcting one tag's scores from a few answers at once, and choosing what to ask next.

The log-odds are a Gaussian process around the scores so far, linear in the embedding, with a
logistic likelihood and Laplace's approximation (Rasmussen and Williams, 2006, section 3.4).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from kintag.arrays import Floats, Mask

# How a bare name's log-odds relate to the truth: they are too steep, and too low.
_NAME_SLOPE, _NAME_OFFSET = 0.42, 0.7
_DIRECTION_SPREAD, _SLOPE_SPREAD, _OFFSET_SPREAD = 2.0, 0.1, 3.0
_HALF_KNOWN = 50
"""With this many examples behind the scores, the answers correct them half as freely."""
_STEPS = 30
_SURE = 30


class Line(NamedTuple):
    """The new log-odds are `slope * old + embeddings @ direction + offset`."""

    direction: Floats
    slope: float
    offset: float


@dataclass(frozen=True)
class Prior:
    """What a tag's scores are worth before any answer, and how far each weight may be off."""

    centre: Floats
    slope: float
    offset: float
    spreads: Floats
    """(width + 2,): for the direction, the slope and the offset."""

    @classmethod
    def of(cls, sample: Floats, examples: int) -> "Prior":
        """For a library with this `sample` of embeddings, and scores learned from `examples`."""
        doubt = _HALF_KNOWN / (_HALF_KNOWN + examples)
        direction = _DIRECTION_SPREAD / (np.sqrt(sample.var(axis=0).sum()) or 1)
        spreads = np.array([*[direction] * sample.shape[1], _SLOPE_SPREAD, _OFFSET_SPREAD])
        slope = 1 - doubt * (1 - _NAME_SLOPE)
        return cls(sample.mean(axis=0), slope, doubt * _NAME_OFFSET, np.sqrt(doubt) * spreads)

    def features(self, embeddings: Floats, odds: Floats) -> Floats:
        """(photos, width + 2), whose products are the covariances of the photos' log-odds."""
        parts = embeddings - self.centre, odds.clip(-_SURE, _SURE), np.ones(len(odds))
        return np.asarray(np.column_stack(parts) * self.spreads)


@dataclass(frozen=True)
class Refinement:
    """A tag after some answers."""

    prior: Prior
    line: Line
    answered: Floats
    """The features of the photos that were answered."""
    precision: Floats
    """(answers, answers): the inverse of their covariance with the answers' own noise."""


def refine(prior: Prior, embeddings: Floats, odds: Floats, answers: Mask) -> Refinement:
    """Fit to the `answers` about photos that have these `embeddings` and log-`odds` so far."""
    features = prior.features(embeddings, odds)
    covariance = features @ features.T
    mean = prior.slope * odds.clip(-_SURE, _SURE) + prior.offset
    shares, noise = np.zeros(len(mean)), np.ones(len(mean))
    for _ in range(_STEPS):
        change = covariance @ shares
        chance = expit(mean + change)
        # Newton's step, on a curvature that is never so flat that it would overshoot.
        noise = 1 / np.maximum(chance * (1 - chance), 0.25 * np.abs(answers - chance) + 1e-4)
        shares = np.linalg.solve(covariance + np.diag(noise), change + (answers - chance) * noise)
        if np.abs(covariance @ shares - change).max(initial=0) < 0.01:
            break
    weights = shares @ features * prior.spreads
    direction, (slope, offset) = weights[:-2], weights[-2:]
    # Answers that contradict the old scores can cancel them, but not turn them upside down.
    slope, offset = max(prior.slope + slope, 0.01), prior.offset + offset - direction @ prior.centre
    precision = np.linalg.inv(covariance + np.diag(noise))
    return Refinement(prior, Line(direction, float(slope), float(offset)), features, precision)


def most_telling(
    fit: Refinement, embeddings: Floats, odds: Floats, weights: Floats, count: int
) -> list[int]:
    """Which `count` of some photos to ask about. `odds` are those from before the answers.

    Each in turn is the one whose answer would best settle the order of the other doubtful photos,
    which matter by their `weights`. So they lie near the tag's border, are typical of it, and
    differ from each other.
    """
    features = fit.prior.features(embeddings, odds)
    across = features @ fit.answered.T
    covariance = features @ features.T - across @ fit.precision @ across.T
    chance = expit(fit.line.slope * odds + embeddings @ fit.line.direction + fit.line.offset)
    doubt = chance * (1 - chance) + 1e-9
    stakes = doubt * weights / (doubt @ weights)
    chosen: list[int] = []
    for _ in range(min(count, len(odds))):
        noisy = covariance.diagonal() + 1 / doubt
        # What would move all scores alike leaves their order as it is.
        effects = np.square(covariance - stakes @ covariance)
        gain = (stakes @ effects - stakes * effects.diagonal()) / noisy
        gain[chosen] = -np.inf
        chosen.append(best := int(gain.argmax()))
        covariance -= np.outer(covariance[best], covariance[best] / noisy[best])
    return chosen
