import numpy as np
from scipy.signal import correlate2d

from kintag.features.classic.haar import haar


def test_matches_filtering_with_the_three_wavelets():
    grey = np.random.default_rng(0).integers(0, 256, (64, 64), np.uint8)
    grey[:8] = 77
    wavelets = [[[1, 1], [-1, -1]], [[1, -1], [1, -1]], [[1, -1], [-1, 1]]]
    expected = np.ravel([correlate2d(grey / 2, w, "valid")[::2, ::2] for w in wavelets])
    magnitudes, signs = haar(np.kron(grey[..., None], np.ones((2, 3, 3), np.uint8)))
    assert np.array_equal(magnitudes, np.abs(expected))
    assert np.array_equal(signs, np.sign(expected))
