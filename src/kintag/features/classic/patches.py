"""SIFT and robust hue at every scale, on a dense grid and on Harris-Laplace regions."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from kintag.arrays import Floats, Integers, Pixels
from kintag.features.classic.harris import SCALE_STEP, harris_laplace
from kintag.features.classic.hue import robust_hue
from kintag.features.classic.pixels import BANDS, SIDE, grey
from kintag.features.classic.sift import CELL, sift

_STEP = 5
_SMALLEST_LEVEL = 6 * CELL


@dataclass(frozen=True)
class Patches:
    """Descriptors (patches, width), and the band (patches,) in which each patch's centre lies."""

    descriptors: Floats
    bands: Integers


def describe_patches(rgb: Pixels) -> dict[str, Patches]:
    """The patches of `dense-sift`, `harris-sift`, `dense-hue` and `harris-hue`. None is empty.

    Patches have one size in pixels, so each level of the pyramid is one scale.
    """
    levels = list(_pyramid(rgb))
    greys = [grey(level) for level in levels]
    grids = [dense_grid(*level.shape) for level in greys]
    corners = [harris_laplace(level) for level in greys]
    if not any(map(len, corners)):
        # An empty histogram would be nearer to every photo than photos are to each other.
        corners[0] = np.array([greys[0].shape]) // 2
    points = [np.concatenate(both) for both in zip(grids, corners, strict=True)]
    on_grid = np.concatenate(
        [np.arange(len(p)) < len(g) for p, g in zip(points, grids, strict=True)]
    )
    bands = np.concatenate([BANDS * p[:, 0] // len(g) for p, g in zip(points, greys, strict=True)])
    described = {
        "sift": np.concatenate(list(map(sift, greys, points))),
        "hue": np.concatenate(list(map(robust_hue, levels, points))),
    }
    return {
        f"{detector}-{name}": Patches(descriptors[chosen], bands[chosen])
        for name, descriptors in described.items()
        for detector, chosen in (("dense", on_grid), ("harris", ~on_grid))
    }


def dense_grid(height: int, width: int) -> Integers:
    """Evenly spaced points (points, 2), centred, with every SIFT cell inside the photo."""
    margin = 3 * CELL // 2
    rows, columns = (
        np.arange(margin + (side - 1 - 2 * margin) % _STEP // 2, side - margin, _STEP)
        for side in (height, width)
    )
    return np.column_stack([np.repeat(rows, len(columns)), np.tile(columns, len(rows))])


def _pyramid(rgb: Pixels) -> Iterator[Pixels]:
    """Ever smaller copies. A small photo starts enlarged, or its finest detail has no patches."""
    height, width = rgb.shape[:2]
    zoom = min(max(SIDE / (height * width) ** 0.5, 1), SCALE_STEP)
    while round(zoom * min(height, width)) >= _SMALLEST_LEVEL:
        size = round(zoom * width), round(zoom * height)
        method = cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA
        yield np.asarray(cv2.resize(rgb, size, interpolation=method))
        zoom /= SCALE_STEP
