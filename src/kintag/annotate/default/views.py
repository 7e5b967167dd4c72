"""Three views of how much a photo looks like a tag: a sharp one, a smooth one, and by its name."""

import numpy as np
from scipy.special import logsumexp

from kintag.arrays import Floats

SHARP, SMOOTH, NAME = range(3)

_KERNEL_WIDTH = 0.3
_SHARP_PENALTY = 0.4
_SMOOTH_PENALTY = 15.0
_INTERCEPT_PENALTY = 1.0
# SigLIP 2's own temperature, and the offset that makes the result log-odds for an average name.
_TEMPERATURE = 112.0
_OFFSET = -0.9
_RIVAL_SHARE = 0.4


def smooth_features(x: Floats) -> Floats:
    """For a heavily penalised linear model, which few or patchy examples cannot lead astray."""
    return np.column_stack([x, np.ones(len(x), np.float32)])


def smooth_penalty(width: int) -> Floats:
    """The penalty (width + 1, width + 1) on `smooth_features`."""
    return np.diag([*[_SMOOTH_PENALTY] * width, _INTERCEPT_PENALTY])


def sharp_features(x: Floats, landmarks: Floats) -> Floats:
    """For a Gaussian-kernel model on landmarks (Nyström), which makes the most of many examples."""
    # Taking off the kernel's usual value keeps the Gram matrix within single precision.
    return smooth_features(_kernel(x, landmarks) - np.float32(np.exp(-2 * _KERNEL_WIDTH)))


def sharp_penalty(landmarks: Floats) -> Floats:
    """The penalty (landmarks + 1, landmarks + 1) on `sharp_features`."""
    penalty = np.pad(_kernel(landmarks, landmarks), (0, 1))
    penalty[np.diag_indices_from(penalty)] += 0.01
    penalty *= _SHARP_PENALTY
    penalty[-1, -1] = _INTERCEPT_PENALTY
    return penalty


def name_level(embeddings: Floats, rivals: Floats) -> Floats:
    """(photos, 1): what a name must beat, from how well each photo matches everyday names.

    Some photos match every text better than others do, and some match one text so well that
    merely related ones should lose.
    """
    matches = _TEMPERATURE * embeddings @ rivals.T
    best, mean = logsumexp(matches, axis=1, keepdims=True), matches.mean(axis=1, keepdims=True)
    return np.asarray(_RIVAL_SHARE * (best + mean) - _OFFSET, np.float32)


def name_odds(embeddings: Floats, names: Floats, level: Floats) -> Floats:
    """Log-odds (photos, names) that a name describes a photo, with no example to go by."""
    return name_odds_of(embeddings @ names.T, level)


def name_odds_of(cosines: Floats, level: Floats) -> Floats:
    """The same from the photos' cosines with the names."""
    return _TEMPERATURE * cosines - level


def paired_name_odds(embeddings: Floats, names: Floats, level: Floats) -> Floats:
    """The same (photos,) for each photo and the name in its own row."""
    return name_odds_of((embeddings * names).sum(axis=1), level[:, 0])


def _kernel(x: Floats, landmarks: Floats) -> Floats:
    exponent = x @ landmarks.T
    exponent *= 2
    exponent -= np.einsum("ij,ij->i", x, x)[:, None]
    exponent -= np.einsum("ij,ij->i", landmarks, landmarks)
    exponent *= _KERNEL_WIDTH
    return np.exp(exponent, out=exponent)
