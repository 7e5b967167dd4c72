"""Which photos the slow checks look at."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl

from kintag.arrays import Integers
from kintag.collection.table import Collection

_RUNS = 100
_FILES_SIZED = 200
_AFFORDABLE_BYTES = 4 * 10**9
_FEWEST, _MOST = 1000, 25_000


def in_runs(collection: Collection, rows: Integers, size: int) -> Integers:
    """At most `size` of `rows`, in order, drawn as runs of one user's consecutive photos.

    Each photo is as likely as any other to be drawn. Drawn one by one, though, photos would seldom
    come with their near-duplicates or their photographer's other photos, and would look diverse.
    """
    if len(rows) <= size:
        return rows
    keys = pl.DataFrame(
        [collection.column("user", pl.String), collection.column("taken", pl.Datetime)]
    )
    ordered = keys.with_row_index()[rows].sort("user", "taken", "index")["index"].to_numpy()
    runs = np.arange(len(rows)) // max(1, size // _RUNS)
    lots = np.random.default_rng(0).permutation(runs[-1] + 1)[runs]
    return np.sort(ordered[np.argsort(lots, kind="stable")[:size]]).astype(np.intp)


def affordable(paths: pl.Series) -> int:
    """How many such files can be decoded in about a minute, which goes by their bytes."""
    sizes = []
    for path in paths.gather_every(len(paths) // _FILES_SIZED + 1):
        with suppress(OSError):
            sizes.append(Path(path).stat().st_size)
    return int(np.clip(_AFFORDABLE_BYTES * len(sizes) / (sum(sizes) + 1), _FEWEST, _MOST))
