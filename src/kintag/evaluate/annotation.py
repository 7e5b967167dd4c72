"""Run annotators on a collection, and measure them and other people's scores against its truth."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from kintag.arrays import Floats, Integers, Mask
from kintag.collection.shoots import find_shoots
from kintag.collection.splits import given_split, independent_groups, joined, seeded_split
from kintag.collection.table import Collection
from kintag.errors import KintagError
from kintag.evaluate.choices import DEFAULT, MODELS, FeatureKind
from kintag.evaluate.inputs import Inputs
from kintag.evaluate.measures import measure, pooled_rates
from kintag.evaluate.models import default_scores, paper_scores
from kintag.evaluate.resampling import resample
from kintag.evaluate.score_files import ScoreFile
from kintag.evaluate.summary import FEWEST_GROUPS, Evaluation
from kintag.evaluate.task import Protocol, Task, known, make_task, read_tags
from kintag.features.quality import Quality
from kintag.progress import Progress, silent
from kintag.tags.vocabulary import Vocabulary

_LEAST_TRAINING = 0.25
_NAMES_SHOWN = 3

Kinds = dict[str, FeatureKind]
"""The features that each model sees."""


def evaluate_annotation(
    collection: Collection,
    models: Sequence[str] = (DEFAULT,),
    *,
    score_files: Sequence[Path] = (),
    protocol: Protocol | None = None,
    features: FeatureKind | None = None,
    quality: Quality = "best",
    source: Path | None = None,
    at: Sequence[int] = (5,),
    progress: Progress = silent,
) -> Evaluation:
    """Train `models` on the training photos, and measure them and `score_files` on the test photos.

    The papers' models see `features`. If none are named, that is INRIA's files where `source`, the
    collection's folder, has them, and otherwise the embedding, which `default` always uses.
    """
    if unknown := [name for name in models if name not in MODELS]:
        raise KintagError(f"There is no model {unknown[0]!r}. There are: {', '.join(MODELS)}.")
    protocol = protocol or Protocol()
    inputs = Inputs(collection, source, quality, progress)
    kind = features or inputs.usual_kind()
    kinds: Kinds = {name: "embedding" if name == DEFAULT else kind for name in models}
    if features not in (None, "embedding", *kinds.values()):
        raise KintagError(
            f"No model would see the {features} features: default always uses the embedding. "
            "Name one that can, such as --model tagprop."
        )
    files = _named(score_files, collection, taken=models)
    task, groups, split = _prepare(inputs, protocol, kinds, list(files.values()))
    # A faulty score file should stop the run before the models take their time.
    theirs = {name: file.scores(task.test, task.scored) for name, file in files.items()}

    truth, counts = task.truth(), resample(groups[task.test], seed=protocol.seed)
    results = {name: measure(truth, scores, at, counts) for name, scores in theirs.items()}
    if DEFAULT in kinds:
        scores, confident = default_scores(task, inputs, protocol.min_photos)
        results[DEFAULT] = measure(truth, scores, at, counts)
        precision, recall = pooled_rates(truth, confident, counts)
        results[DEFAULT].averages.update({"confident-P": precision, "confident-R": recall})
    if others := [name for name in kinds if name != DEFAULT]:
        ours = paper_scores(others, task, inputs, kind, protocol.min_photos)
        results |= {n: measure(truth, s, at, counts) for n, s in zip(others, ours, strict=True)}

    independent = len(np.unique(groups[task.test]))
    return Evaluation(
        task,
        {name: results[name] for name in [*kinds, *files]},
        {name: f"{k}-{quality}" if k == "embedding" else k for name, k in kinds.items()},
        split,
        independent,
        inputs.skipped,
        _warnings(task, protocol, files, theirs, independent),
    )


def _named(
    paths: Sequence[Path], collection: Collection, taken: Sequence[str]
) -> dict[str, ScoreFile]:
    """Each score file under its stem or, if that would be ambiguous, under its path."""
    paths = list(dict.fromkeys(paths))
    names = [*taken, *(path.stem for path in paths)]
    return {
        path.stem if names.count(path.stem) == 1 else str(path): ScoreFile.read(path, collection)
        for path in paths
    }


def _prepare(
    inputs: Inputs, protocol: Protocol, kinds: Kinds, files: list[ScoreFile]
) -> tuple[Task, Integers, str]:
    """The task with its features computed, each photo's group, and how the photos were split."""
    collection = inputs.collection
    tags = read_tags(collection, protocol)
    taught, testable = map(known, tags)
    sides, split = given_split(collection), "given"
    if sides is None and files:
        sides, split = _split_by_files(files, taught, trains=bool(kinds)), "scores"
    shoots = find_shoots(collection)
    if sides is None and "embedding" in kinds.values():
        shoots = _with_near_duplicates(shoots, inputs, taught | testable)
    groups, unit = independent_groups(collection, shoots)
    if sides is None:
        sides, split = seeded_split(groups, testable, protocol.seed), unit

    task = make_task(collection, tags, sides, protocol)
    for kind in dict.fromkeys(kinds.values()):
        inputs.compute(kind, task.train | task.test, task.train)
        task = task.without(inputs.unreadable())
    if not task.truth().any():
        photo, cause = next(iter(inputs.skipped.items()))
        raise KintagError(f"No tagged test photo can be read. {photo}: {cause}")
    return task, groups, split


def _split_by_files(
    files: list[ScoreFile], taught: Mask, *, trains: bool
) -> tuple[Mask, Mask] | None:
    """Test on the photos that the files score, unless that leaves models too little to train on."""
    covered = np.any([file.covers(len(taught)) for file in files], axis=0)
    train = taught & ~covered & trains
    return None if trains and train.sum() < _LEAST_TRAINING * taught.sum() else (train, covered)


def _with_near_duplicates(shoots: Integers, inputs: Inputs, photos: Mask) -> Integers:
    """`shoots`, joined where some of their `photos` look the same."""
    inputs.compute("embedding", photos, photos)
    photos = photos & ~inputs.unreadable()
    alike = np.arange(len(shoots)) + len(shoots)
    alike[photos] = find_shoots(inputs.collection[photos], inputs.embeddings(photos))
    return joined(shoots, alike)


def _warnings(
    task: Task,
    protocol: Protocol,
    files: dict[str, ScoreFile],
    scores: dict[str, Floats],
    groups: int,
) -> list[str]:
    warnings = []
    if unused := [tag for tag in protocol.tags or [] if tag not in task.scored]:
        warnings.append(
            f"Too few photos have some of the listed tags to score them: {_some(unused)}."
        )
    used = Vocabulary({tag for tags in chain(task.taught, task.true) for tag in tags or []})
    for name, file in files.items():
        strangers = {
            "photos": file.unknown_photos(),
            "tags": [tag for tag in file.tags() if tag not in used],
        }
        warnings += [
            f"{file.path} scores {kind} that are not in the collection, which are ignored: "
            f"{_some(names)}."
            for kind, names in strangers.items()
            if names
        ]
        if photos := np.sum(task.test & ~file.covers(len(task.test))):
            warnings.append(f"{file.path} lacks {photos:,} of the test photos, so they rank last.")
        unscored = np.isneginf(scores[name]).all(axis=0) & task.truth().any(axis=0)
        if tags := [task.scored.tags[column] for column in np.flatnonzero(unscored)]:
            warnings.append(
                f"{file.path} has no scores for {len(tags):,} of the tags, so they count as "
                f"chance: {_some(tags)}. To leave them out, list the others with --tags."
            )
    if groups < FEWEST_GROUPS:
        warnings.append(
            f"The test photos come from fewer than {FEWEST_GROUPS} users or shoots, "
            "which is too few for intervals and tests."
        )
    return warnings


def _some(names: Sequence[str]) -> str:
    shown, rest = ", ".join(map(repr, names[:_NAMES_SHOWN])), len(names) - _NAMES_SHOWN
    return f"{shown} and {rest:,} more" if rest > 0 else shown
