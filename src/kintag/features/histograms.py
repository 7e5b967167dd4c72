"""Sums over the bins that two histograms share, which is all that L1 and chi-squared need.

One side is sparse, so its empty bins cost nothing. The other is a dense tile of LANES photos,
bin by bin, so that each occupied bin meets all of them in a few vector instructions.
"""

import numpy as np
from numba import njit

from kintag.arrays import Floats, Integers, Sparse

LANES = 128
_EMPTY = np.float32(1e18)
"""The reciprocal of an empty bin. The product of two still fits in float32."""


def sum_of_minima(photos: Floats, histograms: Sparse) -> Floats:
    """Σ min(a, b), (photos, histograms), for at most LANES photos and no negative values."""
    sums = np.empty((len(photos), histograms.shape[0]), np.float32)
    _minima(_tile(photos), histograms.indptr, histograms.indices, histograms.data, sums)
    return sums


def sum_of_harmonics(photos: Floats, histograms: Sparse) -> Floats:
    """Σ ab / (a + b), (photos, histograms), for at most LANES photos and no negative values."""
    sums = np.empty((len(photos), histograms.shape[0]), np.float32)
    reciprocals = 1 / np.maximum(_tile(photos), 1 / _EMPTY)
    _harmonics(reciprocals, histograms.indptr, histograms.indices, histograms.data, sums)
    return sums


def _tile(photos: Floats) -> Floats:
    tile = np.zeros((photos.shape[1], LANES), np.float32)
    tile[:, : len(photos)] = photos.T
    return tile


@njit(cache=True, nogil=True, inline="always")
def _entry(bins: Integers, values: Floats, at: int, end: int) -> tuple[np.uint64, np.float32]:
    """A bin and its value; past the end of the row, an empty bin."""
    if at < end:
        return np.uint64(bins[at]), np.float32(values[at])
    return np.uint64(0), np.float32(0)


@njit(cache=True, nogil=True, fastmath=True)
def _minima(tile: Floats, starts: Integers, bins: Integers, values: Floats, sums: Floats) -> None:
    total = np.empty(LANES, np.float32)
    for row in range(len(starts) - 1):
        total[:] = 0
        end = starts[row + 1]
        # Four bins a step, so that the totals are loaded and stored a quarter as often.
        for at in range(starts[row], end, 4):
            i, a = _entry(bins, values, at, end)
            j, b = _entry(bins, values, at + 1, end)
            k, c = _entry(bins, values, at + 2, end)
            m, d = _entry(bins, values, at + 3, end)
            for lane in range(LANES):
                first = min(a, tile[i, lane]) + min(b, tile[j, lane])
                total[lane] += first + min(c, tile[k, lane]) + min(d, tile[m, lane])
        for lane in range(len(sums)):
            sums[lane, row] = total[lane]


@njit(cache=True, nogil=True, error_model="numpy")
def _harmonics(
    tile: Floats, starts: Integers, bins: Integers, values: Floats, sums: Floats
) -> None:
    """ab / (a + b) is 1 / (1/a + 1/b), and two such terms can share one division."""
    total = np.empty(LANES, np.float32)
    one = np.float32(1)
    for row in range(len(starts) - 1):
        total[:] = 0
        end = starts[row + 1]
        for at in range(starts[row], end, 2):
            i, a = _entry(bins, values, at, end)
            j, b = _entry(bins, values, at + 1, end)
            a, b = min(one / a, _EMPTY), min(one / b, _EMPTY)
            for lane in range(LANES):
                x, y = a + tile[i, lane], b + tile[j, lane]
                total[lane] += (x + y) / (x * y)
        for lane in range(len(sums)):
            sums[lane, row] = total[lane]
