"""Visual words: k-means vocabularies of patches, and a photo's bag of them."""

import warnings
from collections.abc import Iterable

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from kintag.arrays import Floats, Pixels
from kintag.features.classic import hue, sift
from kintag.features.classic.patches import Patches, describe_patches
from kintag.features.classic.pixels import BANDS
from kintag.progress import Progress

SHAPES = {
    "dense-sift": (1000, sift.WIDTH),
    "harris-sift": (1000, sift.WIDTH),
    "dense-hue": (100, hue.WIDTH),
    "harris-hue": (100, hue.WIDTH),
}
"""Each vocabulary's words and their width."""

_PATCHES_A_PHOTO = 100
_ITERATIONS = 20
_SEED = 0
# So few patches at a time that their scores stay in the processor's cache.
_BLOCK = 256


def learn_words(photos: Iterable[Pixels], progress: Progress) -> dict[str, Floats]:
    """The four vocabularies, from a seeded sample of each photo's patches."""
    random = np.random.default_rng(_SEED)
    samples: dict[str, list[Floats]] = {name: [] for name in SHAPES}
    for rgb in photos:
        for name, patches in describe_patches(rgb).items():
            chosen = random.permutation(len(patches.bands))[:_PATCHES_A_PHOTO]
            samples[name].append(patches.descriptors[chosen])
    words: dict[str, Floats] = {}
    for name, (count, _) in SHAPES.items():
        progress("Learning visual words", len(words), len(SHAPES))
        words[name] = _centres(np.concatenate(samples[name]), count)
    progress("Learning visual words", len(words), len(SHAPES))
    return words


def _centres(descriptors: Floats, count: int) -> Floats:
    distinct, repeats = np.unique(descriptors, axis=0, return_counts=True)
    if len(distinct) <= count:
        return np.resize(distinct, (count, distinct.shape[1]))
    means = KMeans(count, init="random", n_init=1, max_iter=_ITERATIONS, random_state=_SEED)
    # Plain photos can leave some words the same, which does no harm.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return np.asarray(means.fit(distinct, sample_weight=repeats).cluster_centers_)


class Bag:
    """Counts patches by their nearest word in `words` (words, width)."""

    def __init__(self, words: Floats) -> None:
        # The nearest word has the largest x·w − |w|²/2, which is one product if x ends with a 1.
        self._scoring = np.vstack([words.T, -(words**2).sum(axis=1) / 2])

    def __call__(self, patches: Patches) -> Floats:
        """The share of the patches (3 × words,) in each band, from the top, and word."""
        count, words = len(patches.bands), self._scoring.shape[1]
        extended = np.column_stack([patches.descriptors, np.ones(count, np.float32)])
        blocks = (extended[start : start + _BLOCK] for start in range(0, count, _BLOCK))
        nearest = np.concatenate([(block @ self._scoring).argmax(axis=1) for block in blocks])
        return np.bincount(patches.bands * words + nearest, minlength=BANDS * words) / count
