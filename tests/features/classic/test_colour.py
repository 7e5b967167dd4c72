import colorsys
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from kintag.features.classic.colour import SPACES, banded_colour_histogram, colour_histogram


def plain(colour):
    return np.full((6, 6, 3), colour, np.uint8)


@given(arrays(np.uint8, st.tuples(st.sampled_from([3, 6, 9]), st.integers(1, 8), st.just(3))))
def test_rgb_histograms_match_numpy(rgb):
    def counts(part, bins):
        return np.histogramdd(part.reshape(-1, 3), bins, [(0, 256)] * 3)[0].ravel()

    pixels = rgb.size / 3
    bands = np.concatenate([counts(band, 12) for band in np.split(rgb, 3)])
    assert np.allclose(colour_histogram(rgb, "rgb"), counts(rgb, 16) / pixels)
    assert np.allclose(banded_colour_histogram(rgb, "rgb"), bands / pixels)


@pytest.mark.parametrize("colour", [(200, 90, 30), (20, 150, 75), (90, 40, 230)])
def test_hsv_cell_matches_colorsys(colour):
    cell = [int(16 * value) for value in colorsys.rgb_to_hsv(*np.divide(colour, 255))]
    assert colour_histogram(plain(colour), "hsv").reshape(16, 16, 16)[*cell] == 1


def test_lab_puts_green_and_magenta_at_the_ends_of_a_and_blue_and_yellow_at_those_of_b():
    def cell(colour):
        return np.unravel_index(colour_histogram(plain(colour), "lab").argmax(), (16, 16, 16))

    assert (cell((0, 255, 0))[1], cell((255, 0, 255))[1]) == (0, 15)
    assert (cell((0, 0, 255))[2], cell((255, 255, 0))[2]) == (0, 15)


@pytest.mark.parametrize("space", SPACES)
def test_no_colour_falls_outside_the_bins(space):
    cube = np.array([*itertools.product(range(0, 256, 5), repeat=3)], np.uint8).reshape(52, -1, 3)
    assert colour_histogram(cube, space).sum(dtype=float) == pytest.approx(1, abs=1e-6)
