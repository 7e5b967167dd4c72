"""Which photos recommenders learn from and which they are tested on, where no split is given."""

import numpy as np
import polars as pl

from kintag.arrays import Integers, Mask
from kintag.collection.splits import TEST_SHARE, sample, seeded_split
from kintag.collection.table import Collection
from kintag.errors import KintagError
from kintag.evaluate.recommendation.choices import Split

_LEAST_TRAINING = 0.25


def split_photos(
    kind: Split, collection: Collection, groups: Integers, testable: Mask, seed: int = 0
) -> tuple[Mask, Mask]:
    """Training and test photos, with about a third of the `testable` ones tested.

    `user` keeps each of the `groups` on one side. `time` tests each user's latest photos, and
    `date` the latest of all. `random` ignores who took a photo and when.
    """
    if kind == "user":
        return seeded_split(groups, testable, seed)
    if kind == "random":
        test = sample(testable, max(1, round(TEST_SHARE * testable.sum())), seed)
    else:
        dates = pl.col("taken").filter("chosen").sort()
        # Photos of one moment stay together, and a user's only photo has no past to learn from.
        last = dates.head((dates.len() * (1 - TEST_SHARE)).round().cast(int)).max()
        late = (pl.col("taken") > last.over("user")).fill_null(False)
        test = testable & _times(kind, collection, testable).select(late).to_series().to_numpy()
    return _trainable(kind, collection, groups, test), test


def split_around(
    kind: Split, collection: Collection, groups: Integers, test: Mask
) -> tuple[Mask, Mask] | None:
    """The split that tests all of the `test` photos, unless too little is left to learn from."""
    train = _trainable(kind, collection, groups, test)
    if kind in ("time", "date"):
        test = test & collection.column("taken", pl.Datetime).is_not_null().to_numpy()
    return (train, test) if train.mean() >= _LEAST_TRAINING else None


def _trainable(kind: Split, collection: Collection, groups: Integers, test: Mask) -> Mask:
    """The photos that may be learned from if the `test` photos are tested."""
    if kind == "user":
        return ~np.isin(groups, groups[test])
    if kind == "random":
        return ~test
    first = pl.col("taken").filter("chosen").min().over("user")
    early = first.is_null() | (pl.col("taken") < first).fill_null(False)
    earlier: Mask = _times(kind, collection, test).select(early).to_series().to_numpy()
    return earlier & ~test


def _times(kind: Split, collection: Collection, chosen: Mask) -> pl.DataFrame:
    taken = collection.column("taken", pl.Datetime)
    if taken.null_count() == len(taken):
        raise KintagError(
            "No photo has a date, so the photos cannot be split by time. "
            "Add a taken column, or use --split user."
        )
    return pl.DataFrame([taken]).with_columns(
        user=collection.column("user", pl.String) if kind == "time" else pl.lit(""),
        chosen=pl.Series(chosen) & taken.is_not_null(),
    )
