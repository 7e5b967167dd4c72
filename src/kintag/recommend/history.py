"""What recommenders learn from: the tagged photos of a collection, as arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from kintag.arrays import Floats, Integers, Sparse
from kintag.collection.coordinates import hours_of, points_of
from kintag.collection.shoots import find_shoots
from kintag.collection.splits import independent_groups
from kintag.collection.table import Collection
from kintag.errors import KintagError
from kintag.tags.vocabulary import Vocabulary

Names = Callable[[Sequence[str]], Floats]
"""From tags to embeddings (tags, width) of their names, as `Embedder.tags` gives them."""

NOBODY = -1


@dataclass(frozen=True)
class History:
    """Photos that have tags. Make one with `History.of`."""

    collection: Collection
    vocabulary: Vocabulary
    labels: Sparse
    """(photos, tags)"""
    embeddings: Floats | None = None
    """(photos, width), with NaN or zeros for a photo that has none."""
    names: Names | None = None

    @classmethod
    def of(
        cls,
        collection: Collection,
        embeddings: Floats | None = None,
        *,
        names: Names | None = None,
        column: str = "tags",
    ) -> "History":
        """The photos with tags in `column`. `embeddings` has a row for each of the collection's.

        With `names`, the pixels also speak for tags that have few examples.
        """
        if embeddings is not None and (embeddings.ndim != 2 or len(embeddings) != len(collection)):
            raise KintagError(
                f"{len(collection):,} photos need embeddings of shape ({len(collection)}, width), "
                f"not {embeddings.shape}."
            )
        vocabulary, labels = collection.labels(column)
        tagged = np.diff(labels.indptr) > 0
        if embeddings is not None and not tagged.all():
            embeddings = embeddings[tagged]
        return cls(collection[tagged], vocabulary, labels[tagged], embeddings, names)

    def __len__(self) -> int:
        return len(self.collection)

    @cached_property
    def counts(self) -> Integers:
        """How many photos have each tag."""
        return np.bincount(self.labels.indices, minlength=len(self.vocabulary))

    @cached_property
    def commonest(self) -> Integers:
        """The tags' columns, the commonest first."""
        return np.argsort(-self.counts, kind="stable")

    @cached_property
    def hours(self) -> Floats:
        """When each photo was taken, as `hour_of` counts."""
        return hours_of(self.collection)

    @cached_property
    def points(self) -> Floats:
        """Where each photo was taken (photos, 3), as `point_of` puts it."""
        return points_of(self.collection)

    @cached_property
    def groups(self) -> Integers:
        """Each photo's user or, where users are few, its shoot: one group is one opinion."""
        if not len(self):
            return np.zeros(0, np.int32)
        groups = independent_groups(self.collection, find_shoots(self.collection))[0]
        return np.unique(groups, return_inverse=True)[1].astype(np.int32)


@dataclass(frozen=True)
class Users:
    """Whose each photo is. The photos without a user count as one more user's."""

    numbers: dict[str, int]
    of_photo: Integers
    photos: Integers
    """All photos, by user and then by time, the undated ones first."""
    starts: Integers
    """Where each user's photos start among those."""
    hours: Floats
    """When each of those was taken, with -inf for unknown."""

    @classmethod
    def of(cls, history: History) -> "Users":
        """Those of a history."""
        users = history.collection.column("user", pl.String).fill_null("")
        of_photo = users.rank("dense").to_numpy().astype(np.int32) - 1
        numbers = {name: number for number, name in enumerate(users.unique().sort())}
        hours = np.nan_to_num(history.hours, nan=-np.inf)
        photos = np.lexsort((hours, of_photo))
        starts = np.searchsorted(of_photo[photos], np.arange(len(numbers) + 1))
        return cls(numbers, of_photo, photos, starts, hours[photos])

    def number(self, name: str | None) -> int:
        """The user of that name, or NOBODY. No name means the only user, if there is just one."""
        if name is None and len(self.numbers) == 1:
            return 0
        return self.numbers.get(name or "", NOBODY)

    def around(self, user: int, hour: float, before: int, after: int = 0) -> Integers:
        """The user's last photos up to `hour` and their first after it. Unknown hours are late."""
        if user == NOBODY:
            return self.photos[:0]
        start, stop = self.starts[user : user + 2]
        now = start + np.searchsorted(self.hours[start:stop], hour, "right")
        return self.photos[max(start, now - before) : min(stop, now + after)]
