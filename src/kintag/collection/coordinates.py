"""When and where photos were taken, as numbers to measure distances in. NaN is unknown."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl

from kintag.arrays import Floats
from kintag.collection.table import Collection

EARTH_KM = 6371
_EPOCH = datetime(1970, 1, 1)


def hour_of(taken: datetime | None) -> float:
    """Hours since 1970 in local time."""
    return (taken.replace(tzinfo=None) - _EPOCH) / timedelta(hours=1) if taken else np.nan


def hours_of(collection: Collection) -> Floats:
    """The same (photos,) for each photo of a collection."""
    seconds = collection.column("taken", pl.Datetime).dt.epoch("s")
    return np.asarray(seconds.cast(float).to_numpy() / 3600)


def point_of(lat: Floats | float, lon: Floats | float) -> Floats:
    """Unit vectors (..., 3) from the centre of the globe."""
    phi, theta = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(phi) * np.cos(theta), np.cos(phi) * np.sin(theta), np.sin(phi)], -1)


def points_of(collection: Collection) -> Floats:
    """The same (photos, 3) for each photo of a collection."""
    lat, lon = (collection.column(name, pl.Float64).cast(float) for name in ("lat", "lon"))
    return point_of(lat.to_numpy(), lon.to_numpy())
