"""Which tags name a person. Those are left to review, since a wrong name hurts most."""

from collections.abc import Iterable

import numpy as np

from kintag.annotate.default import views
from kintag.annotate.name_kinds import NameKinds
from kintag.arrays import Floats, Mask, Sparse
from kintag.features.embedding import Embedder
from kintag.tags.hierarchy import leaf, levels
from kintag.tags.spelling import key
from kintag.tags.starter import starter_tags
from kintag.tags.vocabulary import Vocabulary

# What photo applications, in their translations, and their users call the branch of people.
_BRANCHES = (
    "people person persons who faces names personen leute menschen wer personnes personas gente "
    "persone pessoas mensen personer osoby ludzie lidé emberek ihmiset kişiler люди 人物 人 사람"
)
_ANIMALS = ["Animal", "Dog", "Cat", "Horse", "Bird"]
_SIGNS = ["People", "Man", "Woman", "Children", "Baby"]


def _marked(vocabulary: Vocabulary, faces: Iterable[str]) -> Mask:
    """(tags,): the tags that name one of the `faces`, or lie in a branch of people."""
    known, branches = set(map(key, faces)), set(_BRANCHES.split())
    paths = [levels(key(tag)) for tag in vocabulary]
    return np.array([path[-1] in known or not branches.isdisjoint(path[:-1]) for path in paths])


def find_people(
    vocabulary: Vocabulary,
    kinds: NameKinds,
    faces: Iterable[str],
    embeddings: Floats,
    labels: Sparse,
    embedder: Embedder,
) -> Mask:
    """(tags,): the tags that are marked as people, or that seem to be by their examples.

    `Max` is a person on portraits and a dog on dogs. `Rose` is a person on portraits and a flower
    on roses, and `People|Crowd` is no one's name once it has examples.
    """
    tagged = np.flatnonzero(np.diff(labels.indptr))
    photos, examples = embeddings[tagged].astype(np.float32), labels.sum(axis=0)
    level = views.name_level(photos, embedder.tags(starter_tags()))
    human, animal = (
        views.name_odds(photos, embedder.tags(s), level).max(axis=1) for s in (_SIGNS, _ANIMALS)
    )
    peopled = (human > np.maximum(animal, 0)) @ labels[tagged].astype(float) >= 0.4 * examples

    averaged = labels[tagged].T / examples.clip(1)[:, None]
    names = embedder.tags(vocabulary.tags)
    shown = views.paired_name_odds(averaged @ photos, names, averaged @ level) > -1.5
    thing = (kinds.thing > 0.6) & (examples > 0)
    worded = np.array([not any(map(str.isdigit, leaf(tag))) for tag in vocabulary])
    seeming = worded & peopled & ((kinds.person > 0.35) | thing)
    return np.asarray((_marked(vocabulary, faces) | seeming) & ~(thing & shown))
