"""Nearly all of the nearest vectors, from a small share of the pairs.

Faiss keeps short codes of the vectors in cells, and proposes candidates from the cells nearest a
query. Their true distances decide. How many cells and candidates it takes depends on the data, so
both are raised until a sample of the queries finds what an exact search finds.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit

from kintag.arrays import Floats, Integers
from kintag.features.blocks import in_blocks
from kintag.progress import Progress, silent

Found = tuple[Integers, Floats]
"""Neighbours and their distances, both (queries, k)."""

RECALL = 0.97
"""What the sample must reach, which leaves a margin over 0.95 for its own error."""

_SAMPLE = 512
_IN_CELLS = 0.985
"""The share of the sample's true neighbours that must lie in the cells that are searched."""
_VARIANCE = 0.92
"""The share of the variance that the codes describe."""
_POINTS_A_CELL = 32
_PAIRS_A_BLOCK = 1 << 24
_ROWS = 256


def approximate_neighbours(
    vectors: Floats, queries: Floats | None, k: int, progress: Progress
) -> Found:
    """The `k` nearest `vectors` by L2, nearest first. There must be more than `k`.

    Without `queries`, each vector's nearest among the others.
    """
    progress("Indexing photos", 0, 1)
    search = _Search(vectors, queries, k)
    tuned = search.tune()
    progress("Indexing photos", 1, 1)
    rows = np.arange(len(vectors if queries is None else queries))
    return (search.approximately if tuned else search.exactly)(rows, progress)


class _Search:
    """One search. Its methods take the rows of some queries."""

    def __init__(self, vectors: Floats, queries: Floats | None, k: int) -> None:
        self._random = np.random.default_rng(0)
        cells = max(round(1.5 * len(vectors) ** 0.5), 1)
        sample = self._random.permutation(len(vectors))[: _POINTS_A_CELL * cells]
        # An offset that all photos share would drown their differences in float32.
        centre = vectors[sample].mean(axis=0, dtype=np.float64)
        self._points = _centred(vectors, centre)
        self._queries = self._points if queries is None else _centred(queries, centre)
        self._squares = np.einsum("ij,ij->i", self._points, self._points)
        self._k, self._candidates = k, min(3 * k + 32, len(vectors))
        self._basis = _basis(self._points[sample], self._random)
        self._index = _trained_index(self._points[sample] @ self._basis, cells)
        step = 256 * _ROWS
        for start in range(0, len(vectors), step):
            self._index.add(self._points[start : start + step] @ self._basis)

    def tune(self) -> bool:
        """Search as many cells, and check as many candidates, as the recall needs, if that pays."""
        index, known = self._index, len(self._points)
        rows = self._random.permutation(len(self._queries))[:_SAMPLE]
        true, distances = self.exactly(rows)
        centres = index.quantizer.reconstruct_n(0, index.nlist)

        def to_cells(x: Floats) -> Floats:
            return np.asarray((centres**2).sum(axis=1) - 2 * (x @ self._basis) @ centres.T)

        ranks = to_cells(self._queries[rows]).argsort(axis=1).argsort(axis=1)
        some = true[:, :: max(self._k // 32, 1)]
        homes = to_cells(self._points[some.ravel()]).argmin(axis=1).reshape(some.shape)
        index.nprobe = 1 + int(np.quantile(np.take_along_axis(ranks, homes, axis=1), _IN_CELLS))
        # Distances judge, not numbers, as any of several copies is as good as another.
        reach = distances[:, -1:] * (1 + 1e-5)
        while np.mean(self.approximately(rows)[1] <= reach) < RECALL:
            self._candidates = round(1.3 * self._candidates)
            index.nprobe = min(round(1.05 * index.nprobe) + 1, index.nlist)
            if self._candidates > known // 8:
                return False
        return True

    def exactly(self, rows: Integers, progress: Progress = silent) -> Found:
        """From all pairs."""
        size = max(_PAIRS_A_BLOCK // len(self._points), 32)
        return self._in_blocks(self._from_all, rows, size, progress)

    def approximately(self, rows: Integers, progress: Progress = silent) -> Found:
        """From the index's candidates."""
        indices, distances = self._in_blocks(self._from_index, rows, _ROWS, progress)
        # The cells near an outlier may hold too few.
        short = np.isinf(distances[:, -1])
        indices[short], distances[short] = self.exactly(rows[short])
        return indices, distances

    def _in_blocks(
        self, method: Callable[[Integers], Found], rows: Integers, size: int, progress: Progress
    ) -> Found:
        indices = np.empty((len(rows), self._k), np.int32)
        distances = np.empty(indices.shape, np.float32)

        def fill(block: slice) -> None:
            indices[block], distances[block] = method(rows[block])

        in_blocks(fill, len(rows), size, "Comparing photos", progress)
        return indices, distances

    def _from_all(self, rows: Integers) -> Found:
        scores = self._queries[rows] @ self._points.T
        scores *= -2
        scores += self._squares
        nearest = [row.argpartition(self._k)[: self._k + 1].copy() for row in scores]
        return self._best(rows, np.array(nearest))

    def _from_index(self, rows: Integers) -> Found:
        import faiss

        faiss.omp_set_num_threads(1)  # For this thread, which is one of several.
        proposed = self._index.search(self._queries[rows] @ self._basis, self._candidates)[1]
        return self._best(rows, proposed)

    def _best(self, rows: Integers, candidates: Integers) -> Found:
        if self._queries is self._points:
            candidates[candidates == rows[:, None]] = -1
        candidates.sort(axis=1)
        distances = _distances(self._queries[rows], self._points, candidates)
        order = distances.argsort(axis=1)[:, : self._k]
        return np.take_along_axis(candidates, order, 1), np.take_along_axis(distances, order, 1)


def _centred(vectors: Floats, centre: Floats) -> Floats:
    return np.subtract(vectors, centre, out=np.empty(vectors.shape, np.float32))


def _basis(sample: Floats, random: np.random.Generator) -> Floats:
    """(width, dimensions): the main axes, turned so that each part of a code matters as much."""
    variances, axes = np.linalg.eigh(sample.T @ sample)
    needed = np.searchsorted(variances[::-1].cumsum(), _VARIANCE * variances.sum()) + 1
    dimensions = int(np.clip(-(-needed // 16) * 16, 32, 512))
    main = axes[:, ::-1][:, :dimensions]
    turn = np.linalg.qr(random.standard_normal((dimensions, dimensions))).Q
    return np.asarray(main @ turn[: main.shape[1]], np.float32)


def _trained_index(sample: Floats, cells: int) -> Any:
    import faiss

    dimensions = sample.shape[1]
    parts = dimensions if dimensions <= 128 else dimensions // 2
    index: Any = faiss.index_factory(dimensions, f"IVF{cells},PQ{parts}x4fs")
    for clustering in (index.cp, index.pq.cp):
        clustering.niter, clustering.min_points_per_centroid = 8, 1
    index.train(sample)
    return index


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _distances(queries: Floats, points: Floats, candidates: Integers) -> Floats:
    """From each query to its `candidates` (queries, any); infinite where one is -1."""
    distances = np.full(candidates.shape, np.inf, np.float32)
    for row in range(len(queries)):
        query = queries[row]
        for place in range(candidates.shape[1]):
            if candidates[row, place] >= 0:
                point, total = points[candidates[row, place]], np.float32(0)
                for i in range(len(query)):
                    total += (query[i] - point[i]) * (query[i] - point[i])
                distances[row, place] = np.sqrt(total)
    return distances
