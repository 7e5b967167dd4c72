"""Whether two small grey pictures show the same thing, once one is laid over the other.

A crop shifts and stretches each axis. Gauss-Newton steps find those four numbers, first at half
size, where most pairs already prove different. The verdict rests on the detail that is left.
"""

import math

import numpy as np
from numba import njit

from kintag.arrays import Floats, Pixels

SIDE = 32
_STEPS = 6
_SETTLED = 0.003
_COARSE_BLUR = 0.04
_LEAST_COARSE_CORRELATION = 0.9
_MOST_WARP = 0.35
"""Of a stretch, and of a shift in half widths."""
_GRAIN = 0.05
"""The energy a pixel that rounding and compression leave in a picture of nothing."""
_STRONG_EDGE = 4.0
"""In grey levels. Steeper edges count for less than their size, so that no one outline decides."""


def agreement(first: Pixels, second: Pixels) -> Floats:
    """For each pair of pictures (pairs, SIDE, SIDE), how well their detail agrees: at most 1."""
    fixed, moving = first.astype(np.float32), second.astype(np.float32)
    warps, scores = np.zeros((len(first), 4)), np.zeros(len(first))
    coarse = _align(_halved(fixed), _halved(moving), warps)
    alike = np.flatnonzero(coarse > _LEAST_COARSE_CORRELATION)
    fixed, moving, warps = fixed[alike], moving[alike], warps[alike]
    for pair in np.flatnonzero(_align(fixed, moving, warps) > 0):
        target, moved = _overlap(fixed[pair], moving[pair], warps[pair])
        # Any two horizons agree from top to bottom, so both directions must.
        scores[alike[pair]] = min(_edges_agree(target, moved), _edges_agree(target.T, moved.T))
    return scores


def soft_cells(pixels: int, cells: int, spread: float) -> Floats:
    """Gaussian weights (pixels, cells) that average a row; `spread` is a share of its length."""
    centres, places = ((np.arange(n, dtype=np.float32) + 0.5) / n for n in (cells, pixels))
    weights: Floats = np.exp(-0.5 * ((places[:, None] - centres) / spread) ** 2)
    weights /= weights.sum(axis=0)
    return weights


def _halved(pictures: Floats) -> Floats:
    blur = soft_cells(SIDE, SIDE // 2, _COARSE_BLUR)
    return blur.T @ pictures @ blur


@njit(cache=True, nogil=True)
def _align(fixed: Floats, moving: Floats, warps: Floats) -> Floats:
    """Improve `warps` (pairs, 4): shift and stretch across, then down. Returns the correlations."""
    correlations = np.empty(len(warps))
    for pair in range(len(warps)):
        warp = warps[pair]
        for _ in range(_STEPS):
            target, moved = _overlap(fixed[pair], moving[pair], warp)
            correlations[pair], step = _step(target, moved)
            change = reach = 0.0
            for i in range(4):
                # Shifts come in pixels. The overlap's middle is near enough the picture's.
                step[i] /= 1 if i % 2 else fixed.shape[1] / 2
                warp[i] += step[i]
                change, reach = max(change, abs(step[i])), max(reach, abs(warp[i]))
            if reach > _MOST_WARP:
                correlations[pair] = 0
            if reach > _MOST_WARP or change < _SETTLED:
                break
    return correlations


@njit(cache=True, nogil=True)
def _overlap(fixed: Floats, moving: Floats, warp: Floats) -> tuple[Floats, Floats]:
    """The part that both pictures show, from each, on the pixels of `fixed`."""
    side = len(fixed)
    left, width, first_x = _inside(side, warp[0], warp[1])
    top, height, first_y = _inside(side, warp[2], warp[3])
    target, moved = np.empty((height, width)), np.empty((height, width))
    for y in range(height):
        down = first_y + y * (1 + warp[3])
        row = min(int(down), side - 2)
        upper, lower, below = moving[row], moving[row + 1], down - row
        for x in range(width):
            across = first_x + x * (1 + warp[1])
            column = min(int(across), side - 2)
            near = upper[column] + below * (lower[column] - upper[column])
            far = upper[column + 1] + below * (lower[column + 1] - upper[column + 1])
            target[y, x] = fixed[top + y, left + x]
            moved[y, x] = near + (across - column) * (far - near)
    return target, moved


@njit(cache=True, nogil=True)
def _inside(side: int, shift: float, stretch: float) -> tuple[int, int, float]:
    """Along one axis: the first pixel that lands in the other picture, how many do, and where."""
    middle, scale = (side - 1) / 2, 1 + stretch
    origin = middle + shift * side / 2 - middle * scale
    first = max(0, math.ceil(-origin / scale))
    last = min(side - 1, int((side - 1 - origin) / scale))
    return first, last - first + 1, origin + scale * first


@njit(cache=True, nogil=True, fastmath=True)
def _step(target: Floats, moved: Floats) -> tuple[float, Floats]:
    """The correlation of two pictures, and the warp that would raise it most if they were smooth.

    The slopes are the mean of both pictures', which converges from farther than either's alone.
    """
    _standardise(target)
    _standardise(moved)
    height, width = target.shape
    system, error = np.zeros((4, 5)), 0.0
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            across = (target[y, x + 1] - target[y, x - 1] + moved[y, x + 1] - moved[y, x - 1]) / 4
            down = (target[y + 1, x] - target[y - 1, x] + moved[y + 1, x] - moved[y - 1, x]) / 4
            gap = target[y, x] - moved[y, x]
            terms = across, across * (x - (width - 1) / 2), down, down * (y - (height - 1) / 2), gap
            error += gap * gap
            for i in range(4):
                for j in range(5):
                    system[i, j] += terms[i] * terms[j]
    return 1 - error / (2 * (height - 2) * (width - 2)), _solve(system)


@njit(cache=True, nogil=True, fastmath=True)
def _standardise(picture: Floats) -> None:
    """Take brightness and contrast out, in place."""
    values = picture.ravel()
    mean = square = 0.0
    for value in values:
        mean += float(value / len(values))
        square += float(value * value / len(values))
    gain = 1 / math.sqrt(square - mean * mean + 1e-3)
    for i in range(len(values)):
        values[i] = (values[i] - mean) * gain


@njit(cache=True, nogil=True)
def _solve(system: Floats) -> Floats:
    """Damped normal equations (n, n + 1), by Gauss-Jordan. A call to LAPACK would cost more."""
    size = len(system)
    for pivot in range(size):
        system[pivot, pivot] += 1e-2
        for row in range(size):
            if row != pivot:
                factor = system[row, pivot] / system[pivot, pivot]
                for column in range(size + 1):
                    system[row, column] -= factor * system[pivot, column]
    solution = np.empty(size)
    for row in range(size):
        solution[row] = system[row, size] / system[row, row]
    return solution


def _edges_agree(first: Floats, second: Floats) -> float:
    """The correlation of two pictures' slopes from left to right; near 0 if either has none."""
    a, b = _slopes(first).ravel(), _slopes(second).ravel()
    grain = _GRAIN * len(a)
    return float(a @ b / math.sqrt((a @ a + grain) * (b @ b + grain)))


def _slopes(picture: Floats) -> Floats:
    """Slopes along the rows, less those beside them: shading that any sky has is not detail."""
    slopes = picture[:, 2:] - picture[:, :-2]
    slopes = slopes[:, 2:-2] - (slopes[:, :-4] + slopes[:, 4:]) / 2
    softened: Floats = slopes / np.sqrt(1 + np.abs(slopes) / _STRONG_EDGE)
    return softened
