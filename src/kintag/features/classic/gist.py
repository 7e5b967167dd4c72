"""Oliva and Torralba's Gist: the energy at 4 scales and 8 orientations on a 4 × 4 grid."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from kintag.arrays import Floats, Integers, Pixels
from kintag.features.classic.gabor import filter_bank
from kintag.features.classic.pixels import block_means, grey_square

_SIDE = 128
_MARGIN = 16
_PADDED = _SIDE + 2 * _MARGIN
_ORIENTATIONS = 8
_BLOCKS = 4
# A filter passes only a small part of the spectrum. Transforming that part alone gives its
# response at every second or fourth pixel, which is enough for a block's mean.
_STRIDES = (2, 2, 4, 4)

WIDTH = len(_STRIDES) * _ORIENTATIONS * _BLOCKS**2


def gist(rgb: Pixels) -> Floats:
    """The descriptor (512,), ordered by scale, orientation, row and column."""
    spectrum = fft.fft2(np.pad(_prefilter(grey_square(rgb, _SIDE)), _MARGIN, "symmetric")).ravel()
    energies = []
    for scale, stride in enumerate(_STRIDES):
        frequencies, gains = _passbands(scale)
        responses = fft.ifft2(spectrum[frequencies] * gains, overwrite_x=True)
        inside = slice(_MARGIN // stride, -_MARGIN // stride)
        energies.append(block_means(np.abs(responses[:, inside, inside]), _BLOCKS))
    return np.ravel(energies)


def _prefilter(square: Floats) -> Floats:
    """Stretch to 0..255, take logarithms, remove the lighting and even out the contrast."""
    stretched = (square - square.min()) * (255 / max(float(np.ptp(square)), 1.0))
    logs = np.pad(np.log1p(stretched), _MARGIN, "symmetric")
    detail = logs - _low_pass(logs)
    even = detail / (0.2 + np.sqrt(np.abs(_low_pass(detail**2))))
    return np.asarray(even[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN])


def _low_pass(padded: Floats) -> Floats:
    return np.asarray(fft.irfft2(fft.rfft2(padded) * _low_pass_gains(), padded.shape))


@cache
def _low_pass_gains() -> Floats:
    """Half the gain at 4 cycles a photo."""
    cycles = _SIDE * np.hypot(fft.fftfreq(_PADDED)[:, None], fft.rfftfreq(_PADDED))
    gains = 0.5 ** (cycles / 4) ** 2
    return np.where(gains < 1e-8, 0, gains).astype(np.float32)


@cache
def _passbands(scale: int) -> tuple[Integers, NDArray[Any]]:
    """Where in the flat spectrum each filter of a scale lies, and its gains: (8, side, side)."""
    stride = _STRIDES[scale]
    bank = filter_bank(_PADDED, len(_STRIDES), _ORIENTATIONS)
    cycles = fft.fftfreq(_PADDED, 1 / _PADDED)
    # Moves each sample from the corner of the pixels that it stands for to their middle.
    shift = np.exp(1j * np.pi * (stride - 1) * cycles / _PADDED)
    places, gains = [], []
    for gain in bank[scale * _ORIENTATIONS : (scale + 1) * _ORIENTATIONS]:
        rows, columns = (_best_window((gain**2).sum(axis), _PADDED // stride) for axis in (1, 0))
        places.append(rows[:, None] * _PADDED + columns)
        gains.append(gain[np.ix_(rows, columns)] * np.outer(shift[rows], shift[columns]))
    return np.array(places), np.array(gains, np.complex64) / stride**2


def _best_window(energy: Floats, length: int) -> Integers:
    """The `length` neighbouring frequencies that hold the most `energy`."""
    windows = np.lib.stride_tricks.sliding_window_view(fft.fftshift(np.arange(_PADDED)), length)
    return np.asarray(windows[energy[windows].sum(axis=1).argmax()])
