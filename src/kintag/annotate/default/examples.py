"""The photos that teach: every tagged one, and a sample of the untagged as a backdrop."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from kintag.arrays import Floats, Integers, Mask, Sparse

BACKDROP = 1500
"""How many untagged photos are sampled to show what the rest of the library looks like."""
BACKDROP_WEIGHT = 100
"""How many tagged photos the whole backdrop weighs at most, since its tags are unknown."""
MOST_HELD_OUT = 40_000
"""How many examples have their held-out scores for every tag kept, to judge the tags by."""


@dataclass(frozen=True)
class Examples:
    """The teaching photos, sorted by shoot."""

    rows: Integers
    """Their positions among all photos."""
    labels: Sparse
    """(photos, tags): 1 where a photo has a tag, -1 where the user rejected it."""
    shoots: Integers
    weights: Floats
    evidence: Floats
    """(tags,): how many independent examples each tag's photos are worth."""
    shoots_with: Integers
    """(tags,): how many shoots have each tag."""

    @classmethod
    def choose(cls, labels: Sparse, shoots: Integers, random: np.random.Generator) -> "Examples":
        """The examples among photos with these `labels` and `shoots`."""
        tagged = np.diff(labels.indptr) > 0
        backdrop = random.permutation(np.flatnonzero(~tagged))[:BACKDROP]
        rows = np.concatenate([np.flatnonzero(tagged), backdrop])
        rows = rows[np.argsort(shoots[rows], kind="stable")]
        labels, tagged = labels[rows], tagged[rows]
        shoots = np.unique(shoots[rows], return_inverse=True)[1]
        sizes, counts = np.bincount(shoots, tagged).astype(float), _by_shoot(labels, shoots)
        weights = _weights(sizes[shoots], tagged)
        return cls(
            rows, labels, shoots, weights, _evidence(counts, sizes), (counts > 0).sum(axis=0)
        )

    @cached_property
    def tagged(self) -> Mask:
        """Which are not of the backdrop."""
        return np.asarray(np.diff(self.labels.indptr) > 0)

    def sample(self, random: np.random.Generator) -> tuple[Integers, "Examples"]:
        """The places of at most `MOST_HELD_OUT` examples, and those, weighted to stand for all.

        It is a priority sample that keeps the backdrop and favours the examples of rare tags.
        """
        if len(self.rows) <= MOST_HELD_OUT:
            return np.arange(len(self.rows)), self
        said = abs(self.labels).astype(np.float64)
        rarity = (said / said.sum(axis=0).clip(1)).max(axis=1).toarray()
        importance = np.where(self.tagged, rarity + rarity.mean(), np.inf)
        priority = importance / (1 - random.random(len(importance)))
        order = np.argsort(-priority)
        places, cut = np.sort(order[:MOST_HELD_OUT]), priority[order[MOST_HELD_OUT]]
        weights = self.weights[places] * np.maximum(1, cut / importance[places])
        return places, replace(
            self,
            rows=self.rows[places],
            labels=self.labels[places],
            shoots=self.shoots[places],
            weights=weights.astype(np.float32),
        )


def _weights(sizes: Floats, tagged: Mask) -> Floats:
    """A shoot weighs the root of its size, so that a long one does not drown the others."""
    backdrop = min(1, BACKDROP_WEIGHT / max(1, int((~tagged).sum())))
    return np.where(tagged, np.maximum(sizes, 1) ** -0.5, backdrop).astype(np.float32)


def _by_shoot(labels: Sparse, shoots: Integers) -> Sparse:
    """(shoots, tags): how many photos of each shoot have each tag."""
    members = np.ones(len(shoots)), (shoots, np.arange(len(shoots)))
    return sparse.csr_array(members, (shoots.max(initial=0) + 1, len(shoots))) @ (labels > 0)


def _evidence(by_shoot: Sparse, sizes: Floats) -> Floats:
    """A tag on a whole shoot is one example. A tag on a part of it is worth somewhat more."""
    counts = by_shoot.tocoo()
    worth = 1 + np.log(counts.data) * (1 - counts.data / sizes[counts.row])
    return np.bincount(counts.col, worth, counts.shape[1]).astype(np.float64)
