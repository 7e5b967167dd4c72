"""The paper's annotation model (section 3.1), run once for all the experiments that need pixels."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kintag.annotate.jec import JEC, transfer
from kintag.arrays import Floats, Integers, Sparse
from kintag.evaluate.measures import measure
from kintag.evaluate.resampling import Counts, Estimate, resample
from kintag.fairness.audit.inflation import Inflation
from kintag.fairness.audit.subject import GUESSES, Subject, Trial
from kintag.features.classic import jec_features
from kintag.features.distances import Distances
from kintag.features.neighbours import smallest
from kintag.progress import Progress

_MOST_TAGS = 2000
_FEWEST_TAGS = 9
_FEWEST_PHOTOS = 20
_RESAMPLES = 400
_AS_SPLIT = "as split"


@dataclass(frozen=True)
class Transfer:
    """JEC's neighbours of the test photos, and the labels (photos, tags) of both sides.

    The tags are those that both sides have, the commonest first.
    """

    taught: Sparse
    truth: Sparse
    neighbours: Mapping[str, Integers]
    """(test photos, K): as split, and outside each test photo's own group of each grouping."""
    counts: Counts

    def rates(self, tags: Integers, neighbours: str = _AS_SPLIT) -> dict[str, Estimate]:
        """P, R, F1 and N+ when JEC may give only these `tags`, and is scored on them alone."""
        scores = transfer(self.neighbours[neighbours], self.taught[:, tags])
        scores[scores <= 0] = -np.inf
        averages = measure(self.truth[:, tags], scores, [GUESSES], self.counts).averages
        return {name: value for name, value in averages.items() if "@" in name}

    def inflation(self, grouping: str) -> Inflation:
        """What F1 owes to neighbours from the test photo's own group."""
        photos, tags = self.truth.shape
        name = f"F1@{GUESSES}"
        scores = (self.rates(np.arange(tags), kind)[name] for kind in (_AS_SPLIT, grouping))
        return Inflation("JEC on the pixels", name, photos, *scores)


def run_jec(
    subject: Subject, trial: Trial, groupings: Mapping[str, Integers], progress: Progress
) -> Transfer | None:
    """None if there is too little to test. `groupings` number all the collection's photos."""
    taught, truth = trial.labels[trial.train], trial.labels[trial.test]
    tags = np.intersect1d(taught.indices, truth.indices)
    tags = tags[np.argsort(-subject.counts[tags], kind="stable")[:_MOST_TAGS]]
    if len(tags) < _FEWEST_TAGS or min(len(trial.train), len(trial.test)) < _FEWEST_PHOTOS:
        return None
    paths = subject.paths[np.concatenate([trial.train, trial.test])]
    features = jec_features([Path(path) for path in paths], progress)
    train, test = features[: len(trial.train)], features[len(trial.train) :]
    depth = JEC().n_neighbours

    def nearest(rows: slice, distances: Floats) -> list[Integers]:
        equal_sum = distances.mean(axis=0)
        barred = (g[trial.test[rows], None] == g[trial.train] for g in groupings.values())
        return [smallest(np.where(bar, np.inf, equal_sum), depth) for bar in (False, *barred)]

    lists = np.concatenate(Distances.among(train).map(nearest, test, progress), axis=1)
    neighbours = dict(zip([_AS_SPLIT, *groupings], lists, strict=True))
    counts = resample(groupings.get("user", np.arange(len(subject.paths)))[trial.test], _RESAMPLES)
    return Transfer(taught[:, tags], truth[:, tags], neighbours, counts)
