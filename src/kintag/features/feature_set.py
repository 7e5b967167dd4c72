"""Several descriptions of the same photos, each with the distance that suits it."""

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np
from scipy import sparse

from kintag.arrays import Floats, Sparse
from kintag.errors import KintagError

Metric = Literal["l1", "l2", "chi2", "kl", "log"]
"""`log` is log(1 + L2), for times and places: an hour matters within a day, not within a year."""


@dataclass(frozen=True)
class Feature:
    """One description of some photos: `values` is (photos, dimensions), dense or sparse.

    A photo that lacks the feature has NaN in its row of a dense array.
    """

    name: str
    values: Floats | Sparse
    metric: Metric


@dataclass(frozen=True)
class FeatureSet:
    """Features of the same photos. It indexes by photo, so scikit-learn can split it."""

    features: tuple[Feature, ...]

    @property
    def shape(self) -> tuple[int, int]:
        """(photos, features)"""
        return len(self), len(self.features)

    def __len__(self) -> int:
        return int(self.features[0].values.shape[0])

    def __getitem__(self, photos: Any) -> "FeatureSet":
        # scikit-learn indexes array-likes as `X[photos, ...]`.
        rows = photos[0] if isinstance(photos, tuple) else photos
        return FeatureSet(tuple(replace(f, values=f.values[rows]) for f in self.features))


def as_feature_set(photos: Any) -> FeatureSet:
    """Check a `FeatureSet`, or make one of an array (photos, dimensions), compared by L2."""
    features = photos.features if isinstance(photos, FeatureSet) else [Feature("X", photos, "l2")]
    checked = tuple(_checked(feature) for feature in features)
    if len({feature.values.shape[0] for feature in checked}) != 1:
        counts = ", ".join(f"{f.name} has {f.values.shape[0]}" for f in checked) or "none given"
        raise KintagError(f"Features must describe the same photos: {counts}.")
    return FeatureSet(checked)


def _checked(feature: Feature) -> Feature:
    name, metric = feature.name, feature.metric
    if metric not in get_args(Metric):
        raise KintagError(f"{name} has the metric {metric!r}. Use one of {get_args(Metric)}.")
    is_sparse = sparse.issparse(feature.values)
    values: Any = sparse.csr_array(feature.values) if is_sparse else np.asarray(feature.values)
    if values.ndim != 2 or not values.shape[1] or values.dtype.kind not in "biuf":
        raise KintagError(
            f"{name} must be numbers of shape (photos, dimensions), "
            f"not {values.dtype} of shape {values.shape}."
        )
    if is_sparse and not values.has_canonical_format:
        values = values.copy()
        values.sum_duplicates()
    numbers = values.data if is_sparse else values
    if np.isinf(numbers).any() or (is_sparse and np.isnan(numbers).any()):
        raise KintagError(f"{name} is not finite. Mark missing values with NaN in a dense array.")
    if metric in ("chi2", "kl") and (numbers < 0).any():
        raise KintagError(f"{name} has negative values, but {metric} compares histograms.")
    return Feature(name, values, metric)
