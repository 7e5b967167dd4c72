"""Ridge regression for all tags at once, with exact held-out scores at the price of one fit."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import linalg

from kintag.arrays import Floats, Integers, Sparse

BLOCK = 2048


class Ridge(NamedTuple):
    """A fit. The scores are (photos, tags), in half precision."""

    coefficients: Floats
    """(features, tags)"""
    without_shoot: Floats
    """Each photo's scores had its whole shoot been left out."""
    without_photo: Floats
    """Each photo's scores had it alone been left out."""


def fit_ridge(
    features: Callable[[slice], Floats],
    penalty: Floats,
    targets: Sparse,
    weights: Floats,
    shoots: Integers,
) -> Ridge:
    """Minimise Σ weight (target - features b)² + b' penalty b, in time linear in the photos.

    `features` gives rows of the (photos, features) matrix, which is never held whole. The photos
    must be sorted by shoot.
    """
    blocks = _whole_shoots(shoots)
    root = np.sqrt(weights, dtype=np.float32)[:, None]
    gram = np.array(penalty.T, np.float64, order="F")
    moments = np.zeros((len(gram), targets.shape[1]), np.float32)
    for rows in blocks:
        x = features(rows) * root[rows]
        gram += linalg.blas.ssyrk(1, x.T)  # The upper triangle, which is all that is read.
        moments += (targets[rows].T @ (x * root[rows])).T
    # Copies of one photo make the system singular to single precision.
    gram[np.diag_indices_from(gram)] *= 1 + 1e-5
    factor = linalg.cholesky(gram, overwrite_a=True, check_finite=False).astype(np.float32)
    del gram
    coefficients = np.ascontiguousarray(linalg.cho_solve((factor, False), moments))

    without_shoot, without_photo = np.empty((2, *targets.shape), np.float16)
    for rows in blocks:
        x, y = features(rows), targets[rows].toarray()
        residuals = (y - x @ coefficients) * root[rows]
        # z z' is the hat matrix, and leaving a group out multiplies its residuals by (I - z z')⁻¹.
        z = linalg.solve_triangular(factor, (x * root[rows]).T, trans="T", check_finite=False).T
        left_out = residuals / (1 - np.einsum("ij,ij->i", z, z))[:, None]
        without_photo[rows] = y - left_out / root[rows]
        for start, stop in pairwise(_edges(shoots[rows])):
            if stop - start > 1:
                left_out[start:stop] = _leave_out(z[start:stop], residuals[start:stop])
        without_shoot[rows] = y - left_out / root[rows]
    return Ridge(coefficients, without_shoot, without_photo)


def _leave_out(z: Floats, residuals: Floats) -> Floats:
    """(I - z z')⁻¹ residuals, by way of the smaller of z z' and z' z."""
    photos, features = z.shape
    if photos <= features:
        return np.linalg.solve(np.eye(photos, dtype=z.dtype) - z @ z.T, residuals)
    inner = np.linalg.solve(np.eye(features, dtype=z.dtype) - z.T @ z, z.T @ residuals)
    return residuals + z @ inner


def _edges(shoots: Integers) -> Integers:
    """Where each shoot starts, and where the last one ends."""
    return np.concatenate([[0], np.flatnonzero(np.diff(shoots)) + 1, [len(shoots)]])


def _whole_shoots(shoots: Integers) -> list[slice]:
    edges = _edges(shoots)
    cuts = np.unique([*edges[np.searchsorted(edges, range(0, len(shoots), BLOCK))], len(shoots)])
    return [slice(start, stop) for start, stop in pairwise(cuts)]
