"""What a photo's pixels say of the commonest tags: by their examples, and by their names."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kintag.arrays import Floats, Integers, Mask
from kintag.features.blocks import in_blocks
from kintag.recommend.default.names import FOLDS, NameMatcher, name_features
from kintag.recommend.history import History

MOST_TAGS = 2000
"""Rarer tags are left to the photos that look alike. Each name takes a moment to embed."""

_MOST_PHOTOS = 25_000
_LOOK_WIDTH = 128
_PENALTY = 1.0
_BLOCK = 8192


@dataclass(frozen=True)
class Sight:
    """What the pixels say of each of the commonest tags, in that order."""

    chances: Floats
    """A first guess."""
    features: Floats
    """(tags, features)"""


class Rehearsal(NamedTuple):
    """Some of the history's photos, with what was learned without each one's own group."""

    photos: Integers
    learned: Floats
    """(photos, tags)"""
    folds: Integers


@dataclass(frozen=True)
class Pixels:
    """Linear models over the embedding."""

    mean: Floats
    axes: Floats
    """(width, look width): the directions along which the photos differ most."""
    coefficients: Floats
    """(tags, width + 1): a ridge regression for each tag."""
    names: NameMatcher | None
    records: Floats

    def looks(self, embeddings: Floats) -> Floats:
        """Short unit vectors for comparing photos, or NaN for those with no embedding."""

        def project(rows: slice) -> Floats:
            vectors = embeddings[rows].astype(np.float32)
            looks = (vectors - self.mean) @ self.axes
            looks /= np.linalg.norm(looks, axis=1, keepdims=True) + 1e-6
            return np.where(seen(vectors)[:, None], looks, np.nan)

        return np.concatenate(in_blocks(project, len(embeddings), _BLOCK))

    def see(self, embedding: Floats) -> Sight:
        """The evidence for a new photo."""
        # Unlike `@`, this starts no threads, which on a busy machine take ten times as long.
        learned = np.vecdot(self.coefficients, np.append(embedding - self.mean, np.float32(1)))
        match = self.names.weigh(np.vecdot(self.names.vectors, embedding)) if self.names else None
        return self._sight(learned, match, FOLDS)

    def rehearse(self, embeddings: Floats, learned: Floats, folds: Integers) -> list[Sight]:
        """The same for some photos of a `Rehearsal`."""
        matches = zip(*self.names.match(embeddings), strict=True) if self.names else None
        return list(map(self._sight, learned, matches or [None] * len(folds), folds))

    def blind(self) -> Sight:
        """The same for a photo with no embedding."""
        sight = self.see(self.mean)
        return Sight(np.zeros_like(sight.chances), np.zeros_like(sight.features))

    def _sight(self, learned: Floats, match: tuple[Floats, Floats] | None, fold: int) -> Sight:
        chances, features = learned.clip(0), [np.ones_like(learned), np.arcsinh(learned / 0.01)]
        if match:
            chances += match[1]
            features += name_features(*match, self.records[fold])
        return Sight(chances, np.array(features).T)


def seen(embeddings: Floats) -> Mask:
    """Which photos have an embedding."""
    return np.asarray(np.abs(embeddings.astype(np.float32)).max(axis=-1) > 0)


def fit_pixels(history: History, embeddings: Floats) -> tuple[Pixels, Rehearsal] | None:
    """Learn from a sample of the photos that have embeddings, if any has."""
    # Importing the annotators takes longer than loading a fitted model and asking it.
    from kintag.annotate.default.ridge import fit_ridge

    usable = np.concatenate(in_blocks(lambda rows: seen(embeddings[rows]), len(history), _BLOCK))
    photos = np.random.default_rng(0).permutation(np.flatnonzero(usable))[:_MOST_PHOTOS]
    if not len(photos):
        return None
    photos = photos[np.argsort(history.groups[photos], kind="stable")]
    groups, columns = history.groups[photos], history.commonest[:MOST_TAGS]
    vectors = embeddings[photos].astype(np.float32)
    labels = history.labels[photos][:, columns].astype(np.float32)
    mean = vectors.mean(axis=0)
    ridge = fit_ridge(
        lambda rows: np.pad(vectors[rows] - mean, [(0, 0), (0, 1)], constant_values=1),
        _PENALTY * np.eye(len(mean) + 1),
        labels,
        np.bincount(groups)[groups] ** -0.5,
        groups,
    )
    names, folds = None, groups % FOLDS
    records: Floats = np.zeros(0)
    if history.names:
        tags = [history.vocabulary.tags[column] for column in columns]
        names = NameMatcher.of(history.names(tags), history.counts[columns], mean)
        records = names.records(vectors, labels, folds)
    pixels = Pixels(mean, _axes(vectors - mean), ridge.coefficients.T.copy(), names, records)
    return pixels, Rehearsal(photos, ridge.without_shoot, folds)


def _axes(centred: Floats) -> Floats:
    variances, axes = np.linalg.eigh(centred.T @ centred)
    # Evening out the axes a little lets finer likenesses count.
    scales = (variances.clip(0) + variances[-1] / 1000 + 1e-9) ** -0.25
    return np.ascontiguousarray((axes * scales)[:, -_LOOK_WIDTH:], np.float32)
