import cv2
import numpy as np
from scipy import ndimage

from kintag.features.classic.sift import sift

POINTS = np.array([(20, 20), (64, 41), (100, 90), (33, 111)])


def plain_sift(grey, row, column):
    """Every pixel votes in every bin, by three tent functions."""
    down, right = np.gradient(ndimage.gaussian_filter(grey.astype(float), 0.6, radius=3))
    turns = np.arctan2(-down, right) / (2 * np.pi) * 8
    y, x = np.indices(grey.shape)
    values = np.zeros((4, 4, 8))
    for i, j, turn in np.ndindex(values.shape):
        apart = (y - row) / 4 - (i - 1.5), (x - column) / 4 - (j - 1.5), (turns - turn + 4) % 8 - 4
        votes = np.prod([np.maximum(0, 1 - np.abs(d)) for d in apart], axis=0)
        window = np.exp(-((i - 1.5) ** 2 + (j - 1.5) ** 2) / (2 * 2**2))
        values[i, j, turn] = window * (votes * np.hypot(down, right)).sum()
    clipped = np.minimum(values.ravel() / np.linalg.norm(values), 0.2)
    return clipped / np.linalg.norm(clipped)


def test_matches_voting_pixel_by_pixel(texture):
    grey = texture[..., 0].astype(np.float32)
    assert np.allclose(sift(grey, POINTS), [plain_sift(grey, *p) for p in POINTS], atol=2e-3)


def test_agrees_with_opencv(texture):
    grey = texture[..., 0]
    # OpenCV's cells are 1.5 sizes wide, and it takes a blur of 0.5 to be there already.
    keypoints = [cv2.KeyPoint(float(x), float(y), size=4 / 1.5, angle=0) for y, x in POINTS]
    theirs = cv2.SIFT_create(sigma=np.hypot(0.6, 0.5)).compute(grey.copy(), keypoints)[1]
    theirs /= np.linalg.norm(theirs, axis=1, keepdims=True)
    assert (sift(grey.astype(np.float32), POINTS) * theirs).sum(axis=1).min() > 0.995


def test_ignores_brightness_and_contrast_but_does_not_magnify_noise(texture):
    grey = texture[..., 0].astype(np.float32)
    assert np.allclose(sift(grey, POINTS), sift(grey / 2 + 30, POINTS), atol=1e-4)
    assert np.linalg.norm(sift(grey / 1000, POINTS), axis=1).max() < 0.1
    assert not sift(np.zeros_like(grey), POINTS).any()


def test_cells_outside_the_photo_are_empty(texture):
    cells = sift(texture[..., 0].astype(np.float32), np.array([(0, 127)])).reshape(4, 4, 8)
    filled = cells.any(axis=2)
    assert filled[2:, :2].all()
    assert filled.sum() == 4
