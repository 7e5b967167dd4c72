"""The features of a task's photos, without the photos that cannot be read."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from kintag.arrays import Floats, Mask
from kintag.collection.inria import is_inria
from kintag.collection.table import Collection
from kintag.errors import KintagError
from kintag.evaluate.choices import FeatureKind
from kintag.features.distances import check_pairwise
from kintag.features.embedding import Embedder
from kintag.features.extract import extract
from kintag.features.feature_set import Feature, FeatureSet
from kintag.features.inria import inria_features
from kintag.features.quality import Quality
from kintag.progress import Progress


@dataclass
class Inputs:
    """Computes features of a collection's photos, and remembers which could not be read."""

    collection: Collection
    source: Path | None
    """Where the collection came from, which is where INRIA's feature files would be."""
    quality: Quality
    progress: Progress
    skipped: dict[str, str] = field(default_factory=dict)
    """Why each unreadable photo is left out, by its path or else its id."""
    _computed: dict[FeatureKind, tuple[Mask, FeatureSet]] = field(default_factory=dict)

    @cached_property
    def embedder(self) -> Embedder:
        """The model behind the `embedding` features."""
        return Embedder(self.quality)

    def usual_kind(self) -> FeatureKind:
        """The features that came with the benchmark, if any; otherwise the embedding."""
        return "inria" if self.source and is_inria(self.source) else "embedding"

    def compute(self, kind: FeatureKind, photos: Mask, training: Mask) -> None:
        """Describe `photos`. Visual words are learned from the `training` ones alone."""
        if kind in self._computed and not (photos & ~self._covered(kind)).any():
            return
        if kind == "inria":
            if not (self.source and is_inria(self.source)):
                raise KintagError("--features inria needs a folder of INRIA's benchmark files.")
            self._computed[kind] = np.ones_like(photos), inria_features(self.source)
            return
        photos = self._with_paths(photos, kind)
        paths = self._paths(photos)
        if kind == "embedding":
            features = self._embed(paths)
        else:
            from kintag.features.classic import classic_features, jec_features

            check_pairwise(training[photos].sum())
            features = (
                classic_features(paths, training[photos], self.progress, self._skip)
                if kind == "classic"
                else jec_features(paths, self.progress, self._skip)
            )
        self._computed[kind] = photos & ~self.unreadable(), features

    def features(self, kind: FeatureKind, photos: Mask) -> FeatureSet:
        """The features of some of the readable photos that `compute` was given."""
        described, features = self._computed[kind]
        return features[np.flatnonzero(photos[described])]

    def embeddings(self, photos: Mask) -> Floats:
        """The same for the embedding, as an array (photos, width)."""
        return np.asarray(self.features("embedding", photos).features[0].values)

    def unreadable(self) -> Mask:
        """The photos that have been skipped so far."""
        return np.array([name in self.skipped for name in self._names], bool)

    def _covered(self, kind: FeatureKind) -> Mask:
        return np.asarray(self._computed[kind][0] | self.unreadable())

    @cached_property
    def _names(self) -> list[str]:
        rows = self.collection.photos.select("path", "id").iter_rows()
        return [str(Path(path)) if path else name for path, name in rows]

    def _with_paths(self, photos: Mask, kind: FeatureKind) -> Mask:
        pathless = self.collection.photos["path"].is_null().to_numpy()
        if pathless[photos].all():
            raise KintagError(
                f"The {kind} features are computed from photo files, and this collection names "
                "none. Add a path column or, to measure without photos, use --scores or the "
                "tagprop, jec, 2pknn and svm models on INRIA's feature files."
            )
        for name in self.collection[photos & pathless].photos["id"]:
            self.skipped[name] = "it has no path"
        return np.asarray(photos & ~self.unreadable())

    def _paths(self, photos: Mask) -> list[Path]:
        return [Path(path) for path in self.collection[photos].photos["path"]]

    def _skip(self, path: Path, cause: str) -> None:
        self.skipped[str(path)] = cause

    def _embed(self, paths: list[Path]) -> FeatureSet:
        found = extract(paths, self.embedder, self.progress)
        for path, cause in sorted(found.skipped.items()):
            self._skip(path, cause)
        if not found.digests:
            raise KintagError(f"No photo can be read. {paths[0]}: {found.skipped[paths[0]]}")
        vectors = found.vectors([path for path in paths if path in found.digests])
        return FeatureSet((Feature("embedding", vectors.astype(np.float32), "l2"),))
