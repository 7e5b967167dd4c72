"""From held-out views to probabilities: how much each view of a tag is to be believed."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from kintag.annotate.default.held_out import HeldOut
from kintag.annotate.default.incomplete import Belief, completeness, posterior
from kintag.annotate.default.views import NAME, SHARP, SMOOTH
from kintag.arrays import Floats, Integers, Mask

USUAL_COMPLETENESS = 0.8
"""What is assumed of a user until their tags show otherwise."""
LEAST_COMPLETE = 0.6
"""A tag that is not named is taken to be at least this complete."""

_UNTRIED = 1.3
"""Log-odds taken off a name without examples, which may also fit its look-alikes."""
_ALIKE = 1.4
"""Standard deviations by which photos like a tag's examples stand out in the smooth view."""
_MOST_PHOTOS = 4000


class Calibration(NamedTuple):
    """One row a tag."""

    belief: Belief
    completeness: Floats
    named: Mask
    """Whether the name is of something visible, and the examples, if any, bear it out."""


def calibrate(held_out: HeldOut, habit: float | None) -> Calibration:
    """Weigh each tag's views. `habit` is the user's usual completeness, or None to find it out.

    A tag on a third of all dogs may be `Dog`, applied lazily, or `Rex`, whom the pixels cannot tell
    from other dogs. Only the name says which, so only a named tag may be found very incomplete.
    """
    labels = held_out.labels
    weights = held_out.weights * held_out.judged
    examples = ((labels > 0) * weights).sum(axis=1)
    fitting = _name_fits(held_out, (labels > 0) * weights)
    named = fitting & held_out.visible & ((examples == 0) | _name_is_meant(held_out))
    floor = np.where(named, 0.02, np.clip(0.9 * (habit or USUAL_COMPLETENESS), LEAST_COMPLETE, 0.9))
    share = (examples + 0.1) / (weights.sum(axis=1) + 10)
    prior = _prior(held_out, fitting, named, share, habit)
    # Examples from one shoot repeat each other, so all photos count for less in proportion.
    weights *= np.divide(
        held_out.evidence, examples, out=np.zeros(len(examples)), where=examples > 0
    ).clip(max=1)[:, None]
    weights[labels < 0] = np.broadcast_to(held_out.examples.weights, labels.shape)[labels < 0]
    belief = posterior(*_thinned(held_out.views, labels, weights), prior, floor)
    # Holding an example out lowers its own score a little, which a falling curve could exploit.
    falling = belief.mean[:, SHARP] + belief.mean[:, SMOOTH] < 0
    belief.mean[falling], belief.covariance[falling] = (
        prior.mean[falling],
        prior.covariance[falling],
    )
    complete = completeness(belief.mean[:, -1], floor)
    belief.mean[:, -2] += named * (1 - complete) * _incidental(held_out, belief)
    belief.mean[:, -2] -= _UNTRIED / (1 + held_out.evidence)
    return Calibration(belief, complete, named)


def usual_completeness(found: Calibration) -> float:
    """The user's habit, from the named tags whose completeness the examples pin down."""
    certainty = found.named / (found.belief.covariance[:, -1, -1] + 1)
    odds = certainty @ logit(found.completeness.clip(max=0.99)) + 0.5 * logit(USUAL_COMPLETENESS)
    return float(expit(odds / (certainty.sum() + 0.5)))


def _incidental(held_out: HeldOut, belief: Belief) -> Floats:
    """The log-odds that a fit to a sparing user's tags is short by.

    Such a user tags what a photo is about, so the fit misses photos that merely show the thing,
    and the commoner the thing is, the more of those there are.
    """
    odds = (belief.mean[:, None, :3].astype(np.float32) @ held_out.views)[:, 0]
    common = expit(odds + belief.mean[:, [3]]).sum(axis=1) / max(1, odds.shape[1])
    known = held_out.evidence / (held_out.evidence + 30)
    return np.asarray(known * np.clip(0.8 * np.log(common / 0.01 + 1e-9), 0, 2))


def _name_is_meant(held_out: HeldOut) -> Mask:
    """Whether a name describes some example, and the photos that it describes better are alike.

    `Daisy` on three dogs is no flower, however few three examples are.
    """
    views, has = held_out.views, held_out.labels > 0
    best = np.max(views[:, NAME], axis=1, where=has, initial=-np.inf)
    favourites = views[:, NAME] > best[:, None]
    count = favourites.sum(axis=1)
    alike = (views[:, SMOOTH] * favourites).sum(axis=1) >= _ALIKE * count
    return np.asarray((best + held_out.means[:, NAME] > 0) & (alike | (count <= has.sum(axis=1))))


def _name_fits(held_out: HeldOut, examples: Floats) -> Mask:
    """Whether a tag's name picks out its examples about as well as the learned model does."""
    views, evidence = held_out.views, held_out.evidence
    lift = (views @ examples[:, :, None])[:, :, 0] / examples.sum(axis=1, keepdims=True).clip(1e-9)
    lift /= np.sqrt(np.einsum("tvp,tvp->tv", views, views) / max(1, views.shape[2])).clip(1)
    expected = np.where(held_out.visible, 1.5, 0.3)
    by_name = (evidence * lift[:, NAME] + expected) / (evidence + 1)
    return np.asarray(by_name >= 0.5 * np.maximum(lift[:, SMOOTH], 0.7))


def _prior(
    held_out: HeldOut, fitting: Mask, named: Mask, share: Floats, habit: float | None
) -> Belief:
    """A fitting name starts alone, and gives way to the learned views as the examples grow."""
    evidence = held_out.evidence
    learned = 0.55 * np.sqrt(evidence / (evidence + 8))
    mean, spread = np.zeros((2, len(evidence), 5))
    # The sharp view fits its labels closely, so it pays only where they are many and complete.
    sharp = (habit or 0.5) ** 2 * evidence / (evidence + 30)
    mean[:, SHARP], spread[:, SHARP] = 2 * learned * sharp, 0.01 + 0.4 * learned
    mean[:, SMOOTH], spread[:, SMOOTH] = 2 * learned * (1 - sharp), 0.01 + 0.5 * learned
    mean[:, NAME], spread[:, NAME] = np.where(fitting, 1 - learned, 0.1), 0.15
    mean[:, -2] = np.where(named, held_out.means[:, NAME], logit(share) - 1)
    spread[:, -2] = np.where(named, 1.3, 3)
    mean[:, -1] = np.where(named, logit(habit or 0.5), 1)
    spread[:, -1] = np.where(named, 1.2 if habit else 2.5, 1.5)
    # How steep the whole curve is, is far less certain than the views' shares in it.
    steepness = mean * [1, 1, 1, 1, 0] * (1.5 * learned)[:, None]
    covariance = spread[:, :, None] ** 2 * np.eye(5) + steepness[:, :, None] * steepness[:, None]
    return Belief(mean, covariance)


def _thinned(views: Floats, labels: Integers, weights: Floats) -> tuple[Floats, Integers, Floats]:
    """A weighted sample of the photos that favours those which tell most (priority sampling)."""
    photos = labels.shape[1]
    if photos <= _MOST_PHOTOS:
        return views, labels, weights
    importance = np.maximum(labels != 0, expit(1.5 * views[:, SMOOTH] - 3) + 0.02)
    priority = importance / (1 - np.random.default_rng(0).random(photos, np.float32))
    order = np.argpartition(-priority, _MOST_PHOTOS, axis=1)
    kept, cut = order[:, :_MOST_PHOTOS], np.take_along_axis(priority, order[:, [_MOST_PHOTOS]], 1)
    weights = weights * np.maximum(1, cut / importance)
    labels, weights = np.take_along_axis(labels, kept, 1), np.take_along_axis(weights, kept, 1)
    return np.take_along_axis(views, kept[:, None], 2), labels, weights
