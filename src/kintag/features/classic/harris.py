"""Mikolajczyk and Schmid's Harris-Laplace detector, at one scale of a pyramid."""

import cv2
import numpy as np

from kintag.arrays import Floats, Integers

SCALE_STEP = 2**0.5
"""The ratio between one scale and the next."""

_SCALE = 0.95
_DERIVATIVE_SCALE = 0.7 * _SCALE
_TRACE_WEIGHT = 0.04
# Low, so that small and soft photos still have regions. Cornerness is in (grey levels a pixel)⁴.
_WEAKEST = 1e-3


def harris_laplace(grey: Floats) -> Integers:
    """The corners (points, 2) whose Laplacian is stronger at this scale than at the two next."""
    strength = cornerness(grey)
    corners = (strength > _WEAKEST) & (strength == cv2.dilate(strength, np.ones((3, 3), np.uint8)))
    finer, here, coarser = (_laplacian(grey, _SCALE * SCALE_STEP**step) for step in (-1, 0, 1))
    chosen = corners & (here > finer) & (here > coarser)
    return np.argwhere(chosen[1:-1, 1:-1]) + 1


def cornerness(grey: Floats) -> Floats:
    """Harris's measure (height, width): det − 0.04 trace² of the second moment matrix."""
    smooth = _blur(grey, _DERIVATIVE_SCALE)
    dx = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, ksize=1, scale=0.5)
    dy = cv2.Sobel(smooth, cv2.CV_32F, 0, 1, ksize=1, scale=0.5)
    xx, xy, yy = (_blur(cv2.multiply(a, b), _SCALE) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
    return xx * yy - xy**2 - _TRACE_WEIGHT * (xx + yy) ** 2


def _laplacian(grey: Floats, scale: float) -> Floats:
    return np.abs(cv2.Laplacian(_blur(grey, scale), cv2.CV_32F, ksize=1, scale=scale**2))


def _blur(values: cv2.typing.MatLike, scale: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(values, (0, 0), scale))
