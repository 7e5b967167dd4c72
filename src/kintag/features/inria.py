"""The features that INRIA published for Corel5k, ESP Game and IAPR TC-12."""

from pathlib import Path

import numpy as np
from scipy import sparse

from kintag.arrays import Floats, Sparse
from kintag.collection.inria import HALVES, LAYOUTS, benchmark_name, read_list, read_vectors
from kintag.errors import KintagError
from kintag.features.feature_set import Feature, FeatureSet, Metric

_ROWS_A_BLOCK = 2048


def inria_features(folder: Path) -> FeatureSet:
    """Every feature that has both its files in `folder`, with rows as in the folder's collection.

    As in the TagProp paper, Gist is compared by L2, colour histograms by L1 and bags of words by
    chi-squared, and histograms sum to 1.
    """
    name = benchmark_name(folder)
    photos = [len(read_list(folder, half)) for half in HALVES]
    features = []
    for train in sorted(folder.glob(f"{name}_train_*")):
        ending = train.name.removeprefix(f"{name}_train_")
        files = [folder / f"{name}_{half}_{ending}" for half in HALVES]
        if train.suffix in LAYOUTS and ending != "annot.hvecs" and all(map(Path.is_file, files)):
            features.append(_feature(Path(ending).stem, files, photos))
    if not features:
        raise KintagError(
            f"{folder} has no pair of feature files, such as {name}_train_Gist.fvec and "
            f"{name}_test_Gist.fvec."
        )
    return FeatureSet(tuple(features))


def _feature(name: str, files: list[Path], photos: list[int]) -> Feature:
    halves = [read_vectors(file) for file in files]
    for file, half, count in zip(files, halves, photos, strict=True):
        if half.shape != (expected := (count, halves[0].shape[1])):
            raise KintagError(f"{file} holds {half.shape} values, where {expected} are expected.")
    if halves[0].dtype.kind == "f":
        return Feature(name, np.concatenate(halves, dtype=np.float32), "l2")
    metric: Metric = "l1" if name.startswith(("Rgb", "Lab", "Hsv")) else "chi2"
    blocks = [
        _histograms(half[start : start + _ROWS_A_BLOCK].astype(np.float32))
        for half in halves
        for start in range(0, len(half), _ROWS_A_BLOCK)
    ]
    return Feature(name, sparse.vstack(blocks, format="csr"), metric)


def _histograms(counts: Floats) -> Sparse:
    return sparse.csr_array(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
