"""How Kintag tags a collection: by pixels and names, then by time and place, and never people."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from kintag.annotate.default import DefaultAnnotator
from kintag.annotate.default.confidence import FEWEST_SHOOTS
from kintag.annotate.events import Spread, spread_tags
from kintag.annotate.name_kinds import name_kinds
from kintag.annotate.people import find_people
from kintag.arrays import Floats, Integers, Mask, Sparse
from kintag.collection.shoots import find_shoots
from kintag.collection.table import Collection
from kintag.features.circumstances import Circumstances
from kintag.features.embedding import Embedder
from kintag.progress import Progress, silent
from kintag.tags.starter import starter_tags
from kintag.tags.vocabulary import Vocabulary

_MAYBE = 0.5
_LIKELY = 0.6
_SURELY = 0.95
_SEEN = 1.0


class Judgement(NamedTuple):
    """What Kintag makes of some photos."""

    scores: Floats
    """Log-odds (photos, tags), in half precision. No photo's own tags go into its scores."""
    confident: Mask
    """(photos, tags): the suggestions that are safe to go by, for tags that a photo lacks."""
    spread: list[Spread]
    """Those of them that only time and place speak for."""


@dataclass(frozen=True)
class Annotation:
    """What Kintag has learned from a collection. It judges photos a block at a time."""

    model: DefaultAnnotator
    people: Mask
    """(tags,): the names of people, which are never confident."""
    notes: Mask
    """(tags,): the names of dates, cameras and the like, which are never confident either."""
    settled: Sparse
    """(photos, tags): the tags that a photo has, or that were rejected for it."""
    _score: Callable[[Integers], Floats]
    _thresholds: Floats
    _votes: Mapping[int, list[Spread]]

    def judge(self, rows: Integers) -> Judgement:
        """The scores and confident suggestions of the photos in these `rows`."""
        scores = self._score(rows)
        # Nothing but its name speaks for a person without examples, and a name is no evidence.
        scores[:, self.people & (self.model.shoots_ == 0)] = np.finfo(scores.dtype).min
        confident, spread = scores >= self._thresholds, []
        for place, row in enumerate(rows.tolist()):
            for vote in self._votes.get(row, ()):
                if not confident[place, vote.tag]:
                    scores[place, vote.tag] = max(scores[place, vote.tag], logit(vote.chance))
                    confident[place, vote.tag] = True
                    spread.append(vote)
        confident[self.settled[rows].nonzero()] = False
        return Judgement(scores, confident, spread)


def annotate(
    collection: Collection,
    embeddings: Floats,
    labels: Sparse,
    vocabulary: Vocabulary,
    embedder: Embedder,
    progress: Progress = silent,
    *,
    faces: Iterable[str] = (),
    rejected: Sparse | None = None,
) -> Annotation:
    """Learn from the photos that have `labels` (photos, tags), or tags that were `rejected`.

    `faces` are names that are known to be people's.
    """
    names = embedder.tags(vocabulary.tags, progress)
    kinds = name_kinds(names, embedder, progress)
    people = find_people(vocabulary, kinds, faces, embeddings, labels, embedder)
    visible = (kinds.visible >= _LIKELY) & ~people
    model = DefaultAnnotator(names, embedder.tags(starter_tags(), progress), visible)
    shoots = find_shoots(collection, embeddings)
    score = model.fit_scorer(embeddings, labels, progress, shoots=shoots, rejected=rejected)

    # A year or a camera may go with certain subjects in the tagged photos, but only by accident.
    universal = labels.sum(axis=0) >= 0.9 * np.count_nonzero(np.diff(labels.indptr))
    notes = kinds.note >= np.where(universal, _LIKELY, _SURELY)
    thresholds = np.where(people | notes, np.inf, model.thresholds_).astype(np.float32)

    circumstances = Circumstances.of(collection, embeddings, shoots)
    # Time and place say nothing of a subject, which its name or its look across shoots gives away.
    seen = (model.shoots_ >= FEWEST_SHOOTS) & (model.separation_ >= _SEEN)
    subjects = (kinds.thing >= _MAYBE) | (seen & (kinds.occasion < _MAYBE))
    occasions = ~people & ~subjects & (kinds.note < _MAYBE) & (kinds.person < _MAYBE)
    votes = defaultdict(list)
    for vote in spread_tags(circumstances, labels, far=np.isinf(thresholds)):
        if occasions[vote.tag]:
            votes[vote.photo].append(vote)
    settled = labels if rejected is None else labels + rejected
    return Annotation(model, people, notes, settled, score, thresholds, votes)
