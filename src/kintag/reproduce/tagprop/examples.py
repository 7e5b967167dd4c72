"""The photos of Figures 1 and 5."""

from itertools import compress
from typing import Any

import numpy as np

from kintag.arrays import Floats
from kintag.evaluate.ranking import rank_precisions
from kintag.evaluate.resampling import once
from kintag.reproduce.tagprop.benchmark import Benchmark

_SHOWN = 6
_PHOTOS_A_KIND = 2


def annotated_photos(benchmark: Benchmark, relevance: Floats) -> list[dict[str, Any]]:
    """Figure 1: the best, the median and the worst of the test photos that have six concepts.

    Strict concepts repeat the others, so they are left out.
    """
    broad = [not name.endswith("*") for name in benchmark.concepts]
    names = list(compress(benchmark.concepts, broad))
    paths = list(compress(benchmark.paths, ~benchmark.train))
    truth, scores = benchmark.truth[~benchmark.train][:, broad], relevance[:, broad]
    precision = rank_precisions(truth, scores, once(len(names)))[0][:, 0]
    counts = truth.sum(axis=1)
    rich = np.flatnonzero(counts >= min(_SHOWN, counts.max()))
    ranked = rich[np.argsort(-precision[rich], kind="stable")]
    kinds = {"best": ranked, "typical": ranked[len(ranked) // 2 :], "worst": ranked[::-1]}
    return [
        {
            "kind": kind,
            "path": str(paths[photo]),
            "concepts": list(compress(names, truth[photo])),
            "predicted": {
                names[c]: float(scores[photo, c]) for c in np.argsort(-scores[photo])[:_SHOWN]
            },
        }
        for kind, photos in kinds.items()
        for photo in photos[:_PHOTOS_A_KIND]
    ]


def hardest_photos(benchmark: Benchmark, relevance: Floats) -> dict[str, dict[str, Any]]:
    """Figure 5: each strict concept's lowest-scoring positive and highest-scoring negative."""
    paths = list(compress(benchmark.paths, ~benchmark.train))
    hardest: dict[str, dict[str, Any]] = {}
    for name, truth, scores in zip(
        benchmark.concepts, benchmark.truth[~benchmark.train].T, relevance.T, strict=True
    ):
        if name.endswith("*") and 0 < truth.sum() < len(truth):
            order = np.argsort(-scores, kind="stable")
            ranks = np.flatnonzero(truth[order])[-1], np.flatnonzero(~truth[order])[0]
            hardest[name] = {
                kind: {
                    "path": str(paths[order[rank]]),
                    "relevance": float(scores[order[rank]]),
                    "rank": int(rank) + 1,
                }
                for kind, rank in zip(("positive", "negative"), ranks, strict=True)
            }
    return hardest
