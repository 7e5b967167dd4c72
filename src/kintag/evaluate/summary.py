"""The outcome of an evaluation, and the same as plain data for JSON."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from kintag.evaluate.measures import Measures
from kintag.evaluate.resampling import Estimate
from kintag.evaluate.task import Task

FEWEST_GROUPS = 5

Averages = dict[str, dict[str, Estimate]]
"""Each model's measures."""


def differences(averages: Averages, first: str, second: str) -> dict[str, Estimate]:
    """The first model's measures minus the second's."""
    ours, theirs = averages[first], averages[second]
    return {name: ours[name] - theirs[name] for name in ours if name in theirs}


def compared(averages: Averages, intervals: bool) -> dict[str, Any]:
    """The `results`, their `intervals` and the paired `tests`, as plain data."""

    def test(first: str, second: str) -> dict[str, Any]:
        measures = {
            name: {"difference": e.value, "interval": e.interval(-1), "p": e.p_value()}
            for name, e in differences(averages, first, second).items()
        }
        return {"models": [first, second], "measures": measures}

    return {
        "results": {m: {n: e.value for n, e in found.items()} for m, found in averages.items()},
        "intervals": {
            model: {name: e.interval() for name, e in found.items()}
            for model, found in averages.items()
            if intervals
        },
        "tests": [test(*pair) for pair in combinations(averages, 2) if intervals],
    }


@dataclass(frozen=True)
class Evaluation:
    """How each model did on one task."""

    task: Task
    results: dict[str, Measures]
    features: dict[str, str]
    """What each model saw; score files are not listed."""
    split: str
    """`given`, `scores` (the photos in the score files are tested), `user` or `shoot`."""
    groups: int
    """How many independent users or shoots the test photos come from."""
    skipped: dict[str, str]
    """Why each unreadable photo was left out."""
    warnings: list[str]

    @property
    def has_intervals(self) -> bool:
        """Resampling needs several independent groups of test photos."""
        return self.groups >= FEWEST_GROUPS

    @property
    def averages(self) -> Averages:
        """Each model's measures over all tags."""
        return {model: found.averages for model, found in self.results.items()}

    def tag_counts(self) -> dict[str, int]:
        """How many test photos have each of the tags that the measures average over."""
        counts = self.task.truth().sum(axis=0)
        return {tag: int(n) for tag, n in zip(self.task.scored, counts, strict=True) if n}

    def by_tag(self, model: str, measure: str) -> dict[str, Estimate]:
        """One measure of each of those tags."""
        rows = zip(self.task.scored, self.results[model].by_tag[measure], strict=True)
        return {tag: Estimate(values) for tag, values in rows if not np.isnan(values[0])}

    def difference(self, first: str, second: str) -> dict[str, Estimate]:
        """The first model's measures minus the second's."""
        return differences(self.averages, first, second)

    def as_json(self) -> dict[str, Any]:
        """Everything, with the averaged measures, from 0 to 1, under `results`."""
        tags = self.tag_counts()
        return compared(self.averages, self.has_intervals) | {
            "counts": {
                "train": int(self.task.train.sum()),
                "test": int(self.task.test.sum()),
                "test_groups": self.groups,
                "tags": len(tags),
            },
            "split": self.split,
            "features": self.features,
            "tags": tags,
            "per_tag": {model: self._per_tag(model) for model in self.results},
            "skipped": self.skipped,
        }

    def _per_tag(self, model: str) -> dict[str, dict[str, Any]]:
        tags: dict[str, dict[str, Any]] = {}
        for name in self.results[model].by_tag:
            for tag, estimate in self.by_tag(model, name).items():
                tags.setdefault(tag, {})[name] = estimate.value
                if name == "AP" and self.has_intervals:
                    tags[tag]["AP_interval"] = estimate.interval()
        return tags
