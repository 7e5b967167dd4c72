"""How Kintag tags a collection: by pixels and names, then by time and place, and never people."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import logit
from scipy.stats import rankdata

from kintag.annotate.default import DefaultAnnotator
from kintag.annotate.events import Spread, spread_tags
from kintag.annotate.name_kinds import name_kinds
from kintag.annotate.people import named_as_people, seem_people
from kintag.arrays import Floats, Integers, Mask, Sparse
from kintag.collection.shoots import find_shoots
from kintag.collection.table import Collection
from kintag.features.circumstances import Circumstances
from kintag.features.embedding import Embedder
from kintag.progress import Progress, silent
from kintag.tags.starter import starter_tags
from kintag.tags.vocabulary import Vocabulary

_LIKELY = 0.6


@dataclass(frozen=True)
class Annotation:
    """What Kintag makes of some photos."""

    scores: Floats
    """Log-odds (photos, tags), in half precision. No photo's own tags go into its scores."""
    confident: Mask
    """(photos, tags): the suggestions that are safe to go by, for tags that a photo lacks."""
    people: Mask
    """(tags,): the names of people, which are never confident."""
    spread: list[Spread]
    """The confident suggestions that time and place speak for."""
    model: DefaultAnnotator


def annotate(
    collection: Collection,
    embeddings: Floats,
    labels: Sparse,
    vocabulary: Vocabulary,
    embedder: Embedder,
    progress: Progress = silent,
    *,
    faces: Iterable[str] = (),
) -> Annotation:
    """Learn from the photos that have `labels` (photos, tags), and score all of them.

    `faces` are names that are known to be people's.
    """
    names = embedder.tags(vocabulary.tags, progress)
    kinds = name_kinds(names, embedder, progress)
    people = named_as_people(vocabulary, faces)
    visible = (kinds.visible >= _LIKELY) & ~people
    model = DefaultAnnotator(names, embedder.tags(starter_tags(), progress), visible)
    shoots = find_shoots(collection, embeddings)
    scores = model.fit_decision_function(embeddings, labels, progress, shoots=shoots)

    # A name that fits its examples is a thing's: `Rose` on roses, but not on portraits.
    people |= seem_people(vocabulary, kinds, embeddings, labels, embedder) & ~model.named_
    # Nothing but its name speaks for a person without examples, and a name is no evidence.
    scores[:, people & (model.shoots_ == 0)] = np.finfo(scores.dtype).min
    confident = scores >= np.where(people, np.inf, model.thresholds_).astype(np.float32)

    spread = spread_tags(Circumstances.of(collection, embeddings, shoots), labels)
    events = {
        tag
        for tag in {vote.tag for vote in spread}
        if not people[tag]
        and kinds.note[tag] < 0.5
        and _on_whole_shoots(
            scores[:, tag], labels[:, [tag]].nonzero()[0], shoots, model.named_[tag]
        )
    }
    spread = [vote for vote in spread if vote.tag in events and not confident[vote.photo, vote.tag]]
    for photo, tag, chance, _ in spread:
        scores[photo, tag] = max(scores[photo, tag], logit(chance))
        confident[photo, tag] = True
    confident[labels.nonzero()] = False
    return Annotation(scores, confident, people, spread, model)


def _on_whole_shoots(scores: Floats, examples: Integers, shoots: Integers, named: bool) -> bool:
    """Whether a tag's examples look no more like it than the rest of their shoots do.

    If they stand out, the user picked them for what they show, and the tag is not the occasion's.
    """
    photos = np.flatnonzero(np.isin(shoots, shoots[examples]))
    photos = photos[np.argsort(shoots[photos], kind="stable")]
    groups = np.split(photos, np.flatnonzero(np.diff(shoots[photos])) + 1)
    places = np.concatenate([(rankdata(scores[group]) - 0.5) / len(group) for group in groups])
    error = np.sqrt(1 / 12 / len(examples))
    return bool(places[np.isin(photos, examples)].mean() + error < (0.65 if named else 0.85))
