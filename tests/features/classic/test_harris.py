import numpy as np
from scipy import ndimage

from kintag.features.classic.harris import cornerness, harris_laplace


def blob(scale):
    y, x = np.mgrid[-20:21, -20:21]
    return (200 * np.exp(-(y**2 + x**2) / (2 * scale**2))).astype(np.float32)


def test_cornerness_comes_from_the_eigenvalues_of_the_second_moments(texture):
    grey = texture[..., 0].astype(np.float32)
    gradient = np.gradient(ndimage.gaussian_filter(grey.astype(float), 0.7 * 0.95))
    moments = [[ndimage.gaussian_filter(a * b, 0.95) for a in gradient] for b in gradient]
    small, large = np.linalg.eigvalsh(np.transpose(moments, (2, 3, 0, 1))).transpose(2, 0, 1)
    expected = small * large - 0.04 * (small + large) ** 2
    assert np.allclose(cornerness(grey)[9:-9, 9:-9], expected[9:-9, 9:-9], rtol=1e-3, atol=0.5)


def test_finds_a_blob_at_its_own_scale_only():
    assert harris_laplace(blob(1.0)).tolist() == [[20, 20]]
    assert not len(harris_laplace(blob(2.5)))


def test_an_edge_is_not_a_corner():
    edge = np.zeros((40, 40), np.float32)
    edge[:, 20:] = 200
    assert not len(harris_laplace(edge))
