import numpy as np
import pytest
from scipy import ndimage


@pytest.fixture
def texture():
    """Seeded RGB pixels (128, 128, 3) with detail at several scales."""
    noise = np.random.default_rng(0).normal(size=(3, 128, 128, 3))
    layers = sum(
        s * ndimage.gaussian_filter(n, (s, s, 0)) for n, s in zip(noise, (1, 2, 6), strict=True)
    )
    return np.clip(128 + 100 * layers, 0, 255).astype(np.uint8)


@pytest.fixture
def stripes():
    """Makes grey RGB pixels of a wave with so many cycles a pixel down and across."""

    def make(down, across):
        y, x = np.mgrid[:128, :128]
        wave = 128 + 100 * np.cos(2 * np.pi * (down * y + across * x))
        return np.repeat(wave[..., None], 3, axis=2).round().astype(np.uint8)

    return make
