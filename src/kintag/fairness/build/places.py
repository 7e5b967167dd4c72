"""Tags that the collection itself shows to be places, whatever WordNet makes of them."""

import numpy as np
import polars as pl

from kintag.arrays import Floats, Integers, Mask, Sparse

_RADIUS_KM = 100
_EARTH_RADIUS_KM = 6371
_FEWEST_USERS = 5
_SHARE_IN_THE_SPOT = 0.9
# In a collection from one town, every tag lies in one spot.
_MOST_OF_THE_COLLECTION = 0.25
_SAMPLED_PHOTOS = 5000


def in_one_spot(labels: Sparse, lat: Floats, lon: Floats, users: Integers) -> Mask:
    """The tags (tags,) that many users give, nearly all in one spot of a widespread collection.

    `labels` is (photos, tags), and unknown degrees are NaN. Each user counts once for a tag.
    """
    placed = np.flatnonzero(np.isfinite(lat + lon))
    north, east = np.radians(lat[placed]), np.radians(lon[placed])
    points = np.stack(
        [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], 1
    )
    everywhere = points[:: len(points) // _SAMPLED_PHOTOS + 1]
    by_tag, users = labels[placed].tocsc(), users[placed]
    found = np.zeros(labels.shape[1], bool)
    for tag in range(len(found)):
        rows = by_tag.indices[by_tag.indptr[tag] : by_tag.indptr[tag + 1]]
        votes = points[rows[pl.Series(users[rows]).arg_unique().to_numpy()]]
        if len(votes) >= _FEWEST_USERS:
            spot = np.median(votes, axis=0)
            found[tag] = (
                _share_near(votes, spot) >= _SHARE_IN_THE_SPOT
                and _share_near(everywhere, spot) <= _MOST_OF_THE_COLLECTION
            )
    return found


def _share_near(points: Floats, spot: Floats) -> float:
    return float(np.mean(np.linalg.norm(points - spot, axis=1) < _RADIUS_KM / _EARTH_RADIUS_KM))
