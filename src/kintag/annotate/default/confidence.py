"""Which tags have earned confident suggestions, and from what score on."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from kintag.annotate.default.calibration import LEAST_COMPLETE, Calibration
from kintag.annotate.default.held_out import HeldOut
from kintag.arrays import Floats, Mask

LEAST_CHANCE = 0.7
"""The weakest confident suggestion is this likely, which makes about nine in ten right."""
FEWEST_SHOOTS = 3
"""A tag that its name does not vouch for must be found again in this many held-out shoots."""
LEAST_SEPARATION = 1.4
"""Its examples must also score this many standard deviations above the other photos."""

_LEAST_PRECISION = 0.83
_CAUTION = 0.8
"""Standard errors of the log-odds by which a suggestion must clear `LEAST_CHANCE`."""


class Confidence(NamedTuple):
    """One value a tag. A tag that has not earned confidence has an infinite threshold."""

    thresholds: Floats
    precision: Floats
    """The estimated share of suggestions that are right; NaN if there is nothing to go by."""
    recall: Floats
    """The share of held-out examples that reach the threshold; NaN without examples."""
    separation: Floats
    """How far examples score above other photos, in standard deviations; NaN without examples."""


def confidence(held_out: HeldOut, found: Calibration) -> Confidence:
    """Set each tag's threshold on the log-odds, and estimate how it will do."""
    labels, weights, judged = held_out.labels, held_out.weights, held_out.judged
    rows = []
    for tag, views in enumerate(held_out.views):
        mean, covariance = found.belief.mean[tag, :-1], found.belief.covariance[tag, :-1, :-1]
        scores = mean[:-1].astype(np.float32) @ views + mean[-1]
        threshold = _cautious_threshold(views, mean, covariance)
        has, weight = labels[tag] > 0, weights[tag]
        recall = separation = np.nan
        if has.any():
            share = weight[has].sum() / weight.sum()
            untagged = scores[~held_out.examples.tagged]
            threshold = _for_the_untagged(threshold, share, scores[has], untagged)
            recall = np.average(scores[has] >= threshold, weights=weight[has])
            separation = _separation(scores, has, weight)
        above = scores >= threshold
        precision = expit(scores[above]).mean() if above.any() else np.nan
        suggested = weight[above & judged[tag]].sum()
        # A sparing user's tags would make any precision look low, so they cannot check it.
        if suggested and found.completeness[tag] >= LEAST_COMPLETE:
            seen = weight[has & above].sum() / suggested / found.completeness[tag]
            precision = min(precision, seen)
        hits = len(np.unique(held_out.examples.shoots[has & above]))
        proven = hits >= FEWEST_SHOOTS and precision >= _LEAST_PRECISION
        if not (found.named[tag] or (proven and separation >= LEAST_SEPARATION)):
            threshold = np.inf
        # The threshold was fitted to these very examples, so few of them promise little.
        precision = (hits * precision + 4 * LEAST_CHANCE) / (hits + 4)
        rows.append((threshold, precision, recall, separation))
    return Confidence(*np.array(rows).T)


def _cautious_threshold(views: Floats, mean: Floats, covariance: Floats) -> float:
    """`LEAST_CHANCE` plus a margin for the uncertainty of a typical photo at that score."""
    direction = (views @ views.T + np.eye(len(views))) @ mean[:-1]
    typical = direction * (logit(LEAST_CHANCE) - mean[-1]) / max(direction @ mean[:-1], 1e-9)
    point = np.append(typical, 1)
    return float(logit(LEAST_CHANCE) + _CAUTION * np.sqrt(point @ covariance @ point))


def _for_the_untagged(threshold: float, share: float, examples: Floats, untagged: Floats) -> float:
    """Raise the threshold where the tagged photos, `share` of them examples, are no fair sample.

    Untagged photos that score like the better half of the examples are taken to show the tag. That
    tells how much rarer it is among them, and how many of them to expect at any lower score.
    """
    middle = float(np.median(examples))
    shown = 2 * int((untagged >= middle).sum())
    at_most = (shown + 2 * np.sqrt(shown + 1)) / max(1, len(untagged))
    rarer = logit(min(share, 0.99)) - logit(at_most) if at_most < min(share, 0.99) else 0
    highest = max(threshold, middle)
    for level in np.linspace(min(threshold + rarer, highest), highest, 12):
        admitted = (untagged >= level).sum()
        if 0.85 * admitted - np.sqrt(admitted) <= shown * np.mean(examples >= level):
            break
    return float(level)


def _separation(scores: Floats, has: Mask, weights: Floats) -> float:
    """The others count by their median and lower half, as some of them show the tag too."""
    others, weight = scores[~has], weights[~has]
    if not weight.any():
        return 0.0
    middle = np.quantile(others, 0.5, weights=weight, method="inverted_cdf")
    below = 2 * np.average(np.minimum(others - middle, 0) ** 2, weights=weight)
    mean = np.average(scores[has], weights=weights[has])
    variance = np.average((scores[has] - mean) ** 2, weights=weights[has])
    return float((mean - middle) / np.sqrt((variance + below) / 2 + 1e-9))
