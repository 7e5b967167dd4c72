"""The results as plain data: the JSON file, from which the report is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, TypeAlias

import numpy as np

from kintag.evaluate.measures import Measures
from kintag.reproduce.checkpoints import Cost
from kintag.reproduce.tagprop import paper
from kintag.reproduce.tagprop.benchmark import Benchmark
from kintag.reproduce.tagprop.examples import annotated_photos, hardest_photos
from kintag.reproduce.tagprop.findings import findings
from kintag.reproduce.tagprop.outcome import Outcome

FORMAT = 1

Results: TypeAlias = dict[str, Any]


def results(
    benchmark: Benchmark, outcome: Outcome, setting: Results, costs: Mapping[str, Cost]
) -> Results:
    """Everything in the report. Measures are from 0 to 1."""
    shared = [benchmark.concepts[column] for column in benchmark.shared()]
    rows = benchmark.concepts, benchmark.concepts, shared
    return {
        "format": FORMAT,
        "setting": setting,
        "caveats": _caveats(setting),
        "findings": [
            {"claim": f.claim, "verdict": f.verdict, "checks": [asdict(c) for c in f.checks]}
            for f in findings(outcome)
        ],
        **{
            f"table{number}": _table(number, models, concepts)
            for number, (models, concepts) in enumerate(zip(outcome.tables, rows, strict=True), 1)
        },
        "figure1": annotated_photos(benchmark, outcome.relevance),
        "figure2": [
            variant._asdict()
            | {"K": list(curve)}
            | {m: [point.averages[m].value for point in curve.values()] for m in paper.MEASURES}
            for variant, curve in outcome.curves.items()
        ],
        "figure3": outcome.theta,
        "figure4": {name: weights.tolist() for name, weights in outcome.gamma.items()},
        "figure5": hardest_photos(benchmark, outcome.relevance),
        "costs": {stage: asdict(cost) for stage, cost in costs.items()},
    }


def _table(number: int, models: Mapping[str, Measures], concepts: Sequence[str]) -> Results:
    published = paper.published(number)
    table: Results = {}
    for model, measures in models.items():
        precisions = zip(concepts, measures.by_tag["AP"][:, 0], strict=True)
        table[model] = {
            "AP": {
                name: {"ours": None if np.isnan(ap) else ap, "paper": published.get((name, model))}
                for name, ap in precisions
            }
        }
        for name in paper.MEASURES:
            estimate = measures.averages[name]
            table[model][name] = {
                "ours": estimate.value,
                "interval": list(estimate.interval()),
                "paper": published.get((name, model)),
            }
    return table


def _caveats(setting: Results) -> list[str]:
    """How this run differs from the paper's."""
    width, height = setting["photo_size"]
    photos, skipped = setting["train"] + setting["test"], len(setting["skipped"])
    caveats = {
        f"The photos here are {width} × {height} pixel crops, but the concepts were labelled on "
        "the whole 500-pixel photos, which the paper used. A crop can lose the object, so this is "
        "not the paper's experiment repeated exactly.": max(width, height) <= paper.CROP_SIDE,
        f"This run has {photos:,} photos, and the paper's had {paper.PHOTOS:,}, so the scores "
        "cannot be compared directly.": photos != paper.PHOTOS,
        f"Unreadable photos were left out: {skipped:,}.": skipped,
        f"The owners' tags of {setting['tags_unknown']:,} photos are unknown. As every photo takes "
        "part in the paper's experiments, they count as having no tags.": setting["tags_unknown"],
        f"In Tables 2 and 3, C is chosen with {setting['folds']} folds, where the paper has "
        f"{paper.FOLDS}.": setting["folds"] != paper.FOLDS,
    }
    return [text for text, applies in caveats.items() if applies]
