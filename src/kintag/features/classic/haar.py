"""JEC's Haar features, after Makadia et al."""

import numpy as np

from kintag.arrays import Floats, Pixels
from kintag.features.classic.pixels import grey_square

_SIDE = 64

WIDTH = 3 * (_SIDE // 2) ** 2


def haar(rgb: Pixels) -> tuple[Floats, Floats]:
    """The magnitudes and signs (3,072,) of horizontal, vertical and diagonal 2 × 2 responses."""
    # Whole grey levels, so that a flat block has the sign 0 and not that of a rounding error.
    square = np.rint(grey_square(rgb, _SIDE))
    a, b, c, d = square[::2, ::2], square[::2, 1::2], square[1::2, ::2], square[1::2, 1::2]
    responses = np.ravel([a + b - c - d, a - b + c - d, a - b - c + d]) / 2
    return np.abs(responses), np.sign(responses)
