"""Which tags name a person. Those are left to review: a wrong name hurts more than a wrong thing."""

from collections.abc import Iterable

import numpy as np

from kintag.annotate.default import DefaultAnnotator, views
from kintag.annotate.name_kinds import name_kinds
from kintag.arrays import Floats, Mask, Sparse
from kintag.features.embedding import Embedder
from kintag.progress import Progress
from kintag.tags.hierarchy import leaf, levels
from kintag.tags.spelling import key
from kintag.tags.starter import starter_tags
from kintag.tags.vocabulary import Vocabulary

# What photo applications, in their translations, and their users call the branch of people.
_BRANCHES = frozenset(
    "people, person, persons, who, faces, names, family, friends, personen, leute, menschen, wer, "
    "familie, freunde, personnes, famille, amis, personas, gente, familia, amigos, persone, "
    "famiglia, pessoas, mensen, personer, osoby, ludzie, lidé, emberek, ihmiset, kişiler, люди, "
    "人物, 人, 사람".split(", ")
)
_SIGNS = ["People", "Portrait", "Children", "Baby", "Group photo"]


def named_as_people(vocabulary: Vocabulary, faces: Iterable[str]) -> Mask:
    """(tags,): the tags that name one of the `faces`, or lie in a branch of people."""
    known = set(map(key, faces))
    return np.array(
        [
            key(leaf(tag)) in known or not _BRANCHES.isdisjoint(levels(key(tag))[:-1])
            for tag in vocabulary
        ],
        bool,
    )


def seem_people(
    model: DefaultAnnotator,
    vocabulary: Vocabulary,
    embeddings: Floats,
    labels: Sparse,
    embedder: Embedder,
    progress: Progress,
) -> Mask:
    """(tags,): the tags that could be a person's name, unless their examples show no people.

    So `Max` is a person on portraits and a dog on dogs, and `Rose` on portraits is no flower.
    """
    kinds = name_kinds(embedder.tags(vocabulary.tags, progress), embedder, progress)
    tagged = np.flatnonzero(np.diff(labels.indptr))
    photos = embeddings[tagged].astype(np.float32)
    level = views.name_level(photos, embedder.tags(starter_tags()))
    has_people = views.name_odds(photos, embedder.tags(_SIGNS), level).max(axis=1) > -1
    examples = labels.sum(axis=0)
    peopled = has_people.astype(float) @ labels[tagged] >= 0.4 * examples
    worded = np.array([not any(map(str.isdigit, leaf(tag))) for tag in vocabulary])
    namelike = np.where(examples > 0, kinds.other < 0.8, kinds.person > 0.4)
    return np.asarray(worded & namelike & peopled & ~model.named_)
