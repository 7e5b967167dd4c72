"""Neighbours' weighted votes for tags, and the derivatives that TagProp needs of them."""

import numpy as np
from numba import njit

from kintag.arrays import Floats, Integers, Sparse
from kintag.errors import KintagError
from kintag.features.blocks import in_blocks
from kintag.features.neighbours import Neighbours

_ROWS = 1024


def checked_neighbours(found: Neighbours, known: int) -> Neighbours:
    """Neighbours among `known` training photos, fit for the loops here, which check nothing."""
    indices = np.asarray(found.indices)
    if indices.ndim != 2 or indices.dtype.kind not in "iu" or indices.shape[1] < found.lists:
        raise KintagError("Neighbours must be whole numbers of shape (photos, K).")
    if indices.size and not 0 <= indices.min() <= indices.max() < known:
        raise KintagError(f"Neighbours must number the training photos from 0 to {known - 1}.")
    distances = None if found.distances is None else np.atleast_3d(found.distances)
    if distances is not None and distances.shape[:-1] != indices.shape:
        raise KintagError(f"Distances {distances.shape} do not fit neighbours {indices.shape}.")
    return Neighbours(indices.astype(np.int32, copy=False), distances, found.lists)


def distance_weights(distances: Floats, theta: Floats) -> Floats:
    """Equation 4: weights (photos, K) from distances (photos, K, D) and theta (D,)."""
    weights = np.empty(distances.shape[:2])

    def fill(rows: slice) -> None:
        block = weights[rows]
        _exponents(distances[rows], theta, block)
        np.exp(block, out=block)
        block /= block.sum(axis=1, keepdims=True)

    in_blocks(fill, len(weights), _ROWS)
    return weights


def theta_gradient(distances: Floats, weights: Floats, slopes: Floats) -> Floats:
    """A loss's gradient (D,) in theta, from its `slopes` (photos, K) in the weights."""
    parts = in_blocks(
        lambda rows: _through_softmax(distances[rows], weights[rows], slopes[rows]),
        len(weights),
        _ROWS,
    )
    return np.asarray(np.sum(parts, axis=0))


def vote(weights: Floats, indices: Integers, labels: Sparse) -> Floats:
    """Σ_k π_ik y_j(i,k),w, (photos, tags), from weights and neighbours (photos, K)."""
    votes = np.empty((len(indices), labels.shape[1]))
    starts, tags = _unsigned(labels)
    in_blocks(
        lambda rows: _spread(weights[rows], indices[rows], starts, tags, votes[rows]),
        len(indices),
        _ROWS,
    )
    return votes


def weight_slopes(slopes: Floats, indices: Integers, labels: Sparse) -> Floats:
    """A loss's slopes (photos, K) in the weights, from its `slopes` (photos, tags) in the votes."""
    collected = np.empty(indices.shape)
    starts, tags = _unsigned(labels)
    in_blocks(
        lambda rows: _collect(slopes[rows], indices[rows], starts, tags, collected[rows]),
        len(indices),
        _ROWS,
    )
    return collected


def _unsigned(labels: Sparse) -> tuple[Integers, Integers]:
    # Numba checks every signed index for wrapping round.
    return labels.indptr.astype(np.uint64), labels.indices.astype(np.uint32)


@njit(cache=True, nogil=True, fastmath=True)
def _exponents(distances: Floats, theta: Floats, out: Floats) -> None:
    for i in range(len(out)):
        for k in range(out.shape[1]):
            total = 0.0
            for d in range(len(theta)):
                total -= theta[d] * distances[i, k, d]
            out[i, k] = total
        out[i] -= out[i].max()


@njit(cache=True, nogil=True, fastmath=True)
def _through_softmax(distances: Floats, weights: Floats, slopes: Floats) -> Floats:
    gradient = np.zeros(distances.shape[2])
    for i in range(len(weights)):
        mean = (weights[i] * slopes[i]).sum()
        for k in range(weights.shape[1]):
            pull = weights[i, k] * (slopes[i, k] - mean)
            for d in range(len(gradient)):
                gradient[d] -= pull * distances[i, k, d]
    return gradient


@njit(cache=True, nogil=True)
def _spread(
    weights: Floats, indices: Integers, starts: Integers, tags: Integers, votes: Floats
) -> None:
    for i in range(len(votes)):
        row = votes[i]
        row[:] = 0
        for k in range(indices.shape[1]):
            photo, weight = indices[i, k], weights[i, k]
            for at in range(starts[photo], starts[photo + 1]):
                row[tags[at]] += weight


@njit(cache=True, nogil=True)
def _collect(
    slopes: Floats, indices: Integers, starts: Integers, tags: Integers, out: Floats
) -> None:
    for i in range(len(out)):
        row = slopes[i]
        for k in range(indices.shape[1]):
            photo, total = indices[i, k], 0.0
            for at in range(starts[photo], starts[photo + 1]):
                total += row[tags[at]]
            out[i, k] = total
