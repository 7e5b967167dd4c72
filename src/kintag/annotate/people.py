"""Which tags name a person. Those are left to review, since a wrong name hurts most."""

from collections.abc import Iterable

import numpy as np

from kintag.annotate.default import views
from kintag.annotate.default.confidence import FEWEST_SHOOTS
from kintag.annotate.name_kinds import NameKinds
from kintag.arrays import Floats, Mask, Sparse
from kintag.features.embedding import Embedder
from kintag.tags.hierarchy import leaf, levels
from kintag.tags.spelling import key
from kintag.tags.starter import starter_tags
from kintag.tags.vocabulary import Vocabulary

# What photo applications, in their translations, and their users call the branch of people.
_BRANCHES = (
    "people person persons who faces names family friends personen leute menschen wer familie "
    "freunde personnes famille amis personas gente familia amigos persone famiglia pessoas mensen "
    "personer osoby ludzie lidé emberek ihmiset kişiler люди 人物 人 사람"
)
_SIGNS = ["People", "Man", "Woman", "Children", "Baby"]


def named_as_people(vocabulary: Vocabulary, faces: Iterable[str]) -> Mask:
    """(tags,): the tags that name one of the `faces`, or lie in a branch of people."""
    known, branches = set(map(key, faces)), set(_BRANCHES.split())
    return np.array(
        [
            key(leaf(tag)) in known or not branches.isdisjoint(levels(key(tag))[:-1])
            for tag in vocabulary
        ],
        bool,
    )


def seem_people(
    vocabulary: Vocabulary, kinds: NameKinds, embeddings: Floats, labels: Sparse, embedder: Embedder
) -> Mask:
    """(tags,): the tags that could be a person's name, unless their examples show no people.

    So `Max` is a person on portraits and a dog on dogs.
    """
    tagged = np.flatnonzero(np.diff(labels.indptr))
    photos = embeddings[tagged].astype(np.float32)
    level = views.name_level(photos, embedder.tags(starter_tags()))
    has_people = views.name_odds(photos, embedder.tags(_SIGNS), level).max(axis=1) > 0
    examples = labels.sum(axis=0)
    peopled = has_people.astype(float) @ labels[tagged] >= 0.4 * examples
    worded = np.array([not any(map(str.isdigit, leaf(tag))) for tag in vocabulary])
    # The name of a thing is taken for a person's only if enough examples gainsay it.
    namelike = (kinds.person > 0.35) | ((kinds.visible > 0.6) & (examples >= FEWEST_SHOOTS))
    return np.asarray(worded & namelike & peopled)
