"""Gabor filters, and JEC's two features from them, after Makadia et al."""

from functools import cache

import numpy as np
from scipy import fft

from kintag.arrays import Floats, Pixels
from kintag.features.classic.pixels import block_means, grey_square

_SIDE = 128
_SCALES, _ORIENTATIONS = 3, 4
_BLOCKS = 8
_PHASES = 8

WIDTH = _SCALES * _ORIENTATIONS * _BLOCKS**2


@cache
def filter_bank(side: int, scales: int, orientations: int) -> Floats:
    """Oliva and Torralba's filters (scales × orientations, side, side), in the FFT's layout."""
    fy, fx = np.meshgrid(fft.fftfreq(side), fft.fftfreq(side), indexing="ij")
    peaks = 0.3 / 1.85 ** np.arange(scales).reshape(-1, 1, 1, 1)
    turns = np.pi * np.arange(orientations).reshape(-1, 1, 1) / orientations
    off_axis = (np.arctan2(fy, fx) + turns + np.pi) % (2 * np.pi) - np.pi
    # Fewer orientations need wider filters to cover the half circle.
    narrowness = 2 * np.pi * (orientations / 8) ** 2
    gains = np.exp(-3.5 * (np.hypot(fx, fy) / peaks - 1) ** 2 - narrowness * off_axis**2)
    # Gains this small change no result, and as subnormal numbers they slow the transforms down.
    gains[gains < 1e-8] = 0
    return np.asarray(gains.reshape(-1, side, side), np.float32)


def gabor(rgb: Pixels) -> tuple[Floats, Floats]:
    """Each filter's mean magnitude, and its mean phase in 8 levels, over 16 × 16 blocks: (768,)."""
    square = grey_square(rgb, _SIDE)
    spectrum = fft.fft2(square - square.mean())
    responses = fft.ifft2(spectrum * filter_bank(_SIDE, _SCALES, _ORIENTATIONS), overwrite_x=True)
    magnitudes = block_means(np.abs(responses), _BLOCKS)
    turns = np.angle(block_means(responses, _BLOCKS)) / (2 * np.pi)
    return magnitudes.ravel(), np.ravel(np.floor(turns * _PHASES) % _PHASES)
