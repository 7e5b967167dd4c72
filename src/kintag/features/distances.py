"""Distances from photos to the training photos, under each feature's own metric."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from kintag.arrays import Floats, Mask, Sparse
from kintag.errors import KintagError
from kintag.features.blocks import in_blocks
from kintag.features.feature_set import Feature, FeatureSet, Metric, as_feature_set
from kintag.features.histograms import LANES, sum_of_harmonics, sum_of_minima
from kintag.progress import Progress, silent

T = TypeVar("T")
Measure: TypeAlias = Callable[[Floats], Floats]
"""From at most LANES dense rows to their distances (rows, training photos)."""

SMOOTHING = 1e-6
"""What KL adds to each bin of a histogram of mass 1."""
MAX_EXACT_PHOTOS = 100_000
"""The most training photos that are compared pair by pair: about an hour for the classic 15."""
_NARROW = 8
_PROBES = 256
_SWEEPS = 4


def pairwise(photos: Floats | Sparse, training: Floats | Sparse, metric: Metric) -> Floats:
    """Distances (photos, training) in float32; NaN where either lacks the feature.

    `chi2` is Σ (a − b)² / (a + b), and `kl` is KL(photo ‖ training) of the smoothed histograms.
    """
    known = as_feature_set(FeatureSet((Feature("X", training, metric),)))
    asked = matching(FeatureSet((Feature("X", photos, metric),)), known).features[0].values
    measure = _measure(known.features[0])
    distances = np.empty((asked.shape[0], len(known)), np.float32)

    def fill(rows: slice) -> None:
        distances[rows] = measure(_dense(asked[rows]))

    in_blocks(fill, len(distances), LANES)
    return distances


def check_pairwise(photos: int) -> None:
    """Refuse more training photos than can be compared pair by pair."""
    if photos > MAX_EXACT_PHOTOS:
        raise KintagError(
            f"These features are compared pair by pair, which is limited to "
            f"{MAX_EXACT_PHOTOS:,} training photos, and there are {photos:,}. "
            "Train on fewer, or use the embedding, which has no limit."
        )


@dataclass(frozen=True)
class Distances:
    """Distances to the `training` photos, each divided by its largest value among them.

    A photo that lacks a feature is at distance 1 from every other under it.
    """

    training: FeatureSet
    scales: Floats

    @classmethod
    def among(cls, photos: Any) -> "Distances":
        """Find the scales of a `FeatureSet`, or of an array (photos, dimensions)."""
        training = as_feature_set(photos)
        if not len(training):
            raise KintagError("There are no training photos to compare with.")
        if as_vectors(training) is None:
            check_pairwise(len(training))
        return cls(training, np.array([_largest(f) or 1 for f in training.features], np.float32))

    def map(
        self, work: Callable[[slice, Floats], T], photos: Any, progress: Progress = silent
    ) -> list[T]:
        """Call `work(rows, distances (features, rows, training))` on each block of `photos`."""
        asked = matching(photos, self.training)
        measures = [_measure(feature) for feature in self.training.features]

        def block(rows: slice) -> T:
            shape = len(measures), rows.stop - rows.start, len(self.training)
            distances = np.empty(shape, np.float32)
            for out, measure, feature, scale in zip(
                distances, measures, asked.features, self.scales, strict=True
            ):
                np.divide(measure(_dense(feature.values[rows])), scale, out=out)
                np.copyto(out, 1, where=np.isnan(out))
            return work(rows, distances)

        return in_blocks(block, len(asked), LANES, "Comparing photos", progress)


def as_vectors(photos: FeatureSet) -> Floats | None:
    """The array of a lone, dense and complete L2 feature, which an index can search."""
    first = photos.features[0]
    if len(photos.features) > 1 or first.metric != "l2" or sparse.issparse(first.values):
        return None
    return None if np.isnan(first.values).any() else first.values


def matching(photos: Any, training: FeatureSet) -> FeatureSet:
    """`photos` as a `FeatureSet`, if they have the same features as the `training` photos."""

    def layout(features: FeatureSet) -> str:
        return ", ".join(f"{f.name} ({f.values.shape[1]}, {f.metric})" for f in features.features)

    asked = as_feature_set(photos)
    if layout(asked) != layout(training):
        raise KintagError(
            f"These photos have the features {layout(asked)}, "
            f"but the training photos have {layout(training)}."
        )
    return asked


def _largest(feature: Feature) -> float:
    """The largest distance between two photos, in time linear in their number.

    Each sweep measures from the photos that lay farthest out in those before. That tries every
    pair of up to _SWEEPS × _PROBES photos, and of more it tries the likely ones.
    """
    measure, count = _measure(feature), feature.values.shape[0]
    reach, tried = np.zeros(count, np.float32), np.zeros(count, bool)
    probes = np.random.default_rng(0).permutation(count)[:_PROBES]

    def farthest(rows: slice) -> Floats:
        found: Floats = np.fmax.reduce(measure(_dense(feature.values[probes[rows]])), initial=0)
        return found

    for _ in range(_SWEEPS):
        reach = np.max([reach, *in_blocks(farthest, len(probes), LANES)], axis=0)
        tried[probes] = True
        order = np.argsort(-reach, kind="stable")
        probes = order[~tried[order]][:_PROBES]
    return float(reach.max())


def _measure(feature: Feature) -> Measure:
    absent, training = _split_absent(feature.values)
    measure = _MEASURES[feature.metric](training)

    def with_gaps(photos: Floats) -> Floats:
        lacking, photos = _split_absent(photos)
        distances = measure(photos)
        distances[lacking] = distances[:, absent] = np.nan
        return distances

    return with_gaps


def _split_absent(values: Any) -> tuple[Mask, Any]:
    """Which photos lack the feature, and the values with a harmless row in their place."""
    if sparse.issparse(values):
        return np.zeros(values.shape[0], bool), values
    absent = np.isnan(values).any(axis=1)
    if absent.any():
        values = np.where(absent[:, None], np.nan_to_num(values[absent.argmin()]), values)
    return absent, values


def _l1(training: Any) -> Measure:
    """|a − b| = a + b − 2 min(a, b), with a signed value as two bins, one for each sign."""
    if training.shape[1] <= _NARROW:
        return _exact(training, "cityblock")
    bins = sparse.csr_array(training, dtype=np.float32)
    mass = _sums(abs(bins))
    signed = bins.data.min(initial=0) < 0
    if signed:
        bins = sparse.hstack([bins.maximum(0), (-bins).maximum(0)], format="csr")

    def measure(photos: Floats) -> Floats:
        photos = photos.astype(np.float32, copy=False)
        sides = np.maximum(np.hstack([photos, -photos]) if signed else photos, 0)
        return _combine(_sums(abs(photos)), mass, -2, sum_of_minima(sides, bins))

    return measure


def _chi2(training: Any) -> Measure:
    """(a − b)² / (a + b) = a + b − 4ab / (a + b)."""
    bins = sparse.csr_array(training, dtype=np.float32)
    mass = _sums(bins)
    return lambda photos: _combine(_sums(photos), mass, -4, sum_of_harmonics(photos, bins))


def _l2(training: Any) -> Measure:
    if training.shape[1] <= _NARROW:
        return _exact(training, "euclidean")
    # An offset that all photos share would drown their differences in float32.
    centre = np.float32(0) if sparse.issparse(training) else training.mean(axis=0)
    points = (training - centre).astype(np.float32, copy=False)
    squares = _sums(points * points)

    def measure(photos: Floats) -> Floats:
        photos = (photos - centre).astype(np.float32, copy=False)
        squared = _combine(_sums(photos * photos), squares, -2, photos @ points.T)
        return np.sqrt(squared, out=squared)

    return measure


def _log(training: Any) -> Measure:
    measure = _l2(training)
    return lambda photos: np.log1p(measure(photos))


def _kl(training: Any) -> Measure:
    """With s the smoothing, log(b + s) = log s + log(1 + b/s), and the last term is sparse."""
    logs = sparse.csr_array(training, dtype=np.float64, copy=True)
    logs.eliminate_zeros()
    mass = logs.sum(axis=1)
    logs.data = np.log1p(logs.data / np.repeat(mass, np.diff(logs.indptr)) / SMOOTHING)
    logs = logs.astype(np.float32)
    empty_bin = np.log(SMOOTHING / ((mass > 0) + SMOOTHING * logs.shape[1]))

    def measure(photos: Floats) -> Floats:
        totals = photos.sum(axis=1, keepdims=True)
        p = photos / np.where(totals > 0, totals, 1) + SMOOTHING
        p = (p / p.sum(axis=1, keepdims=True)).astype(np.float32)
        return _combine(_sums(p * np.log(p)), -empty_bin.astype(np.float32), -1, p @ logs.T)

    return measure


def _exact(training: Any, metric: str) -> Measure:
    """Few dimensions are cheap in float64, which times and places need."""
    points = _dense(training).astype(np.float64)
    return lambda photos: cdist(photos, points, metric).astype(np.float32)


def _combine(rows: Floats, columns: Floats, factor: int, shared: Floats) -> Floats:
    """rows + columns + factor × shared, in place, and not below 0 for all the rounding."""
    shared *= factor
    shared += rows[:, None]
    shared += columns
    return np.maximum(shared, 0, out=shared)


def _sums(values: Any) -> Floats:
    return np.asarray(values.sum(axis=1), np.float32)


def _dense(values: Any) -> Floats:
    dense: Floats = values.toarray() if sparse.issparse(values) else values
    return dense


_MEASURES: dict[Metric, Callable[[Any], Measure]] = {
    "l1": _l1,
    "l2": _l2,
    "chi2": _chi2,
    "kl": _kl,
    "log": _log,
}
