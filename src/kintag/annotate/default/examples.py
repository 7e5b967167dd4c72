"""The photos that teach: every tagged one, and a sample of the untagged as a backdrop."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from kintag.arrays import Floats, Integers, Mask, Sparse

BACKDROP = 1500
"""How many untagged photos are sampled to show what the rest of the library looks like."""
BACKDROP_WEIGHT = 100
"""How many tagged photos the whole backdrop weighs at most, since its tags are unknown."""


@dataclass(frozen=True)
class Examples:
    """The teaching photos, sorted by shoot."""

    rows: Integers
    """Their positions among all photos."""
    labels: Sparse
    """(photos, tags): 1 where a photo has a tag, -1 where the user rejected it."""
    shoots: Integers

    @classmethod
    def choose(cls, labels: Sparse, shoots: Integers, random: np.random.Generator) -> "Examples":
        """The examples among photos with these `labels` and `shoots`."""
        tagged = np.diff(labels.indptr) > 0
        backdrop = random.permutation(np.flatnonzero(~tagged))[:BACKDROP]
        rows = np.concatenate([np.flatnonzero(tagged), backdrop])
        rows = rows[np.argsort(shoots[rows], kind="stable")]
        return cls(rows, labels[rows], np.unique(shoots[rows], return_inverse=True)[1])

    @cached_property
    def tagged(self) -> Mask:
        """Which are not of the backdrop."""
        return np.asarray(np.diff(self.labels.indptr) > 0)

    @cached_property
    def weights(self) -> Floats:
        """A shoot weighs the root of its size, so that a long one does not drown the others."""
        sizes = np.bincount(self.shoots, self.tagged)[self.shoots]
        backdrop = min(1, BACKDROP_WEIGHT / max(1, int((~self.tagged).sum())))
        return np.where(self.tagged, np.maximum(sizes, 1) ** -0.5, backdrop).astype(np.float32)

    @cached_property
    def by_shoot(self) -> Sparse:
        """(shoots, tags): how many photos of each shoot have each tag."""
        members = np.ones(len(self.rows)), (self.shoots, np.arange(len(self.rows)))
        shape = self.shoots.max(initial=0) + 1, len(self.rows)
        return sparse.csr_array(members, shape) @ (self.labels > 0)

    @cached_property
    def evidence(self) -> Floats:
        """(tags,): how many independent examples each tag's photos are worth.

        A tag on a whole shoot is one example. A tag on a part of it is worth somewhat more.
        """
        counts = self.by_shoot.tocoo()
        share = counts.data / np.bincount(self.shoots, self.tagged)[counts.row]
        worth = 1 + np.log(counts.data) * (1 - share)
        return np.bincount(counts.col, worth, counts.shape[1]).astype(np.float64)
