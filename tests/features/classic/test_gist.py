import numpy as np
import pytest

from kintag.features.classic.gist import gist


def plain_gist(rgb):
    """The published recipe in double precision, every filter at full size."""
    grey = rgb @ [0.299, 0.587, 0.114]
    logs = np.pad(np.log(1 + 255 * (grey - grey.min()) / np.ptp(grey)), 16, "symmetric")
    fx, fy = np.meshgrid(np.fft.fftfreq(160), np.fft.fftfreq(160))
    f = np.hypot(fx, fy)

    def filtered(values, gains):
        return np.fft.ifft2(np.fft.fft2(values) * gains)

    low = np.exp(-((128 * f) ** 2) / (4 / np.sqrt(np.log(2))) ** 2)
    high = logs - filtered(logs, low).real
    even = high / (0.2 + np.sqrt(np.abs(filtered(high**2, low))))
    even = np.pad(even[16:-16, 16:-16], 16, "symmetric")
    values = []
    for scale, orientation in np.ndindex(4, 8):
        turn = np.angle(np.exp(1j * (np.arctan2(fy, fx) + np.pi * orientation / 8)))
        gains = np.exp(-3.5 * (f / (0.3 / 1.85**scale) - 1) ** 2 - 2 * np.pi * turn**2)
        energy = np.abs(filtered(even, gains))[16:-16, 16:-16]
        values.append(energy.reshape(4, 32, 4, 32).mean(axis=(1, 3)))
    return np.ravel(values)


def test_matches_the_full_size_computation(texture):
    assert np.allclose(gist(texture), plain_gist(texture), rtol=0.02)


@pytest.mark.parametrize(
    ("down", "across", "scale", "orientation"),
    [(0, 0.3, 0, 0), (0.0877, 0, 2, 4), (-0.115, 0.115, 1, 2)],
)
def test_stripes_excite_their_own_filter(stripes, down, across, scale, orientation):
    energy = gist(stripes(down, across)).reshape(4, 8, 16).sum(axis=2)
    assert energy[scale, orientation] == energy.max()


def test_a_flat_photo_has_no_energy():
    assert not gist(np.full((40, 70, 3), 90, np.uint8)).any()
