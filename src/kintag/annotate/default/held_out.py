"""The views of the examples, each as it would be had its shoot been left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kintag.annotate.default.examples import Examples
from kintag.annotate.default.ridge import Ridge
from kintag.annotate.default.views import SMOOTH
from kintag.arrays import Floats, Integers, Mask

_FEWEST_OTHERS = 30
"""The backdrop makes up the weight of a tag's photos without it to this much."""


@dataclass(frozen=True)
class HeldOut:
    """Some tags as the examples show them, each example's shoot held out."""

    examples: Examples
    tags: Integers
    views: Floats
    """(tags, 3, photos), centred: the learned two in standard deviations, the name in log-odds."""
    means: Floats
    """(tags, 3): what was taken off the views."""
    spreads: Floats
    """(tags, 3): what they were then divided by."""
    visible: Mask
    """(tags,): whether the name is that of something to be seen."""

    @classmethod
    def of(
        cls,
        examples: Examples,
        tags: Integers,
        ridges: Sequence[Ridge],
        name_odds: Floats,
        visible: Mask,
    ) -> "HeldOut":
        """From the `tags`' columns in both `ridges`, and their `name_odds` (photos, tags)."""
        views = np.stack([*(r.without_shoot[:, tags].T for r in ridges), name_odds.T], axis=1)
        shares = examples.weights / max(examples.weights.sum(), 1e-9)
        means, spreads = views @ shares, np.ones(views.shape[:2], np.float32)
        others = shares * (examples.labels[:, tags].T.toarray() <= 0) + 1e-3 * shares
        for view, ridge in enumerate(ridges):
            # A tag seen in one shoot alone has no spread with that shoot held out.
            near = _spread(ridge.without_photo[:, tags].T.astype(np.float32), others)
            spreads[:, view] = np.maximum(_spread(views[:, view], others), 0.3 * near + 1e-4)
        return cls(
            examples, tags, (views - means[..., None]) / spreads[..., None], means, spreads, visible
        )

    def unstandardised(self, weights: Floats, intercepts: Floats) -> tuple[Floats, Floats]:
        """The weights (tags, 3) and intercepts (tags,) that do the same to the raw views."""
        weights = weights / self.spreads
        return weights, intercepts - (weights * self.means).sum(axis=1)

    @cached_property
    def labels(self) -> Integers:
        """(tags, photos)"""
        return np.asarray(self.examples.labels[:, self.tags].T.toarray(order="C"))

    @property
    def evidence(self) -> Floats:
        """(tags,)"""
        return self.examples.evidence[self.tags]

    @cached_property
    def weights(self) -> Floats:
        """(tags, photos). Untagged photos count against a tag only if nothing else does."""
        tagged = self.examples.weights * self.examples.tagged
        backdrop = ~self.examples.tagged / max(1, int((~self.examples.tagged).sum()))
        examples, others = (self.labels > 0) @ tagged, (self.labels <= 0) @ tagged
        lacking = np.clip(_FEWEST_OTHERS - others, 0, 2 * examples)
        return np.asarray(tagged + lacking[:, None] * backdrop, np.float32)

    @cached_property
    def judged(self) -> Mask:
        """(tags, photos): all but the untagged photos that outscore a typical example."""
        smooth, has = self.views[:, SMOOTH], self.labels > 0
        typical = (smooth * has).sum(axis=1) / has.sum(axis=1).clip(1)
        return np.asarray(self.examples.tagged | (smooth < typical[:, None]))


def _spread(values: Floats, weights: Floats) -> Floats:
    """The weighted standard deviation of each row."""
    weights = weights / weights.sum(axis=1, keepdims=True)
    centred = values - (weights * values).sum(axis=1, keepdims=True)
    return np.asarray(np.sqrt((weights * centred**2).sum(axis=1)))
