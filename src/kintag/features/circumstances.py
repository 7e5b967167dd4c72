"""Photos' neighbours in time and in place, found without comparing every pair."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.spatial import KDTree

from kintag.arrays import Floats, Integers, Mask
from kintag.collection.coordinates import EARTH_KM, hours_of, points_of
from kintag.collection.table import Collection
from kintag.features.blocks import in_blocks
from kintag.features.neighbours import Neighbours

_NEAREST = 12
"""How many neighbours a photo has in time, and how many in place."""
_MOST_AT_ONE_POINT = 256
"""A tree cannot split equal points, so it would go through all of those taken at one's home."""
_BLOCK = 128


@dataclass(frozen=True)
class Circumstances:
    """When and where photos were taken, with NaN for unknown, and what they look like."""

    hours: Floats
    """(photos, 1)"""
    points: Floats
    """(photos, 3): on the globe, in kilometres."""
    embeddings: Floats
    shoots: Integers

    @classmethod
    def of(cls, collection: Collection, embeddings: Floats, shoots: Integers) -> "Circumstances":
        """Those of a collection's photos."""
        hours, points = hours_of(collection)[:, None], EARTH_KM * points_of(collection)
        return cls(hours, points, embeddings, shoots)

    def neighbours(self, photos: Integers, voters: Integers, groups: Integers) -> Neighbours:
        """The `voters` nearest in time and in place, but for those in a photo's own group.

        The distances are the embeddings', log(1 + hours) and log(1 + km). Gaps in a list are -1.
        """
        lists = []
        for coordinates in (self.hours, self.points):
            known = np.isfinite(coordinates.sum(axis=1))
            asking, among = known[photos], np.flatnonzero(known[voters])
            among = among[_uncrowded(coordinates[voters[among]])]
            found = np.full((len(photos), _NEAREST), -1)
            if len(among):
                ranks = range(1, min(len(among), _NEAREST) + 1)
                tree = KDTree(coordinates[voters[among]])
                found[asking, : len(ranks)] = among[
                    tree.query(coordinates[photos[asking]], ranks)[1]
                ]
            lists.append(found)
        indices = np.sort(np.hstack(lists), axis=1)
        repeated = np.diff(indices, axis=1, prepend=-1) == 0
        missing = repeated | (groups[voters[indices]] == groups[photos, None])

        def measure(rows: slice) -> None:
            present = ~missing[rows]
            here, there = photos[rows][present.nonzero()[0]], voters[indices[rows][present]]
            hours, km = (
                np.linalg.norm(x[here] - x[there], axis=1) for x in (self.hours, self.points)
            )
            # Half precision is slow to convert, and photos of one block share their neighbours.
            involved, pairs = np.unique([here, there], return_inverse=True)
            x, pairs = self.embeddings[involved].astype(np.float32), pairs.reshape(2, -1)
            gaps = x[pairs[0]] - x[pairs[1]]
            likeness = np.sqrt(np.einsum("ij,ij->i", gaps, gaps))
            distances[rows][present] = np.column_stack([likeness, np.log1p(hours), np.log1p(km)])

        distances = np.full((*indices.shape, 3), np.nan, np.float32)
        in_blocks(measure, len(photos), _BLOCK)
        return Neighbours(np.where(missing, -1, indices), distances)


def _uncrowded(points: Floats) -> Mask:
    """Which `points` (points, dimensions) are among the first few at their place."""
    table = pl.DataFrame(points, orient="row")
    rank = pl.int_range(pl.len()).over(table.columns)
    return table.select(rank < _MOST_AT_ONE_POINT).to_series().to_numpy()
