"""The outcome of evaluating recommenders, and the same as plain data for JSON."""

from dataclasses import dataclass
from typing import Any

from kintag.evaluate.resampling import Estimate
from kintag.evaluate.summary import FEWEST_GROUPS, Averages, compared, differences


@dataclass(frozen=True)
class RecommendationEvaluation:
    """How each model did. A measure is the mean over the test photos."""

    results: Averages
    split: str
    """`given`, `user`, `shoot`, `time`, `date` or `random`."""
    given: int
    train: int
    test: int
    with_aspects: int
    """How many test photos have an aspect that their given tags leave open."""
    groups: int
    """How many independent users or shoots the test photos come from."""
    aspects: str
    """Who made them: `crowd`, `simulated` or `automatic`, joined by `+` if they are mixed."""
    signals: list[str]
    """What the models were told about the test photos, beside the given tags."""
    unread: dict[str, str]
    """Why the pixels of some photos could not be used. Their tags were."""
    warnings: list[str]

    @property
    def has_intervals(self) -> bool:
        """Resampling needs several independent groups of test photos."""
        return self.groups >= FEWEST_GROUPS

    def difference(self, first: str, second: str) -> dict[str, Estimate]:
        """The first model's measures minus the second's."""
        return differences(self.results, first, second)

    def as_json(self) -> dict[str, Any]:
        """Everything, with the measures, from 0 to 1, under `results`."""
        return compared(self.results, self.has_intervals) | {
            "counts": {
                "train": self.train,
                "test": self.test,
                "test_with_aspects": self.with_aspects,
                "test_groups": self.groups,
            },
            "split": self.split,
            "given": self.given,
            "aspects": self.aspects,
            "signals": self.signals,
            "unread": self.unread,
            "warnings": self.warnings,
        }
