"""The tags that each tag is most often used with, without ever holding all pairs."""

from dataclasses import dataclass

import numpy as np

from kintag.arrays import Integers, Sparse
from kintag.features.blocks import in_blocks
from kintag.progress import Progress, silent

_BLOCK = 8192


@dataclass(frozen=True)
class Companions:
    """For each tag, a list of others with how many photos have both, the largest count first."""

    starts: Integers
    lengths: Integers
    columns: Integers
    counts: Integers

    @classmethod
    def of(cls, labels: Sparse, most: int, progress: Progress = silent) -> "Companions":
        """Up to `most` for each tag of `labels` (photos, tags). Ties go to the commoner tag."""
        # Importing Numba takes longer than loading a fitted model and asking it.
        from kintag.recommend.counting import count_pairs

        by_tag = labels.T.tocsr()
        tags = labels.shape[1]
        # With the tags numbered by frequency, the busiest counters share a few lines of the cache.
        commonest = np.argsort(-np.diff(by_tag.indptr), kind="stable").astype(np.int32)
        ranks = np.argsort(commonest).astype(np.int32)[labels.indices]
        room = np.minimum(by_tag @ (np.diff(labels.indptr).astype(np.int64) - 1), most)
        starts = np.cumsum(room) - room
        lengths = np.zeros(tags, np.int32)
        found, counts = np.zeros((2, room.sum()), np.int32)

        def work(rows: slice) -> None:
            ends = by_tag.indptr[rows.start : rows.stop + 1]
            links = ends, by_tag.indices, labels.indptr, ranks, commonest
            count_pairs(*links, rows.start, most, starts[rows], lengths[rows], found, counts)

        in_blocks(work, tags, _BLOCK, "Counting pairs of tags", progress)
        return cls(starts, lengths, found, counts)

    def lists(self, tags: Integers) -> tuple[Integers, Integers, Integers, Integers]:
        """The lists of `tags`, end to end: each entry's tag, companion, count and rank from 0."""
        lengths = self.lengths[tags]
        ranks = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        owners = np.repeat(tags, lengths)
        entries = self.starts[owners] + ranks
        return owners, self.columns[entries], self.counts[entries], ranks
