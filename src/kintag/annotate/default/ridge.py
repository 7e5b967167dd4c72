"""Ridge regression for all tags at once, with exact held-out scores at the price of one fit."""

from collections.abc import Callable
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np
from scipy import linalg

from kintag.arrays import Floats, Integers, Sparse

BLOCK = 2048


class Ridge(NamedTuple):
    """A fit. The scores are (kept photos, tags), in half precision."""

    coefficients: Floats
    """(features, tags)"""
    without_shoot: Floats
    """Each photo's scores had its whole shoot been left out."""
    without_photo: Floats
    """Each photo's scores had it alone been left out."""
    leverages: Floats
    """(all photos,): how much each photo's own targets count in its fitted scores."""


def without_own(fitted: Floats, targets: Floats, leverages: Floats) -> Floats:
    """Photos' `fitted` scores (photos, tags) as they would be had each been left out."""
    return targets - (targets - fitted) / (1 - leverages)[:, None]


def fit_ridge(
    features: Callable[[slice], Floats],
    penalty: Floats,
    targets: Sparse,
    weights: Floats,
    shoots: Integers,
    kept: Integers | None = None,
) -> Ridge:
    """Minimise Σ weight (target - features b)² + b' penalty b, in time linear in the photos.

    `features` gives rows of the (photos, features) matrix, which is never held whole. The photos
    must be sorted by shoot. Held-out scores are given for the ascending rows `kept`, or for all.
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

    kept = np.arange(len(shoots)) if kept is None else kept
    without_shoot, without_photo = np.empty((2, len(kept), targets.shape[1]), np.float16)
    leverages = np.empty(len(shoots), np.float32)
    for rows in blocks:
        x, y = features(rows), targets[rows].toarray()
        fitted = x @ coefficients
        # z z' is the hat matrix, and leaving a group out multiplies its residuals by (I - z z')⁻¹.
        z = linalg.solve_triangular(factor, (x * root[rows]).T, trans="T", check_finite=False).T
        leverages[rows] = np.einsum("ij,ij->i", z, z)
        places = slice(*np.searchsorted(kept, [rows.start, rows.stop]))
        wanted = kept[places] - rows.start
        scores = without_own(fitted, y, leverages[rows])
        without_photo[places] = scores[wanted]
        for shoot in starmap(slice, pairwise(_edges(shoots[rows]))):
            if shoot.stop - shoot.start > 1:
                scale = root[rows][shoot]
                scores[shoot] = (
                    y[shoot] - _leave_out(z[shoot], (y[shoot] - fitted[shoot]) * scale) / scale
                )
        without_shoot[places] = scores[wanted]
    return Ridge(coefficients, without_shoot, without_photo, leverages)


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
