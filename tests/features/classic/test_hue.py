import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kintag.features.classic.hue import robust_hue


def plain_hue(rgb, row, column):
    """The published recipe, pixel by pixel."""
    histogram, brightness = np.zeros(36), 0
    for y, x in np.ndindex(rgb.shape[:2]):
        if -10 <= y - row < 10 and -10 <= x - column < 10:
            r, g, b = rgb[y, x].tolist()
            window = math.exp(-((y - row + 0.5) ** 2 + (x - column + 0.5) ** 2) / 50)
            hue = math.atan2(r + g - 2 * b, math.sqrt(3) * (r - g)) + math.pi
            saturation = math.sqrt(2 / 3 * (r * r + g * g + b * b - r * g - r * b - g * b) + 0.01)
            histogram[int(hue / (2 * math.pi) * 36)] += window * saturation
            brightness += window * (r + g + b)
    for _ in range(2):
        histogram = (np.roll(histogram, 1) + 2 * histogram + np.roll(histogram, -1)) / 4
    return histogram / (histogram.sum() + brightness)


@given(st.integers(0, 99), st.integers(0, 23), st.integers(0, 29))
def test_matches_the_recipe_even_at_the_edges(seed, row, column):
    # Channels never tie and none is the mean of the others, so no hue is on a bin's boundary.
    rgb = (np.random.default_rng(seed).integers(0, 36, (24, 30, 3)) * 7 + (0, 1, 3)).astype(
        np.uint8
    )
    ours = robust_hue(rgb, np.array([(row, column)]))[0]
    assert np.allclose(ours, plain_hue(rgb, row, column), atol=1e-5)


def test_grey_patches_stay_near_zero_and_shade_changes_nothing():
    def describe(colour):
        return robust_hue(np.full((20, 20, 3), colour, np.uint8), np.array([(10, 10)]))

    assert describe((120, 120, 120)).sum() < 1e-3
    assert np.allclose(describe((200, 80, 40)), describe((100, 40, 20)), atol=1e-5)
