"""One tag's SVM: C by cross-validation, and a sigmoid from photos held out."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import average_precision_score

from kintag.annotate.sigmoids import fit_sigmoids
from kintag.annotate.svm_dual import Duals, Sweep, solve, untrained
from kintag.arrays import Floats, Integers, Mask

_HELD_OUT = -1
_ENOUGH_TO_CALIBRATE = 10
_FOLD_SLACK = 5
"""The folds only choose C, so they are solved this much less exactly."""


class Search(NamedTuple):
    """How to choose and fit an SVM; see `TagSVM`."""

    C: Floats
    folds: int
    calibration: float
    tol: float
    max_iter: int
    seed: int


class Selected(NamedTuple):
    """A tag's SVM: α y (photos,), its bias and C, the AP of each C, and its sigmoid's α and β."""

    coefficients: Floats
    bias: float
    C: float
    precisions: Floats
    sigmoid: Floats


def split(truth: Mask, folds: int, calibration: float, seed: int) -> Integers:
    """Each photo's fold, or −1 if it is held out for the sigmoid; stratified."""
    order = np.random.default_rng(seed).permutation(len(truth))
    fold = np.empty(len(truth), np.intp)
    for photos in order[truth[order]], order[~truth[order]]:
        fold[photos] = np.arange(len(photos)) % folds
        fold[photos[: int(calibration * len(photos))]] = _HELD_OUT
    return fold


def select(sweep: Sweep, truth: Mask, search: Search) -> Selected:
    """Cross-validate and fit the SVM for `truth` (photos,)."""
    C, photos = search.C, len(truth)
    if truth.all() or not truth.any():
        sigmoid = _calibrate(np.zeros(photos), truth)
        return Selected(np.zeros(photos), 0, np.nan, np.full(len(C), np.nan), sigmoid)

    fold = split(truth, search.folds, search.calibration, search.seed)
    training = fold != _HELD_OUT
    trains_on = training & (fold != np.arange(search.folds)[:, None])
    signs = np.where(truth, 1, -1).astype(np.float32)
    duals = untrained(signs, (trains_on[:, None] * C[:, None]).reshape(-1, photos))
    # The scores spread less under a small C, so the same error would reorder more of them.
    tolerances = search.tol * np.minimum(C, 1)
    loose = np.tile(tolerances * _FOLD_SLACK, search.folds)
    scores = solve(sweep, signs, duals, loose, search.max_iter)
    unseen = scores.reshape(search.folds, len(C), photos)[fold, :, np.arange(photos)]
    precisions = np.array([average_precision_score(truth[training], s) for s in unseen[training].T])
    best = int(precisions.argmax())

    # The mean of the folds' solutions is feasible for all the training photos, and close.
    start = Duals(*(state[best :: len(C)].mean(axis=0, keepdims=True) for state in duals))
    limits = untrained(signs, C[best] * training[None])
    final = start._replace(lower=limits.lower, upper=limits.upper)
    (scores,) = solve(sweep, signs, final, tolerances[[best]], search.max_iter)
    # A few positives make a poor sigmoid, so a rare tag's also learns from the folds' scores.
    rare = min(truth[~training].sum(), (~truth)[~training].sum()) < _ENOUGH_TO_CALIBRATE
    used = ~training | rare
    sigmoid = _calibrate(np.where(training, unseen[:, best], scores)[used], truth[used])
    return Selected(final.coefficients[0], final.bias[0], C[best], precisions, sigmoid)


def _calibrate(scores: Floats, truth: Mask) -> Floats:
    return fit_sigmoids(scores[:, None], truth[:, None], np.ones(2))[0][:, 0]
