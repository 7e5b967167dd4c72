"""The part of the photos x tags scores that is worth keeping, which is linear in both."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kintag.arrays import Floats, Integers, Mask

PER_PHOTO = 48
"""Each photo keeps the scores of at least so many of the best tags that it lacks."""
PER_TAG = 4000
"""Each tag keeps those of about so many of its best photos, or more while `_ROOM` lasts."""
_ROOM = 4_000_000


class Run(NamedTuple):
    """The scores kept for one photo or one tag."""

    positions: Integers
    """The tags' columns, or the photos' rows, in rising order."""
    odds: Floats
    """Log-odds in half precision."""
    confident: Mask
    """Which are safe to go by, for a tag that the photo lacks."""


class Runs(NamedTuple):
    """One `Run` after another, as in a compressed sparse matrix."""

    starts: Integers
    positions: Integers
    odds: Floats
    confident: Mask

    def run(self, number: int) -> Run:
        """The run of one photo, or of one tag."""
        part = slice(self.starts[number], self.starts[number + 1])
        return Run(self.positions[part], self.odds[part], self.confident[part])

    @classmethod
    def of(cls, odds: Floats, confident: Mask, kept: Mask) -> "Runs":
        """The `kept` cells of some matrices, a run for each row."""
        starts = np.append(0, np.cumsum(kept.sum(axis=1)))
        return cls(starts, np.nonzero(kept)[1].astype(np.int32), odds[kept], confident[kept])

    @classmethod
    def joined(cls, parts: Sequence["Runs"]) -> "Runs":
        """The runs of all `parts`."""
        lengths = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
        _, *cells = zip(*parts, strict=True)
        return cls(np.cumsum(lengths), *map(np.concatenate, cells))

    def transposed(self, count: int) -> "Runs":
        """The same cells, with a run for each of `count` positions."""
        # Narrow integers get a radix sort.
        order = np.argsort(self.positions.astype(np.min_scalar_type(count)), kind="stable")
        owners = np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))
        starts = np.append(0, np.cumsum(np.bincount(self.positions, minlength=count)))
        return Runs(starts, owners[order], self.odds[order], self.confident[order])


def tag_floors(sample: Floats, photos: int) -> tuple[Floats, Floats]:
    """For each tag, the least score to keep, and a typical one of those below it.

    `sample` (any, tags) holds the scores of a random few of all `photos`.
    """
    share = max(PER_TAG, _ROOM // sample.shape[1]) / photos
    if share >= 1:
        return np.full(sample.shape[1], -np.inf), np.zeros(sample.shape[1])
    floors, typical = np.quantile(sample.astype(np.float32), [1 - share, (1 - share) / 2], axis=0)
    return floors, typical


def worth_keeping(odds: Floats, floors: Floats, depth: int) -> Mask:
    """The cells of `odds` (photos, tags) among a photo's `depth` best, or above a tag's floor."""
    odds = odds.astype(np.float32)
    rest = max(0, odds.shape[1] - depth)
    return np.asarray((odds >= np.partition(odds, rest, axis=1)[:, [rest]]) | (odds > floors))
