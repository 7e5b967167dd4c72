"""Learning a library's lesson, and judging each of its tags."""

from itertools import chain

import numpy as np

from kintag.annotate.default import DefaultAnnotator
from kintag.annotate.learn import annotator_for
from kintag.annotate.people import named_as_people, seem_people
from kintag.collection.shoots import find_shoots
from kintag.features.embedding import Embedder
from kintag.features.extract import cache_of
from kintag.library.knowledge import Knowledge
from kintag.library.lesson import Lesson
from kintag.library.results import Standing, TagReport
from kintag.library.sources import as_collection
from kintag.progress import Progress
from kintag.tags.hierarchy import ancestors
from kintag.tags.vocabulary import Vocabulary

_ENOUGH_SHOOTS = 15
"""A tag that does not stand out after this many shoots is not in the pixels."""
_STANDS_OUT = 1.2


def study(lesson: Lesson, embedder: Embedder, progress: Progress) -> Knowledge:
    """Fit the default annotator, and score the library's own photos."""
    said = [entry.metadata for entry in lesson.entries]
    used = Vocabulary(chain.from_iterable(photo.tags for photo in said))
    vocabulary = Vocabulary([*used, *(name for name in lesson.names if name not in used)])
    # A photo of `Animals|Dog` is one of `Animals` too, wherever that is a tag in its own right.
    labels = vocabulary.encode([[*p.tags, *chain(*map(ancestors, p.tags))] for p in said])
    embeddings = cache_of(embedder).get(entry.digest or b"" for entry in lesson.entries)
    shoots = find_shoots(as_collection(lesson.root, lesson.entries), embeddings)

    people = named_as_people(vocabulary, chain.from_iterable(photo.people for photo in said))
    model = annotator_for(vocabulary, embedder, progress, people)
    scores = model.fit_decision_function(embeddings, labels, progress, shoots=shoots)
    people |= seem_people(model, vocabulary, embeddings, labels, embedder, progress)

    own = len(lesson.own)
    examples = labels.sum(axis=0)
    # Nothing but its name speaks for a person without examples, and a name is no evidence.
    scores[:, people & (examples == 0)] = np.finfo(scores.dtype).min
    confident = scores[:own] >= np.where(people, np.inf, model.thresholds_).astype(np.float32)
    confident[labels[:own].nonzero()] = False
    reports = [
        _report(model, column, tag, int(examples[column]), bool(people[column]))
        for column, tag in enumerate(vocabulary)
    ]
    return Knowledge(reports, scores[:own], np.argwhere(confident).tolist())


def _report(
    model: DefaultAnnotator, column: int, tag: str, examples: int, person: bool
) -> TagReport:
    shoots = int(model.shoots_[column])
    precision, recall = model.precision_[column], model.recall_[column]
    standing: Standing = "needs examples"
    if person:
        standing = "person"
    elif np.isfinite(model.thresholds_[column]):
        standing = "trusted"
    elif shoots >= _ENOUGH_SHOOTS and model.separation_[column] < _STANDS_OUT:
        standing = "not visible"
    if standing != "trusted" or not examples:
        return TagReport(tag, standing, examples, shoots)
    return TagReport(tag, standing, examples, shoots, _share(precision), _share(recall))


def _share(value: float) -> float | None:
    return None if np.isnan(value) else round(float(value), 3)
