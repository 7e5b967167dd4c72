"""The size and the technical quality of one photo file."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from kintag.arrays import Floats
from kintag.photos.decode import decode
from kintag.photos.formats import RAW_SUFFIXES, identify, suffix_of
from kintag.photos.pillow import open_image
from kintag.photos.span import opened

SIDE = 256
"""Sharpness is judged at this shorter side, so that a photo's size plays no part in it."""


class Look(NamedTuple):
    """What one file is like."""

    width: int
    height: int
    step: float
    """A JPEG's mean quantisation step for brightness: 6 at quality 95, 58 at 50. Otherwise 0."""
    contrast: float
    """The grey levels between the darkest and the brightest pixels, outliers aside."""
    sharpness: float
    """The strongest edges' Laplacian over the contrast. Blurring by 1.5 pixels leaves 0.12."""
    damaged: bool


def look_at(path: Path) -> Look:
    """Raises UnreadableFileError if the file is of no use."""
    decoded = decode(path, SIDE)
    image = decoded.image.convert("L")
    scale = min(1, SIDE / min(image.size))
    size = round(image.width * scale), round(image.height * scale)
    grey = np.asarray(image.resize(size, Image.Resampling.LANCZOS), np.float32)
    contrast = float(np.ptp(np.percentile(grey, [0.5, 99.5])))
    return Look(*_header(path), contrast, _edges(grey) / max(contrast, 1), bool(decoded.damage))


def _edges(grey: Floats) -> float:
    # Only the strongest count, so a sharp subject before a soft background is sharp.
    g = np.pad(grey, 1, "edge")
    laplacian = 4 * grey - g[:-2, 1:-1] - g[2:, 1:-1] - g[1:-1, :-2] - g[1:-1, 2:]
    return float(np.percentile(abs(laplacian), 99.8))


def _header(path: Path) -> tuple[int, int, float]:
    with opened(path) as file:
        kind = identify(file, path.name)
        if kind == "RAW" or (kind == "TIFF" and suffix_of(path.name) in RAW_SUFFIXES):
            import rawpy

            with rawpy.imread(str(path)) as raw:
                return raw.sizes.width, raw.sizes.height, 0.0
        image = open_image(file, kind)
        tables = getattr(image, "quantization", {})
        return image.width, image.height, float(np.mean(tables.get(0, 0)))
