"""Between a column of tag lists and a sparse matrix. Python sees only the distinct tags."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import sparse

from kintag.arrays import Integers, Sparse
from kintag.tags.spelling import tidy
from kintag.tags.vocabulary import Vocabulary

_SURELY_TIDY = r"^[!-{]+(?:[ |][!-{]+)*$"


def label_matrix(lists: pl.Series) -> tuple[Vocabulary, Sparse]:
    """The tidy tags in `lists`, and the labels (photos, tags): int8 ones, in sorted columns."""
    sizes = lists.list.len().fill_null(0).to_numpy()
    mentions = lists.filter(sizes > 0).explode().cast(pl.String)
    written = mentions.unique()
    codes = mentions.cast(pl.Enum(written)).to_physical().to_numpy()
    spellings = written.to_list()
    for place in written.str.contains(_SURELY_TIDY).not_().arg_true():
        spellings[place] = tidy(spellings[place])
    counts: Counter[str] = Counter()
    for tag, count in zip(spellings, np.bincount(codes).tolist(), strict=True):
        counts[tag] = counts.get(tag, 0) + count
    del counts[""]
    vocabulary = Vocabulary(counts)
    columns = np.array([vocabulary.column(tag) if tag else -1 for tag in spellings], np.int32)
    rows = np.repeat(np.arange(len(lists), dtype=np.int32), sizes)
    return vocabulary, ones_at(rows, columns[codes], (len(lists), len(vocabulary)))


def ones_at(rows: Integers, columns: Integers, shape: tuple[int, int]) -> Sparse:
    """A matrix with a 1 at each place, however often it is named. Column -1 is nowhere."""
    kept = columns >= 0
    places = rows[kept].astype(np.int32, copy=False), columns[kept].astype(np.int32, copy=False)
    return sparse.csr_array((np.ones(len(places[0]), bool), places), shape).astype(np.int8)


def set_numbers(labels: Sparse) -> Integers:
    """A number (photos,) that the photos with the very same tags share."""
    # Sums of random numbers tell sets apart, bar a chance of one in 2^48 a pair.
    return np.asarray(labels @ np.random.default_rng(0).integers(1 << 48, size=labels.shape[1]))


def label_lists(labels: Sparse, tags: Sequence[str]) -> pl.Series:
    """Each photo's list of tags, from the labels (photos, tags)."""
    sizes = np.diff(labels.indptr)
    mentions = pl.DataFrame(
        {
            "row": np.repeat(np.arange(len(sizes)), sizes),
            "tags": pl.Series(tags, dtype=pl.String).gather(labels.indices),
        }
    )
    filled = mentions.group_by("row", maintain_order=True).agg("tags")["tags"]
    lists = pl.Series("tags", [[]], filled.dtype).append(filled)
    return lists.gather(np.cumsum(sizes > 0) * (sizes > 0))
