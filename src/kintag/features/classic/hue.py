"""Van de Weijer and Schmid's robust hue descriptor."""

import numpy as np
from numba import njit

from kintag.arrays import Floats, Integers, Pixels

WIDTH = 36

_PATCH = 20
_OFFSETS = np.arange(_PATCH) - (_PATCH - 1) / 2
_WINDOW = np.exp(-(_OFFSETS[:, None] ** 2 + _OFFSETS**2) / (2 * 5**2)).astype(np.float32)

_IDENTITY = np.eye(WIDTH, dtype=np.float32)
_SMOOTH_ONCE = (np.roll(_IDENTITY, 1, 0) + 2 * _IDENTITY + np.roll(_IDENTITY, -1, 0)) / 4
_SMOOTH_TWICE = _SMOOTH_ONCE @ _SMOOTH_ONCE


def robust_hue(rgb: Pixels, points: Integers) -> Floats:
    """Descriptors (points, 36) of the 20 × 20 patches round `points` (points, 2).

    Pixels count by their saturation, because the hue of a grey pixel is noise.
    """
    red, green, blue = np.moveaxis(rgb, 2, 0).astype(np.float32, order="C")
    yellowness, redness = red + green - 2 * blue, 3**0.5 * (red - green)
    turns = np.arctan2(yellowness, redness) / (2 * np.pi) + 0.5
    bins = np.minimum(turns * WIDTH, WIDTH - 1).astype(np.uint8)
    # The same as ⅔ (R² + G² + B² − RG − RB − GB).
    saturation = np.sqrt((yellowness**2 + redness**2) / 6 + 0.01)
    histograms = _histograms(bins, saturation, saturation + red + green + blue, points)
    return np.asarray(histograms @ _SMOOTH_TWICE)


@njit(cache=True, nogil=True, fastmath=True)
def _histograms(bins: Pixels, weights: Floats, norms: Floats, points: Integers) -> Floats:
    """Windowed histograms of `weights`, each divided by the windowed sum of `norms`."""
    height, width = bins.shape
    histograms = np.zeros((len(points), WIDTH), np.float32)
    # Neighbouring pixels mostly share a bin. With a histogram for each column of the patch, one
    # addition need not wait for the last.
    columns = np.zeros((_PATCH, WIDTH), np.float32)
    for point in range(len(points)):
        top, left = points[point, 0] - _PATCH // 2, points[point, 1] - _PATCH // 2
        first, end = max(left, 0), min(left + _PATCH, width)
        columns[:] = 0
        norm = np.float32(0)
        for y in range(max(top, 0), min(top + _PATCH, height)):
            window, row_bins = _WINDOW[y - top, first - left :], bins[y, first:end]
            row_weights, row_norms = weights[y, first:end], norms[y, first:end]
            for x in range(end - first):
                columns[x, row_bins[x]] += window[x] * row_weights[x]
                norm += window[x] * row_norms[x]
        scale = np.float32(1) / norm
        for x in range(_PATCH):
            for hue in range(WIDTH):
                histograms[point, hue] += scale * columns[x, hue]
    return histograms
