import numpy as np
from scipy.spatial.distance import cdist

from kintag.features.classic.patches import Patches
from kintag.features.classic.words import Bag


def test_counts_each_patch_under_its_band_and_nearest_word():
    random = np.random.default_rng(0)
    words, descriptors = random.random((20, 8), np.float32), random.random((700, 8), np.float32)
    bands = random.integers(0, 3, 700)
    expected = np.zeros((3, 20))
    np.add.at(expected, (bands, cdist(descriptors, words).argmin(axis=1)), 1 / 700)
    assert np.allclose(Bag(words)(Patches(descriptors, bands)), expected.ravel())
