"""What a photo's pixels say of the commonest tags: by their examples, and by their names."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kintag.arrays import Floats, Integers, Mask
from kintag.features.blocks import in_blocks
from kintag.recommend.history import History

MOST_TAGS = 2000
"""Rarer tags are left to the photos that look alike. Each name takes a moment to embed."""

_MOST_PHOTOS = 30_000
_LOOK_WIDTH = 128
_PENALTY = 1.0
_TEMPERATURE = 112.0
_BLOCK = 8192


class Sight(NamedTuple):
    """Both kinds of evidence for each tag that `Pixels` knows."""

    learned: Floats
    """A ridge regression's estimate of the chance."""
    named: Floats
    """How much better the photo matches the name than the best name does, in log-odds."""
    guessed: Floats
    """The names' matches and the tags' frequencies as one distribution."""


class Rehearsal(NamedTuple):
    """Some of the history's photos, with what was learned for each without its own group."""

    photos: Integers
    learned: Floats


@dataclass(frozen=True)
class Pixels:
    """Linear models over the embedding."""

    columns: Integers
    mean: Floats
    axes: Floats
    """(width, look width): the directions along which the photos differ most."""
    coefficients: Floats
    """(width + 1, tags)"""
    names: Floats | None
    """(tags, width)"""
    name_offsets: Floats
    log_counts: Floats

    def looks(self, embeddings: Floats) -> Floats:
        """Short unit vectors for comparing photos, or NaN for those with no embedding."""

        def project(rows: slice) -> Floats:
            vectors = embeddings[rows].astype(np.float32)
            looks = (vectors - self.mean) @ self.axes
            looks /= np.linalg.norm(looks, axis=1, keepdims=True) + 1e-6
            return np.where(seen(vectors)[:, None], looks, np.nan)

        return np.concatenate(in_blocks(project, len(embeddings), _BLOCK))

    def learned(self, embedding: Floats) -> Floats:
        """The first part of a `Sight`."""
        return np.asarray((embedding - self.mean) @ self.coefficients[:-1] + self.coefficients[-1])

    def matches(self, embeddings: Floats) -> Floats:
        """Log-odds (..., tags) of the names, up to a constant for each photo."""
        if self.names is None:
            return np.zeros((*embeddings.shape[:-1], len(self.columns)), np.float32)
        return np.asarray(_TEMPERATURE * (embeddings @ self.names.T) - self.name_offsets)

    def sight(self, learned: Floats, matches: Floats) -> Sight:
        """The evidence for one photo."""
        named = matches - matches.max()
        guessed = np.exp(named + self.log_counts / 2) * (self.names is not None)
        return Sight(learned, named, guessed / (guessed.sum() + 1e-12))


def seen(embeddings: Floats) -> Mask:
    """Which photos have an embedding."""
    return np.asarray(np.abs(embeddings).max(axis=-1) > 0)


def fit_pixels(history: History) -> tuple[Pixels, Rehearsal] | None:
    """Learn from a sample of the photos that have embeddings, if there are any."""
    # Importing the annotators takes longer than loading a fitted model and asking it.
    from kintag.annotate.default.ridge import fit_ridge

    if history.embeddings is None:
        return None
    embeddings = history.embeddings
    usable = np.concatenate(in_blocks(lambda rows: seen(embeddings[rows]), len(history), _BLOCK))
    photos = np.random.default_rng(0).permutation(np.flatnonzero(usable))[:_MOST_PHOTOS]
    if not len(photos):
        return None
    photos = photos[np.argsort(history.groups[photos], kind="stable")]
    groups, columns = history.groups[photos], history.commonest[:MOST_TAGS]
    x = np.column_stack([embeddings[photos], np.ones(len(photos), np.float32)]).astype(np.float32)
    mean = x[:, :-1].mean(axis=0)
    x[:, :-1] -= mean
    variances, axes = np.linalg.eigh(x[:, :-1].T @ x[:, :-1])
    # Evening out the axes a little lets finer likenesses count.
    axes = (axes * (variances.clip(0) + variances[-1] / 1000 + 1e-9) ** -0.25)[:, -_LOOK_WIDTH:]
    ridge = fit_ridge(
        lambda rows: x[rows],
        _PENALTY * np.eye(x.shape[1]),
        history.labels[photos][:, columns].astype(np.float32),
        np.bincount(groups)[groups] ** -0.5,
        groups,
    )
    names = history.names and history.names([history.vocabulary.tags[c] for c in columns])
    # Some names match every photo better than others do.
    offsets = np.zeros(len(columns)) if names is None else _TEMPERATURE * (names @ mean) / 2
    pixels = Pixels(
        columns,
        mean,
        np.ascontiguousarray(axes, np.float32),
        ridge.coefficients,
        None if names is None else np.asarray(names, np.float32),
        offsets.astype(np.float32),
        np.log(history.counts[columns], dtype=np.float32),
    )
    return pixels, Rehearsal(photos, ridge.without_shoot)
