"""The paper's experiments, all from one comparison of every photo with the training photos."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np
from scipy.special import expit, logit

from kintag.annotate.svm import Tagged, TagSVM
from kintag.annotate.tagprop import TagProp
from kintag.arrays import Floats, Mask
from kintag.evaluate.measures import Measures, measure
from kintag.evaluate.resampling import Counts, resample
from kintag.features.neighbours import Comparison
from kintag.progress import Progress
from kintag.reproduce.checkpoints import Arrays, Checkpoints
from kintag.reproduce.tagprop import paper
from kintag.reproduce.tagprop.benchmark import Benchmark
from kintag.reproduce.tagprop.outcome import SIZES, VARIANTS, Outcome, Variant


@dataclass
class Experiments:
    """Fits every model that has no checkpoint yet. `comparisons` gives those of the two halves."""

    benchmark: Benchmark
    features: list[str]
    comparisons: Callable[[], Sequence[Comparison]]
    checkpoints: Checkpoints
    folds: int
    progress: Progress

    def run(self) -> Outcome:
        """Tables 1 to 3, and what the figures show."""
        curves = self._curves()
        distance, rank = (
            curves[Variant(weights, "learned", True)][size]
            for weights, size in paper.NEIGHBOURS.items()
        )
        truth, shared = self.benchmark.truth, self.benchmark.shared()
        clean = {"distance": distance["scores"], "rank": rank["scores"]}
        clean["svm"] = self._svm("concepts", truth, "v", paper.FOLDS)
        with_tags = {s: self._svm("concepts", truth, s, self.folds) for s in paper.SOURCES}
        columns = list(shared.values())
        noisy = {w: logit(self._tag_model(w)["test"][:, columns]) for w in paper.NEIGHBOURS}
        for sources in paper.SOURCES:
            noisy[sources] = self._svm(
                "tags", self.benchmark.tagged[:, columns], sources, self.folds
            )
        for table in (clean, noisy):
            table["random"] = np.zeros_like(table["distance"])
        return Outcome(
            [
                {model: self._measure(labels, scores) for model, scores in table.items()}
                for table, labels in (
                    (clean, truth),
                    (with_tags, truth),
                    (noisy, truth[:, list(shared)]),
                )
            ],
            {
                variant: {size: self._measure(truth, fit["scores"]) for size, fit in fits.items()}
                for variant, fits in curves.items()
            },
            dict(zip(self.features, distance["weights"].tolist(), strict=True)),
            dict(zip([*self.features, "equal-sum"], rank["weights"], strict=True)),
            expit(distance["scores"]),
        )

    def _curves(self) -> dict[Variant, dict[int, Arrays]]:
        """Figure 2's models, which include Table 1's."""
        curves: dict[Variant, dict[int, Arrays]] = {variant: {} for variant in VARIANTS}
        total = len(VARIANTS) * len(SIZES)
        for done, (variant, size) in enumerate(product(VARIANTS, SIZES), 1):
            sigmoid = "sigmoid" if variant.sigmoid else "plain"
            name = f"figure2/{variant.weights}-{variant.combine}-{sigmoid}-{size}"
            fit = partial(self._fit_concepts, TagProp(n_neighbours=size, **variant._asdict()))
            curves[variant][size] = self.checkpoints.stage(name, fit)
            self.progress("Fitting TagProp's variants", done, total)
        return curves

    def _fit_concepts(self, model: TagProp) -> Arrays:
        train, test = self.comparisons()
        model.fit(train, self.benchmark.truth[self.benchmark.train])
        weights = model.theta_ if model.weights == "distance" else model.gamma_
        return {"scores": model.decision_function(test), "weights": weights}

    def _tag_model(self, weights: Any) -> Arrays:
        """TagProp's probabilities of the owners' tags; leave-one-out for the training photos."""

        def fit() -> Arrays:
            train, test = self.comparisons()
            model = TagProp(weights, n_neighbours=paper.NEIGHBOURS[weights])
            tagged = self.benchmark.tagged[self.benchmark.train]
            left_out = model.fit_predict_proba(train, tagged, self.progress)
            return {"train": left_out, "test": model.predict_proba(test)}

        return self.checkpoints.stage(f"tagprop-tags-{weights}", fit)

    def _svm(self, taught: str, labels: Mask, sources: str, folds: int) -> Floats:
        """The test photos' log-odds, from SVMs that learn `labels` (photos, tags)."""
        in_train, predicted = self.benchmark.train, self._tag_model("distance")

        def fit() -> Arrays:
            tags = self.benchmark.tagged[in_train], self.benchmark.tagged[~in_train]
            train, test = map(
                Tagged, self.comparisons(), tags, (predicted["train"], predicted["test"])
            )
            model = TagSVM(sources, folds=folds)
            model.fit(train, labels[in_train], lambda _, *n: self.progress(stage, *n))
            return {"scores": model.decision_function(test), "C": model.C_}

        stage = f"Fitting SVMs to the {taught} on {sources}"
        return self.checkpoints.stage(f"svm-{taught}-{sources}-{folds}-folds", fit)["scores"]

    def _measure(self, truth: Mask, scores: Floats) -> Measures:
        return measure(truth[~self.benchmark.train], scores, at=(), counts=self._resampling)

    @cached_property
    def _resampling(self) -> Counts:
        return resample(np.flatnonzero(~self.benchmark.train))
