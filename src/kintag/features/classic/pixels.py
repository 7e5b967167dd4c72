"""The copies of a photo that the descriptors read, and its three horizontal bands."""

import math

import cv2
import numpy as np
from PIL.Image import Image, Resampling

from kintag.arrays import Floats, Pixels

SIDE = 256
"""A photo with more pixels than a square of this side is reduced to that many."""
BANDS = 3

_SHORTEST, _LONGEST = 32, 1024


def working_copy(image: Image) -> Pixels:
    """The RGB pixels (height, width, 3) at a size that bounds the work and holds some patches."""
    scale = min(1.0, SIDE / math.sqrt(image.width * image.height))
    width, height = (min(max(round(side * scale), _SHORTEST), _LONGEST) for side in image.size)
    return np.asarray(image.convert("RGB").resize((width, height), Resampling.BICUBIC))


def grey(rgb: Pixels) -> Floats:
    """Luma (height, width), from 0 to 255."""
    return np.asarray(cv2.cvtColor(rgb.astype(np.float32), cv2.COLOR_RGB2GRAY))


def grey_square(rgb: Pixels, side: int) -> Floats:
    """Luma (side, side) of the whole photo, squeezed to a square."""
    return np.asarray(cv2.resize(grey(rgb), (side, side), interpolation=cv2.INTER_AREA))


def block_means(maps: Floats, blocks: int) -> Floats:
    """The means (maps, blocks, blocks) of square `maps` (maps, side, side) over a grid."""
    side = maps.shape[-1] // blocks
    rows = maps.reshape(len(maps), blocks, side, -1).mean(axis=2)
    return np.asarray(rows.reshape(len(maps), blocks, blocks, side).mean(axis=3))
