import numpy as np

from kintag.features.classic.gabor import gabor


def test_magnitude_is_half_the_amplitude_of_the_matching_stripes_where_they_are(stripes):
    rgb = stripes(0, 21 / 128)
    rgb[64:] = 128
    magnitudes = gabor(rgb)[0].reshape(3, 4, 8, 8)
    assert magnitudes[1, 0].max() == magnitudes.max()
    assert np.allclose(magnitudes[1, 0, 1:3], 50, atol=1)
    assert np.allclose(magnitudes[1, 0, 5:7], 0, atol=1)


def test_a_negative_has_the_same_magnitudes_and_opposite_phases(texture):
    (magnitudes, phases), (negative, opposite) = gabor(texture), gabor(255 - texture)
    assert np.allclose(magnitudes, negative, rtol=1e-3)
    assert set(phases) == set(range(8))
    assert np.mean((phases - opposite) % 8 == 4) > 0.99
