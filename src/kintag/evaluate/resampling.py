"""How far a measure would move on other test photos: the bootstrap.

A resampling is a (photos, 1 + resamples) matrix of how often each photo was drawn. Its first column
is the test set itself, so one computation gives a measure and all its resampled values.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kintag.arrays import Floats, Integers
from kintag.errors import KintagError

Counts = NDArray[np.uint8]
RESAMPLES = 1000
LEVEL = 0.95


def resample(groups: Integers, resamples: int = RESAMPLES, seed: int = 0) -> Counts:
    """Draw whole groups, such as users or shoots, since the photos of one are not independent."""
    labels, group_of = np.unique(groups, return_inverse=True)
    random = np.random.default_rng(seed)
    counts = np.ones((len(labels), 1 + resamples), np.uint8)
    for column in range(1, 1 + resamples):
        drawn = random.integers(len(labels), size=len(labels))
        counts[:, column] = np.bincount(drawn, minlength=len(labels))
    return counts[group_of]


def once(photos: int) -> Counts:
    """The test set alone, with no resamples."""
    return np.ones((photos, 1), np.uint8)


@dataclass(frozen=True)
class Estimate:
    """A measure on the test set and then on each resample; NaN where it is undefined."""

    values: Floats

    @property
    def value(self) -> float:
        """The measure on the test set."""
        return float(self.values[0])

    def interval(self, lowest: float = 0.0) -> tuple[float, float]:
        """The 95% interval, for a measure from `lowest` to 1."""
        spread = np.quantile(self._deviations(), [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
        low, high = np.clip(self.value + spread, lowest, 1)
        return float(low), float(high)

    def p_value(self) -> float:
        """For a difference: the chance of one at least this large either way, if there is none."""
        # Twice the share beyond 0, so that it is under 0.05 when the interval leaves out 0.
        beyond = (self.value + self._deviations()) * np.sign(self.value) <= 0
        return min(float(1 + 2 * beyond.sum()) / (1 + len(beyond)), 1.0)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The paired difference between two models that were measured with one resampling."""
        return Estimate(self.values - other.values)

    def _deviations(self) -> Floats:
        # A resample lacks a third of the photos and with them some rare tags, which shifts N+ and
        # mAP. So only the resamples' spread is used, not their position.
        resampled = self.values[1:][~np.isnan(self.values[1:])]
        if not len(resampled):
            raise KintagError("Intervals and tests need resamples: measure with counts=resample().")
        deviations: Floats = resampled - resampled.mean()
        return deviations
