"""Lowe's SIFT descriptor, upright and at one scale, for many patches at once.

Patches overlap, so the gradients are pooled once for the whole photo and each descriptor only
looks up its 16 cells.
"""

import cv2
import numpy as np
from numba import njit

from kintag.arrays import Floats, Integers

WIDTH = 128
CELL = 4
"""The side of a cell in pixels. A patch is 4 × 4 cells."""

_ORIENTATIONS = 8
_BLUR = 0.6
_CLIP = 0.2
# Below this contrast, about half a grey level a pixel, normalising would only magnify noise.
_FLAT = 8.0

_TENT = (1 - np.abs(np.arange(1 - CELL, CELL)) / CELL).astype(np.float32)
_CENTRES = np.arange(4) - 1.5
_WINDOW = np.exp(-(_CENTRES[:, None] ** 2 + _CENTRES**2) / 8).astype(np.float32)


def sift(grey: Floats, points: Integers) -> Floats:
    """Descriptors (points, 128) of the patches round `points` (points, 2), each a row and column.

    Values are ordered by row, column and orientation. They have length 1, or less if the patch is
    nearly flat.
    """
    smooth = cv2.GaussianBlur(grey, (0, 0), _BLUR)
    rightward = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, ksize=1, scale=0.5)
    upward = cv2.Sobel(smooth, cv2.CV_32F, 0, 1, ksize=1, scale=-0.5)
    magnitudes, angles = cv2.cartToPolar(rightward, upward)
    maps = _orientation_maps(np.asarray(magnitudes, np.float32), np.asarray(angles, np.float32))
    cells = cv2.sepFilter2D(maps, -1, _TENT, _TENT, borderType=cv2.BORDER_CONSTANT)
    return np.asarray(_descriptors(np.asarray(cells), points))


@njit(cache=True, nogil=True, fastmath=True)
def _orientation_maps(magnitudes: Floats, angles: Floats) -> Floats:
    """Each pixel's gradient (height, width, 8), shared between the two nearest orientations."""
    height, width = angles.shape
    maps = np.zeros((height, width, _ORIENTATIONS), np.float32)
    for y in range(height):
        for x in range(width):
            position = angles[y, x] * np.float32(_ORIENTATIONS / (2 * np.pi))
            below = int(position)
            share = (position - np.float32(below)) * magnitudes[y, x]
            maps[y, x, below % _ORIENTATIONS] = magnitudes[y, x] - share
            maps[y, x, (below + 1) % _ORIENTATIONS] = share
    return maps


@njit(cache=True, nogil=True, fastmath=True)
def _descriptors(cells: Floats, points: Integers) -> Floats:
    descriptors = np.zeros((len(points), WIDTH), np.float32)
    for point in range(len(points)):
        values = descriptors[point]
        for row in range(4):
            y = points[point, 0] + row * CELL - 3 * CELL // 2
            for column in range(4):
                x = points[point, 1] + column * CELL - 3 * CELL // 2
                if 0 <= y < cells.shape[0] and 0 <= x < cells.shape[1]:
                    first = (4 * row + column) * _ORIENTATIONS
                    for turn in range(_ORIENTATIONS):
                        values[first + turn] = _WINDOW[row, column] * cells[y, x, turn]
        contrast = _length(values)
        if contrast > 0:
            ceiling = np.float32(_CLIP * contrast)
            for i in range(WIDTH):
                values[i] = min(values[i], ceiling)
            values *= np.float32(min(1.0, contrast / _FLAT) / _length(values))
    return descriptors


@njit(cache=True, nogil=True, fastmath=True)
def _length(values: Floats) -> float:
    total = np.float32(0)
    for i in range(WIDTH):
        total += values[i] * values[i]
    return float(np.sqrt(total))
