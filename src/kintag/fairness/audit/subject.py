"""A collection as the checks read it: sparse labels, counts, users and a split."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from kintag.arrays import Integers, Mask, Sparse
from kintag.collection.splits import TEST_SHARE, given_split, sample
from kintag.collection.table import Collection

GUESSES = 5
"""How many tags a model gives each photo."""


@dataclass(frozen=True)
class Trial:
    """The rows of `labels` (photos, tags) to train on and to test on."""

    labels: Sparse
    train: Integers
    test: Integers


class Subject:
    """The collection under audit, with the tags of one column.

    For a library, `unread` says why each of its other files is missing. Otherwise it is None.
    """

    def __init__(
        self, collection: Collection, column: str, unread: Mapping[str, str] | None
    ) -> None:
        self.collection = collection
        self.is_library, self.unread = unread is not None, dict(unread or {})
        self.written = collection.written_tags(column)
        self.vocabulary, self.labels = collection.labels(column)
        self.tags = pl.Series(self.vocabulary.tags, dtype=pl.String)
        self.counts: Integers = np.bincount(self.labels.indices, minlength=len(self.tags))
        self.by_count: Integers = np.argsort(-self.counts, kind="stable")
        self.ids, self.paths = collection.photos["id"], collection.photos["path"]
        self.user_names = collection.column("user", pl.String)
        self.given = given_split(collection)

    @cached_property
    def users(self) -> Integers:
        """A number (photos,) for each photographer, and for each photo that names none."""
        numbers = self.user_names.rank("dense").cast(pl.Int64) + len(self.ids)
        return numbers.fill_null(pl.Series(np.arange(len(self.ids)))).to_numpy()

    def tag_counts(self) -> dict[str, int]:
        """How many photos have each tag, the commonest first."""
        tags, counts = self.tags[self.by_count].to_list(), self.counts[self.by_count].tolist()
        return dict(zip(tags, counts, strict=True))

    def photos_with(self, tags: Integers) -> Mask:
        """The photos that have any of these columns' tags."""
        chosen = np.zeros(len(self.tags), np.int32)
        chosen[tags] = 1
        return np.asarray(self.labels @ chosen > 0)

    def shares(self, tags: Integers) -> dict[str, float]:
        """What share these columns have of the tags, the annotations and the tagged photos."""
        return {
            "tags": len(tags) / len(self.tags),
            "annotations": float(self.counts[tags].sum() / self.labels.nnz),
            "photos": float(self.photos_with(tags).sum() / np.count_nonzero(self.sizes)),
        }

    def together(self, pairs: Integers) -> Integers:
        """How many photos have both tags of each pair of columns (pairs, 2)."""
        first, second = (self._by_tag[:, tags] for tags in pairs.T)
        return np.asarray(first.multiply(second).sum(axis=0))

    def some_paths(self, tag: int, count: int) -> list[str]:
        """The files of up to `count` photos that have this column's tag."""
        if self.paths.is_null().all():
            return []
        paths = self.paths.filter(self.photos_with(np.array([tag]))).drop_nulls()
        return paths.sample(min(count, len(paths)), seed=0).to_list()

    def trial(self, rows: Integers | None = None) -> Trial:
        """The split of all photos, or of some `rows`, without those whose tags are unknown."""
        train, test = (np.flatnonzero(s) if rows is None else rows[s[rows]] for s in self._sides)
        return Trial(self.labels, train, test)

    @cached_property
    def _by_tag(self) -> sparse.csc_array:
        return self.labels.tocsc()

    @property
    def sizes(self) -> Integers:
        """How many tags each photo has."""
        return np.asarray(np.diff(self.labels.indptr))

    @cached_property
    def _sides(self) -> tuple[Mask, Mask]:
        """The collection's own split or, as an unwary user would make one, a random one."""
        known = self.written.is_not_null().to_numpy()
        if self.given:
            return self.given[0] & known, self.given[1] & known
        test = sample(known, round(TEST_SHARE * known.sum()))
        return known & ~test, test
