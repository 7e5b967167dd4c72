"""Several descriptions of the same photos, each with the distance that suits it."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from kintag.arrays import Floats, Sparse

Metric = Literal["l1", "l2", "chi2", "kl"]


@dataclass(frozen=True)
class Feature:
    """One description of some photos: `values` is (photos, dimensions), dense or sparse."""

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
