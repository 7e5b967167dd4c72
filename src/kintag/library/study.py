"""Learning a library's lesson, and judging each of its tags."""

from itertools import chain
from os.path import dirname

import numpy as np
import polars as pl

from kintag.annotate.default.confidence import FEWEST_SHOOTS, LEAST_SEPARATION
from kintag.annotate.pipeline import Annotation, annotate
from kintag.collection.table import Collection
from kintag.features.embedding import Embedder
from kintag.features.extract import cache_of
from kintag.library.knowledge import Knowledge
from kintag.library.lesson import Lesson
from kintag.library.results import Standing, TagReport
from kintag.library.sources import as_collection
from kintag.progress import Progress
from kintag.tags.hierarchy import leaf
from kintag.tags.vocabulary import Vocabulary

_ENOUGH_SHOOTS = 15
"""A tag that does not stand out after this many shoots is not in the pixels."""


def study(lesson: Lesson, embedder: Embedder, progress: Progress) -> Knowledge:
    """Learn from all of the lesson's photos, and keep the results for the library's own."""
    said = [entry.metadata for entry in lesson.entries]
    used = Vocabulary(chain.from_iterable(photo.tags for photo in said))
    spoken = Vocabulary([*used, *map(leaf, used)])
    vocabulary = Vocabulary([*used, *(name for name in lesson.names if name not in spoken)])
    labels = vocabulary.encode_with_ancestors([photo.tags for photo in said])
    found = annotate(
        _collection(lesson),
        cache_of(embedder).get(entry.digest or b"" for entry in lesson.entries),
        labels,
        vocabulary,
        embedder,
        progress,
        faces=chain.from_iterable(photo.people for photo in said),
    )
    own = len(lesson.own)
    examples, events = labels.sum(axis=0).tolist(), {vote.tag for vote in found.spread}
    reports = [
        _report(found, column, tag, examples[column], column in events)
        for column, tag in enumerate(vocabulary)
    ]
    voters = [[vote.photo, vote.tag, *vote.voters] for vote in found.spread if vote.photo < own]
    return Knowledge(
        reports, found.scores[:own], np.argwhere(found.confident[:own]).tolist(), voters
    )


def _collection(lesson: Lesson) -> Collection:
    own, borrowed = (as_collection(lesson.root, e).photos for e in (lesson.own, lesson.borrowed))
    # The one folder that holds a whole collection is no sign of a shoot, even beside another.
    parts = [
        photos if len(set(map(dirname, photos["path"]))) > 1 else photos.drop("path")
        for photos in (own, borrowed)
    ]
    return Collection(pl.concat([own.clear(), *parts], how="diagonal"))


def _report(found: Annotation, column: int, tag: str, examples: int, event: bool) -> TagReport:
    model = found.model
    shoots = int(model.shoots_[column])
    earned = np.isfinite(model.thresholds_[column])
    standing: Standing = "needs examples"
    if found.people[column]:
        standing = "person"
    elif found.notes[column]:
        standing = "not visible"
    elif earned and shoots >= FEWEST_SHOOTS and model.recall_[column] > 0:
        precision, recall = _share(model.precision_[column]), _share(model.recall_[column])
        return TagReport(tag, "trusted", examples, shoots, precision, recall)
    elif event:
        standing = "event"
    elif earned and (not examples or found.confident[:, column].any()):
        standing = "by name"
    elif shoots >= _ENOUGH_SHOOTS and model.separation_[column] < LEAST_SEPARATION:
        standing = "not visible"
    return TagReport(tag, standing, examples, shoots)


def _share(value: float) -> float | None:
    return None if np.isnan(value) else round(float(value), 3)
