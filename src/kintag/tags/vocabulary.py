"""A fixed list of tags, and photos' tags as a sparse matrix over it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from kintag.arrays import Sparse
from kintag.tags.hierarchy import ancestors
from kintag.tags.spelling import commonest_spellings, key


class Vocabulary:
    """Distinct tags in the order of their keys, each in its commonest spelling.

    `tags` may repeat, or be a mapping from each spelling to its count.
    """

    def __init__(self, tags: Iterable[str]) -> None:
        spellings = commonest_spellings(tags)
        self._columns = {tag_key: column for column, tag_key in enumerate(sorted(spellings))}
        self.tags = [spellings[tag_key] for tag_key in self._columns]

    def __len__(self) -> int:
        return len(self.tags)

    def __iter__(self) -> Iterator[str]:
        return iter(self.tags)

    def __contains__(self, tag: str) -> bool:
        return key(tag) in self._columns

    def column(self, tag: str) -> int:
        """The position of `tag`, in any of its spellings."""
        return self._columns[key(tag)]

    def encode(self, photos: Sequence[Iterable[str]]) -> Sparse:
        """Labels (photos, tags), 1 where a photo has a tag. Other tags are left out."""
        columns: list[int] = []
        ends = [0]
        for tags in photos:
            columns += sorted({self._columns.get(key(tag), -1) for tag in tags} - {-1})
            ends.append(len(columns))
        parts = (
            np.ones(len(columns), np.int8),
            np.array(columns, np.int32),
            np.array(ends, np.int32),
        )
        return sparse.csr_array(parts, shape=(len(photos), len(self)))

    def encode_with_ancestors(self, photos: Sequence[Sequence[str]]) -> Sparse:
        """The same, where a photo of `Animals|Dog` is one of `Animals` too, if that is a tag."""
        return self.encode([chain(tags, *map(ancestors, tags)) for tags in photos])
