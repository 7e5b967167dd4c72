"""The collection: photos with their tags, as one table."""

from dataclasses import dataclass
from functools import cache

import polars as pl

from kintag.arrays import Mask, Sparse
from kintag.collection.columns import find_column
from kintag.collection.labels import label_matrix
from kintag.collection.tag_cells import tag_lists, within_limits
from kintag.errors import KintagError
from kintag.tags.spelling import tidy
from kintag.tags.vocabulary import Vocabulary

NORMALISED = "normalised"
"""The column of a second ground truth, which holds only the tags of middling frequency."""


@dataclass(frozen=True)
class Collection:
    """One row a photo.

    `photos` has `id` (text), `path` (absolute, or null) and `tags` (a list, or null if unknown).
    Where they are known it has `split` (`train`, `validation` or `test`), `user`, `taken` (local
    time, without a zone), `lat`, `lon` and `license`. Any other columns are kept.
    """

    photos: pl.DataFrame

    def __len__(self) -> int:
        return self.photos.height

    def __getitem__(self, chosen: Mask) -> "Collection":
        return Collection(self.photos.filter(chosen))

    def column(self, name: str, dtype: type[pl.DataType]) -> pl.Series:
        """One of the columns that a collection may lack, which is then all null."""
        unknown = pl.Series(name, dtype=dtype).extend_constant(None, len(self))
        return self.photos.get_column(name, default=unknown)

    def tags(self, column: str = "tags") -> list[list[str] | None]:
        """Each photo's tidy tags in `column`, or None where they are unknown."""
        tidied = cache(tidy)
        return [
            None if tags is None else list(dict.fromkeys(filter(None, map(tidied, tags))))
            for tags in self.written_tags(column).to_list()
        ]

    def written_tags(self, column: str = "tags") -> pl.Series:
        """Each photo's list of tags as they were written, or null where they are unknown."""
        name = find_column(self.photos.columns, column)
        if name is None:
            filled = [c.name for c in self.photos if c.null_count() < len(self)]
            raise KintagError(f"There is no column {column!r}. There are: {', '.join(filled)}.")
        return within_limits(tag_lists(self.photos[name]))

    def labels(self, column: str = "tags") -> tuple[Vocabulary, Sparse]:
        """Every tag in `column`, and the labels (photos, tags): 1 where a photo has a tag.

        This is the way to millions of photos. A photo whose tags are unknown has an empty row.
        """
        return label_matrix(self.written_tags(column))
