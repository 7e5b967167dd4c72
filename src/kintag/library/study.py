"""Learning a library's lesson, and judging each of its tags."""

from itertools import chain
from os.path import dirname

import numpy as np
import polars as pl

from kintag.annotate.default.confidence import FEWEST_SHOOTS, LEAST_SEPARATION
from kintag.annotate.default.ridge import BLOCK
from kintag.annotate.default.views import name_level
from kintag.annotate.events import Spread
from kintag.annotate.pipeline import Annotation, annotate
from kintag.arrays import Floats
from kintag.collection.table import Collection
from kintag.features.blocks import in_blocks
from kintag.features.embedding import Embedder
from kintag.features.extract import cache_of
from kintag.library.knowledge import Knowledge
from kintag.library.lesson import Lesson
from kintag.library.results import Standing, TagReport
from kintag.library.scores import Runs, tag_floors, worth_keeping
from kintag.library.sources import as_collection
from kintag.progress import Progress
from kintag.tags.hierarchy import leaf
from kintag.tags.starter import starter_tags
from kintag.tags.vocabulary import Vocabulary

_ENOUGH_SHOOTS = 15
"""A tag that does not stand out after this many shoots is not in the pixels."""


def study(lesson: Lesson, embedder: Embedder, progress: Progress, depth: int) -> Knowledge:
    """Learn from all of the lesson's photos, and keep `depth` tags for each of the library's."""
    tags, rejected = [e.tags for e in lesson.entries], [e.rejected for e in lesson.entries]
    used = Vocabulary(chain.from_iterable(tags))
    spoken = Vocabulary([*used, *map(leaf, used)])
    vocabulary = Vocabulary([*used, *(name for name in lesson.names if name not in spoken)])
    labels = vocabulary.encode_with_ancestors(tags)
    embeddings = cache_of(embedder).get(entry.digest or b"" for entry in lesson.entries)
    found = annotate(
        _collection(lesson),
        embeddings,
        labels,
        vocabulary,
        embedder,
        progress,
        faces=chain.from_iterable(entry.metadata.people for entry in lesson.entries),
        rejected=vocabulary.encode(rejected),
    )
    own = np.arange(len(lesson.own))
    sample = np.random.default_rng(0).permutation(own)[:BLOCK]
    floors, typical = tag_floors(found.judge(sample).scores, len(own))
    rivals = embedder.tags(starter_tags())

    def keep(part: slice) -> tuple[Runs, Floats, list[Spread]]:
        odds, confident, spread = found.judge(own[part])
        settled = found.settled[part].toarray().astype(bool)
        kept = worth_keeping(np.where(settled, -np.inf, odds), floors, depth) | confident | settled
        levels = name_level(embeddings[part].astype(np.float32), rivals)[:, 0]
        return Runs.of(odds, confident, kept), levels, spread

    runs, levels, spread = zip(
        *in_blocks(keep, len(own), BLOCK, "Tagging photos", progress), strict=True
    )
    by_photo = Runs.joined(runs)
    del runs
    voters = [[vote.photo, vote.tag, *vote.voters] for vote in chain.from_iterable(spread)]
    examples, events = labels.sum(axis=0).tolist(), {column for _, column, *_ in voters}
    offered = set(np.unique(by_photo.positions[by_photo.confident]).tolist())
    reports = [
        _report(found, column, tag, examples[column], column in events, column in offered)
        for column, tag in enumerate(vocabulary)
    ]
    by_tag = by_photo.transposed(len(vocabulary))
    return Knowledge(reports, voters, depth, by_photo, by_tag, typical, np.concatenate(levels))


def _collection(lesson: Lesson) -> Collection:
    own, borrowed = (as_collection(lesson.root, e).photos for e in (lesson.own, lesson.borrowed))
    # The one folder that holds a whole collection is no sign of a shoot, even beside another.
    parts = [
        photos if len(set(map(dirname, photos["path"]))) > 1 else photos.drop("path")
        for photos in (own, borrowed)
    ]
    return Collection(pl.concat([own.clear(), *parts], how="diagonal"))


def _report(
    found: Annotation, column: int, tag: str, examples: int, event: bool, offered: bool
) -> TagReport:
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
    elif earned and (not examples or offered):
        standing = "by name"
    elif shoots >= _ENOUGH_SHOOTS and model.separation_[column] < LEAST_SEPARATION:
        standing = "not visible"
    return TagReport(tag, standing, examples, shoots)


def _share(value: float) -> float | None:
    return None if np.isnan(value) else round(float(value), 3)
