"""Photos' nearest training photos, under every distance: from all pairs, or from an index."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit

from kintag.arrays import Floats, Integers
from kintag.errors import KintagError
from kintag.features.approximate import approximate_neighbours
from kintag.features.distances import Distances, as_vectors, matching
from kintag.features.feature_set import FeatureSet, as_feature_set
from kintag.progress import Progress, silent

MOST_EXACT = 20_000
"""Among more vectors than this, an index finds neighbours sooner than all pairs do."""
_FEWEST_QUERIES = 2000
"""Making the index takes about as long as searching exactly for so many."""


@dataclass(frozen=True)
class Neighbours:
    """Training photos near each of some photos, nearest first; never the photo itself.

    `indices` is (photos, K). `distances` is (photos, K, D); rank weights need none. With several
    `lists`, column k holds rank k // lists of list k % lists, so a neighbour may repeat.
    """

    indices: Integers
    distances: Floats | None = None
    lists: int = 1

    def __len__(self) -> int:
        return len(self.indices)

    def first(self, k: int) -> "Neighbours":
        """A view of the first `k` neighbours, in whole ranks and at least one."""
        k = max(min(k, self.indices.shape[1]) // self.lists, 1) * self.lists
        distances = None if self.distances is None else self.distances[:, :k]
        return Neighbours(self.indices[:, :k], distances, self.lists)


@dataclass(frozen=True)
class Comparison:
    """How some photos compare with the training photos. Annotators take it in place of features.

    The first k of each set of neighbours are those that a search for k would find.
    """

    merged: Neighbours
    """The features' lists walked rank by rank without repeats, with all D distances to each."""
    ranked: Neighbours
    """One list for each feature and, where there are several, a last for their equal sum."""
    equal: Neighbours
    """The nearest by the equal sum, which is the mean of the scaled distances."""
    matrix: Floats | None = None
    """The equal sum (photos, training photos), if it was kept."""

    def __len__(self) -> int:
        return len(self.equal)


def nearest(
    vectors: Floats, k: int, queries: Floats | None = None, progress: Progress = silent
) -> tuple[Integers, Floats]:
    """The `k` nearest `vectors` (n, width) and their L2 distances, both (queries, k), as `search`.

    Without `queries`, each vector's nearest among the others. For unit vectors, the cosine is
    1 − distance² / 2.
    """
    unscaled = Distances(as_feature_set(vectors), np.ones(1, np.float32))
    found = search(unscaled, queries, k, progress=progress).equal
    return found.indices, np.asarray(found.distances)[:, :, 0]


def compare(
    training: Any, test: Any, k: int, *, keep_matrix: bool = False, progress: Progress = silent
) -> tuple[Comparison, Comparison]:
    """Compare the training photos with each other, and the test photos with them."""
    distances = Distances.among(training)
    return (
        search(distances, None, k, keep_matrix=keep_matrix, progress=progress),
        search(distances, test, k, keep_matrix=keep_matrix, progress=progress),
    )


def search(
    distances: Distances,
    photos: Any,
    k: int,
    *,
    keep_matrix: bool = False,
    progress: Progress = silent,
) -> Comparison:
    """The `k` neighbours of `photos`, or with None, of each training photo among the others.

    There are fewer where the training photos run out, equally many for both kinds of photo.
    Many embeddings are searched approximately, at a recall of 0.95 or more.
    """
    asked = distances.training if photos is None else matching(photos, distances.training)
    known = len(distances.training)
    if k < 1 or known < 2:
        raise KintagError(f"Cannot find {k} neighbours among {known} training photos.")
    if known > MOST_EXACT and len(asked) > _FEWEST_QUERIES and not keep_matrix:
        vectors, queries = as_vectors(distances.training), as_vectors(asked)
        if vectors is not None and queries is not None:
            others = None if photos is None else queries
            indices, gaps = approximate_neighbours(vectors, others, min(k, known - 1), progress)
            gaps /= distances.scales[0]
            found = Neighbours(indices, gaps[:, :, None])
            return Comparison(found, Neighbours(indices), found)
    return _search_all_pairs(distances, asked, photos is None, k, keep_matrix, progress)


def _search_all_pairs(
    distances: Distances,
    asked: FeatureSet,
    own: bool,
    k: int,
    keep_matrix: bool,
    progress: Progress,
) -> Comparison:
    known, features = distances.training.shape
    count, depth = len(asked), min(k, known - 1)
    lists = features + (features > 1)
    ranks = min(max(k // lists, 1), depth)
    merged, equal = np.empty((2, count, depth), np.int32)
    to_merged = np.empty((count, depth, features), np.float32)
    to_equal = np.empty((count, depth, 1), np.float32)
    ranked = np.empty((count, ranks * lists), np.int32)
    matrix = np.empty((count, known), np.float32) if keep_matrix else None

    def select(rows: slice, block: Floats) -> None:
        equal_sum = block.mean(axis=0)
        if matrix is not None:
            matrix[rows] = equal_sum
        by_list = _lists(block, equal_sum, depth, np.arange(rows.start, rows.stop) if own else None)
        equal[rows] = by_list[-1]
        to_equal[rows, :, 0] = np.take_along_axis(equal_sum, by_list[-1], axis=1)
        ranked[rows] = by_list[:, :, :ranks].transpose(1, 2, 0).reshape(len(equal_sum), -1)
        _merge(by_list, block, merged[rows], to_merged[rows])

    distances.map(select, asked, progress)
    return Comparison(
        Neighbours(merged, to_merged),
        Neighbours(ranked, lists=lists),
        Neighbours(equal, to_equal),
        matrix,
    )


def smallest(distances: Floats, k: int, skip: Integers | None = None) -> Integers:
    """The columns (rows, k) of each row's least distances, in order, but for its column `skip`."""
    # Non-negative floats sort as their bits do. With the column in the low half of the key, one
    # sort of integers does an argsort's work, faster, and settles ties the same way everywhere.
    keys = distances.astype(np.float32, copy=False).view(np.uint32).astype(np.uint64)
    keys <<= 32
    keys |= np.arange(keys.shape[1], dtype=np.uint64)
    if skip is not None:
        keys[np.arange(len(keys)), skip] = np.iinfo(np.uint64).max
    keys.partition(k - 1, axis=1)
    return np.sort(keys[:, :k], axis=1).astype(np.int32)


def _lists(block: Floats, equal_sum: Floats, depth: int, own: Integers | None) -> Integers:
    """Each feature's list and then the equal sum's: (lists, rows, depth)."""
    overall = smallest(equal_sum, depth, own)
    if len(block) == 1:
        return overall[None]
    lists = np.stack([*(smallest(distances, depth, own) for distances in block), overall])
    # A feature that a photo lacks puts all others equally far, so its list would be arbitrary.
    blind = (np.take_along_axis(block, lists[:-1, :, :1], axis=2) == 1).nonzero()
    lists[blind[:2]] = overall[blind[1]]
    return lists


@njit(cache=True, nogil=True)
def _merge(lists: Integers, block: Floats, indices: Integers, distances: Floats) -> None:
    features, rows, known = block.shape
    depth = indices.shape[1]
    taken_by = np.full(known, -1)
    for row in range(rows):
        found = step = 0
        while found < depth:
            photo = lists[step % features, row, step // features]
            step += 1
            if taken_by[photo] != row:
                taken_by[photo] = row
                indices[row, found] = photo
                found += 1
        for feature in range(features):
            for k in range(depth):
                distances[row, k, feature] = block[feature, row, indices[row, k]]
