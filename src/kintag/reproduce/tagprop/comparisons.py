"""Every photo's distances to the training photos: computed once, and kept on disk."""

import numpy as np

from kintag.arrays import Mask
from kintag.features.feature_set import FeatureSet
from kintag.features.neighbours import Comparison, Neighbours, compare
from kintag.progress import Progress
from kintag.reproduce.checkpoints import Arrays
from kintag.reproduce.tagprop.outcome import SIZES

_HALVES = "train", "test"


def compare_halves(features: FeatureSet, train: Mask, progress: Progress) -> Arrays:
    """The neighbours of the training and the test photos, and their equal sums, as arrays."""
    comparisons = compare(
        features[train], features[~train], max(SIZES), keep_matrix=True, progress=progress
    )
    arrays = {"lists": np.array([comparisons[0].ranked.lists])}
    for half, found in zip(_HALVES, comparisons, strict=True):
        arrays[f"{half}-matrix"] = np.asarray(found.matrix)
        arrays[f"{half}-ranked"] = found.ranked.indices
        for name, neighbours in (("merged", found.merged), ("equal", found.equal)):
            arrays[f"{half}-{name}"] = neighbours.indices
            arrays[f"{half}-{name}-distances"] = np.asarray(neighbours.distances)
    return arrays


def as_comparisons(arrays: Arrays) -> list[Comparison]:
    """The training and the test photos' comparisons, from the result of `compare_halves`."""

    def neighbours(name: str) -> Neighbours:
        return Neighbours(arrays[name], arrays[f"{name}-distances"])

    return [
        Comparison(
            neighbours(f"{half}-merged"),
            Neighbours(arrays[f"{half}-ranked"], lists=arrays["lists"].item()),
            neighbours(f"{half}-equal"),
            arrays[f"{half}-matrix"],
        )
        for half in _HALVES
    ]
