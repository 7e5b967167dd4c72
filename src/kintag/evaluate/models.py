"""Training the named models on a task, and their scores for its test photos."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np
from scipy import sparse

from kintag.annotate.default.ridge import BLOCK
from kintag.annotate.jec import JEC
from kintag.annotate.pipeline import annotate
from kintag.annotate.svm import TagSVM
from kintag.annotate.tagprop import TagProp
from kintag.annotate.two_pass import TwoPassKNN
from kintag.arrays import Floats, Mask, Sparse
from kintag.errors import KintagError
from kintag.evaluate.choices import FeatureKind
from kintag.evaluate.inputs import Inputs
from kintag.evaluate.task import Task
from kintag.features.blocks import in_blocks
from kintag.features.feature_set import FeatureSet
from kintag.features.neighbours import compare
from kintag.progress import Progress
from kintag.tags.vocabulary import Vocabulary

Model = TagProp | JEC | TwoPassKNN | TagSVM

_NEIGHBOURS_OF_ALL_LISTS = 1000
_MOST_KEPT_DISTANCES = 400_000_000


def default_scores(task: Task, inputs: Inputs, min_photos: int) -> tuple[Floats, Mask]:
    """The default annotator's scores and its confident suggestions, both (test photos, tags)."""
    vocabulary, labels = task.labels(min_photos)
    # As in a library, the test photos are there while it learns, as photos without tags.
    photos = task.train | task.test
    labels = (
        sparse.eye_array(photos.sum(), dtype=labels.dtype, format="csr")[:, task.train[photos]]
        @ labels
    )
    given = task.collection[photos], inputs.embeddings(photos), labels, vocabulary
    found = annotate(*given, inputs.embedder, inputs.progress)
    columns = np.array([vocabulary.column(tag) for tag in task.scored])
    rows = np.flatnonzero(task.test[photos])

    def judge(part: slice) -> tuple[Floats, Mask]:
        scores, confident, _ = found.judge(rows[part])
        return scores[:, columns].astype(np.float32), confident[:, columns]

    blocks = in_blocks(judge, len(rows), BLOCK, "Tagging photos", inputs.progress)
    scores, confident = map(np.concatenate, zip(*blocks, strict=True))
    return scores, confident


def paper_scores(
    names: Sequence[str], task: Task, inputs: Inputs, kind: FeatureKind, min_photos: int
) -> Iterator[Floats]:
    """The scores (test photos, tags) of each of the papers' models in turn.

    These models learn from examples alone, so a tag that no training photo has ranks last.
    """
    vocabulary, labels = task.labels(min_photos)
    scored = np.array([tag in task.scored for tag in vocabulary])
    seen = labels.sum(axis=0) > 0
    if labels.shape[0] < 2 or not (seen & scored).any():
        raise KintagError(
            f"{names[0]} needs at least two training photos, some with the tags that are scored. "
            "Only the default model works from the tags' names alone."
        )
    train, test = inputs.features(kind, task.train), inputs.features(kind, task.test)
    models = [_model(name, features=train.shape[1]) for name in names]
    for model, photos in zip(models, _shared(models, train, test, inputs.progress), strict=True):
        # One tag's SVM owes nothing to another's, so tags that are not scored need none.
        learned = seen & scored if isinstance(model, TagSVM) else seen
        model.fit(photos[0], _columns(labels, learned), inputs.progress)
        scores = model.decision_function(photos[1])
        yield _as_scored(scores, Vocabulary(compress(vocabulary, learned)), task.scored)


def _model(name: str, features: int) -> Model:
    family, *options = name.split("-")
    if family != "tagprop":
        baselines: dict[str, type[Model]] = {"jec": JEC, "2pknn": TwoPassKNN, "svm": TagSVM}
        return baselines[family]()
    model = TagProp(
        "rank" if "rank" in options else "distance",
        combine="equal" if "equal" in options else "learned",
        sigmoid="nosigmoid" not in options,
    )
    if (model.weights, model.combine) == ("rank", "learned") and features > 1:
        model.n_neighbours = _NEIGHBOURS_OF_ALL_LISTS
    return model


def _shared(
    models: Sequence[Model], train: FeatureSet, test: FeatureSet, progress: Progress
) -> list[tuple[Any, Any]]:
    """Each model's training and test input. Comparing photos is the slow part, so they share it."""
    if len(models) == 1:
        return [(train, test)]
    depths = [m.n_neighbours if isinstance(m, TagProp | JEC) else 0 for m in models]
    fits = len(train) * (len(train) + len(test)) <= _MOST_KEPT_DISTANCES
    if not fits and not any(depths):
        return [(train, test)] * len(models)
    keep_matrix = fits and not all(depths)
    compared = compare(train, test, max(1, *depths), keep_matrix=keep_matrix, progress=progress)
    return [compared if depth or keep_matrix else (train, test) for depth in depths]


def _columns(labels: Sparse, chosen: Mask) -> Sparse:
    return labels[:, np.flatnonzero(chosen)]


def _as_scored(scores: Floats, learned: Vocabulary, scored: Vocabulary) -> Floats:
    places = [learned.column(tag) if tag in learned else -1 for tag in scored]
    return np.where(np.array(places) < 0, -np.inf, scores[:, places])
