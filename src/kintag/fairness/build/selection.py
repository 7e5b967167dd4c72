"""The photos and tags that are still in a build, and the record of what each step removed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np
import polars as pl

from kintag.arrays import Integers, Mask, Sparse
from kintag.collection.labels import ones_at
from kintag.collection.licenses import is_free
from kintag.collection.table import Collection
from kintag.errors import KintagError
from kintag.fairness.build.recipes import Recipe
from kintag.tags.spelling import key

_METADATA = {"a user": ["user"], "a time": ["taken"], "a place": ["lat", "lon"]}


@dataclass(frozen=True)
class Step:
    """One line of the datasheet."""

    name: str
    photos: int
    """How many are left after it, as are `tags`."""
    tags: int
    photos_removed: int = 0
    tags_removed: int = 0
    skipped: str | None = None
    """Why the step did nothing, if it was not taken."""


@dataclass
class Selection:
    """A collection that steps whittle down. `labels` is (photos, tags)."""

    collection: Collection
    tags: Sequence[str]
    labels: Sparse
    steps: list[Step] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def has(self, column: str) -> bool:
        """Whether any photo has a value in `column`."""
        return self.collection.column(column, pl.String).count() > 0

    def users(self) -> Integers | None:
        """A number for each photo's user, unless there is just one or none.

        A photo whose user is unknown has a number of its own.
        """
        users = self.collection.column("user", pl.String)
        if users.drop_nulls().n_unique() < 2:
            return None
        own = pl.int_range(len(users), eager=True) + len(users) + 1
        return (users.rank("dense").cast(pl.Int64).fill_null(own).rank("dense") - 1).to_numpy()

    def photo_counts(self) -> Integers:
        """How many photos have each tag."""
        return np.bincount(self.labels.indices, minlength=len(self.tags))

    def keep_photos(self, name: str, kept: Mask, remedy: str = "") -> None:
        """Take a step that removes photos."""
        if not kept.all():
            self.collection, self.labels = self.collection[kept], self.labels[kept]
        self.record(name, remedy)

    def keep_tags(self, name: str, kept: Mask, remedy: str = "") -> None:
        """Take a step that removes tags, and with them the photos that have no others."""
        self.tags, self.labels = list(compress(self.tags, kept.tolist())), self.labels[:, kept]
        self.keep_photos(name, np.diff(self.labels.indptr) > 0, remedy)

    def merge_tags(self, name: str, merged: Mapping[str, str]) -> None:
        """Take a step that replaces tags, given by their keys, with others."""
        new_names = [merged.get(key(tag), tag) for tag in self.tags]
        self.tags = sorted(set(new_names))
        places = {tag: place for place, tag in enumerate(self.tags)}
        columns = np.array([places[tag] for tag in new_names])
        old = self.labels.tocoo()
        self.labels = ones_at(old.row, columns[old.col], (old.shape[0], len(self.tags)))
        self.record(name)

    def record(self, name: str, remedy: str = "", skipped: str | None = None) -> None:
        """Add a line to the datasheet, or stop if nothing is left."""
        photos, tags = len(self.collection), int(np.count_nonzero(self.photo_counts()))
        if not tags:
            raise KintagError(f"No tagged photo is left after the step {name!r}. {remedy}".strip())
        before = self.steps[-1] if self.steps else Step("", photos, tags)
        removed = before.photos - photos, before.tags - tags
        self.steps.append(Step(name, photos, tags, *removed, skipped))


@dataclass(frozen=True)
class Built:
    """A finished collection, with all that its datasheet says."""

    kind: str
    recipe: Recipe
    collection: Collection
    steps: Sequence[Step]
    notes: Sequence[str]
    """How it was split, and where it departs from the recipe."""
    details: dict[str, Any] = field(default_factory=dict)
    warnings: Sequence[str] = ()

    def count(self, split: str) -> int:
        """The number of `train` or `test` photos."""
        return int((self.collection.photos["split"] == split).sum())


def eligible_photos(collection: Collection, recipe: Recipe) -> Selection:
    """The paper's starting point: free photos with a user, a time, a place and a tag."""
    vocabulary, labels = collection.labels(recipe.column)
    if not labels.nnz:
        raise KintagError(
            f"No photo has a tag in the column {recipe.column!r}. Name another with --column."
        )
    selection = Selection(Collection(collection.photos.drop("tags")), vocabulary.tags, labels)
    selection.record("Read the collection")
    name = "Keep Creative Commons and public domain photos"
    if recipe.any_license or not selection.has("license"):
        why = "--any-license" if recipe.any_license else "no photo names a licence"
        selection.record(name, skipped=why)
    else:
        free = is_free(selection.collection.photos["license"]).to_numpy()
        selection.keep_photos(name, free, "To keep photos of any licence, use --any-license.")
    for what, columns in _METADATA.items():
        name = f"Keep photos with {what}"
        if recipe.any_metadata or not all(map(selection.has, columns)):
            why = "--any-metadata" if recipe.any_metadata else f"no photo has {what}"
            selection.record(name, skipped=why)
        else:
            known = selection.collection.photos.select(
                pl.all_horizontal(pl.col(columns).is_not_null())
            )
            kept, remedy = known.to_series().to_numpy(), "To keep them, use --any-metadata."
            if kept.mean() < 0.5:
                selection.warnings.append(f"Most photos lack {what}, and are left out. {remedy}")
            selection.keep_photos(name, kept, f"All lack some metadata. {remedy}")
    selection.keep_photos("Keep photos with a tag", np.diff(selection.labels.indptr) > 0)
    return selection
