"""An annotator's X: features still to be compared, or a comparison made beforehand."""

from collections.abc import Callable
from typing import Any, TypeVar

from kintag.arrays import Floats
from kintag.errors import KintagError
from kintag.features.blocks import in_blocks
from kintag.features.distances import Distances
from kintag.features.histograms import LANES
from kintag.features.neighbours import Comparison, Neighbours, search
from kintag.progress import Progress, silent

T = TypeVar("T")


def training_distances(X: Any) -> tuple[Distances | None, int]:
    """What measures new photos against `X`, unless that is done already, and its length."""
    if isinstance(X, Comparison | Neighbours):
        return None, len(X)
    distances = Distances.among(X)
    return distances, len(distances.training)


def compared(
    X: Any,
    distances: Distances | None,
    k: int,
    *,
    training: bool = False,
    keep_matrix: bool = False,
    progress: Progress = silent,
) -> Comparison:
    """`X` as a `Comparison`. The `training` photos are left out of their own neighbours."""
    if isinstance(X, Comparison):
        return X
    photos = None if training else X
    return search(_needed(distances), photos, k, keep_matrix=keep_matrix, progress=progress)


def map_equal_sum(
    work: Callable[[slice, Floats], T],
    X: Any,
    distances: Distances | None,
    known: int,
    progress: Progress = silent,
) -> list[T]:
    """Call `work(rows, equal sum (rows, known))` on each block of `X`."""
    if not isinstance(X, Comparison):
        return _needed(distances).map(lambda rows, d: work(rows, d.mean(axis=0)), X, progress)
    matrix = X.matrix
    if matrix is None or matrix.shape[1] != known:
        raise KintagError(
            f"This model needs the distances to all {known} training photos. "
            "Compare with them using keep_matrix=True."
        )
    return in_blocks(lambda rows: work(rows, matrix[rows]), len(matrix), LANES)


def _needed(distances: Distances | None) -> Distances:
    if distances is None:
        raise KintagError("The model was fitted without features, so it cannot take them now.")
    return distances
