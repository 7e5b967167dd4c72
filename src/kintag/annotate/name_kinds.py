"""What kind of thing a tag's name stands for, in any language.

A small classifier on the names' embeddings, taught by the model-written examples in
`name_kinds.txt`, tells the kinds apart.
"""

from importlib.resources import files
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from kintag.arrays import Floats
from kintag.features.embedding import Embedder
from kintag.progress import Progress
from kintag.tags.starter import starter_tags


class NameKinds(NamedTuple):
    """The chances (names,) of each kind."""

    thing: Floats
    occasion: Floats
    """Something to be seen too, but that holds for a whole shoot, such as a wedding."""
    person: Floats
    note: Floats
    """Dates, cameras, opinions, rights and steps of a workflow."""
    other: Floats
    """Places, journeys, projects and codes."""

    @property
    def visible(self) -> Floats:
        """The chance that the name says what a photo shows."""
        return self.thing + self.occasion


def name_kinds(names: Floats, embedder: Embedder, progress: Progress) -> NameKinds:
    """Classify the embeddings (names, width) of some tags."""
    examples = dict.fromkeys(starter_tags(), 0)
    for line in files(__package__).joinpath("name_kinds.txt").read_text("utf-8").splitlines():
        kind, _, listed = line.partition(": ")
        examples |= dict.fromkeys(listed.split(", "), NameKinds._fields.index(kind))
    vectors = embedder.tags(list(examples), progress)
    centre = vectors.mean(axis=0)

    def direction(x: Floats) -> Floats:
        return np.asarray((x - centre) / np.linalg.norm(x - centre, axis=1, keepdims=True))

    classifier = LogisticRegression(C=30, class_weight="balanced", max_iter=500)
    classifier.fit(direction(vectors), list(examples.values()))
    return NameKinds(*classifier.predict_proba(direction(names)).T)
