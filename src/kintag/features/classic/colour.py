"""Joint colour histograms in RGB, LAB and HSV."""

from typing import Literal

import cv2
import numpy as np

from kintag.arrays import Floats, Pixels
from kintag.features.classic.pixels import BANDS

Space = Literal["rgb", "lab", "hsv"]

SPACES: tuple[Space, ...] = ("rgb", "lab", "hsv")
BINS = 16
BINS_IN_BANDS = 12

_FULL = (0, 256, 0, 256, 0, 256)
# No sRGB colour has an 8-bit a or b outside these limits, so bins beyond them would stay empty.
_RANGES = {"rgb": _FULL, "hsv": _FULL, "lab": (0, 256, 42, 227, 20, 224)}
_CONVERSIONS = {"lab": cv2.COLOR_RGB2LAB, "hsv": cv2.COLOR_RGB2HSV_FULL}


def colour_histogram(rgb: Pixels, space: Space) -> Floats:
    """The share of the pixels (16³,) in each cell of the colour space."""
    return _counts(_convert(rgb, space), space, BINS) / (rgb.size // 3)


def banded_colour_histogram(rgb: Pixels, space: Space) -> Floats:
    """The share of the pixels (3 × 12³,) in each band, from the top, and cell."""
    bands = np.array_split(_convert(rgb, space), BANDS)
    return np.concatenate([_counts(b, space, BINS_IN_BANDS) for b in bands]) / (rgb.size // 3)


def _convert(rgb: Pixels, space: Space) -> Pixels:
    return rgb if space == "rgb" else np.asarray(cv2.cvtColor(rgb, _CONVERSIONS[space]))


def _counts(pixels: Pixels, space: Space, bins: int) -> Floats:
    return np.ravel(cv2.calcHist([pixels], (0, 1, 2), None, (bins,) * 3, _RANGES[space]))
