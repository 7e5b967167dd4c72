"""What models are asked to do: which photos they learn from, and what they are scored on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress

import numpy as np
import polars as pl

from kintag.arrays import Mask, Sparse
from kintag.collection.splits import given_split, sample
from kintag.collection.table import NORMALISED, Collection
from kintag.errors import KintagError
from kintag.tags.spelling import key
from kintag.tags.vocabulary import Vocabulary

# Scores are dense arrays, and a Flickr collection has tens of thousands of tags, mostly used once.
MOST_TAGS = 5000
MOST_UNSCORED_TAGS = 2000

TagLists = Sequence[Sequence[str] | None]


@dataclass(frozen=True)
class Protocol:
    """The choices that make an experiment out of a collection."""

    column: str = "tags"
    """The column that models learn from."""
    truth: str | None = None
    """The column that they are scored against, if it is another."""
    tags: Sequence[str] | None = None
    """The tags to score, in place of those that the truth shares with the training photos."""
    min_photos: int = 1
    """Leave out the tags that fewer photos than this have."""
    train_size: int | None = None
    """Train on only this many of the training photos, drawn at random."""
    seed: int = 0


@dataclass(frozen=True)
class Task:
    """Photos and tags, all by the rows of `collection`."""

    collection: Collection
    taught: TagLists
    true: TagLists
    train: Mask
    test: Mask
    scored: Vocabulary

    def without(self, photos: Mask) -> "Task":
        """The same task with some photos on neither side."""
        return replace(self, train=self.train & ~photos, test=self.test & ~photos)

    def truth(self) -> Mask:
        """(test photos, scored tags)"""
        return np.asarray(
            self.scored.encode_with_ancestors(_of(self.true, self.test)).toarray(), bool
        )

    def labels(self, min_photos: int = 1) -> tuple[Vocabulary, Sparse]:
        """The tags to learn, and the training photos' labels (photos, tags).

        They are the scored tags, whether or not any training photo has them, and the commonest
        of the others that at least `min_photos` have.
        """
        photos = _of(self.taught, self.train)
        others = [tag for tag in _common(photos, min_photos) if tag not in self.scored]
        vocabulary = Vocabulary([*self.scored, *others[:MOST_UNSCORED_TAGS]])
        return vocabulary, vocabulary.encode_with_ancestors(photos)


def ground_truths(collection: Collection, protocol: Protocol) -> list[Protocol]:
    """`protocol` and then, unless it chooses tags, the same for a normalised ground truth."""
    is_open = protocol == Protocol(train_size=protocol.train_size, seed=protocol.seed)
    normalised = collection.photos.get_column(NORMALISED, default=None)
    if not is_open or normalised is None or normalised.dtype != pl.List:
        return [protocol]
    has_tags = normalised.list.len().fill_null(0).to_numpy() > 0
    sides = given_split(collection)
    scorable = sides is not None and (has_tags & sides[1]).any()
    return [protocol, replace(protocol, truth=NORMALISED)] if scorable else [protocol]


def read_tags(collection: Collection, protocol: Protocol) -> tuple[TagLists, TagLists]:
    """The tags to learn from and the true tags, of every photo."""
    if not len(collection):
        raise KintagError("The collection has no readable photos.")
    column = protocol.truth or protocol.column
    true = collection.tags(column)
    if not any(true):
        raise KintagError(
            f"No photo has a tag in the column {column!r}, so there is nothing to score. Tag some "
            "photos, or name another column with --column or --truth; "
            f"there are: {', '.join(collection.photos.columns)}."
        )
    return collection.tags(protocol.column) if protocol.truth else true, true


def known(tags: TagLists) -> Mask:
    """The photos whose tags are not unknown."""
    return np.array([photo is not None for photo in tags], bool)


def make_task(
    collection: Collection,
    tags: tuple[TagLists, TagLists],
    split: tuple[Mask, Mask],
    protocol: Protocol,
) -> Task:
    """The task that `protocol` makes of a split and of what `read_tags` gave."""
    taught, true = tags
    train, test = split[0] & known(taught), split[1] & known(true)
    if not any(compress(true, test)):
        raise KintagError("No test photo has a tag, so there is nothing to score. Check the split.")
    # The tags are chosen before the sample is drawn, so that all sizes are scored on the same ones.
    scored = _scored_tags(_of(taught, train), _of(true, known(true)), protocol)
    if not any(tag in scored for tag in chain(*_of(true, test))):
        raise KintagError(
            "No test photo has any of the tags that were listed."
            if protocol.tags is not None
            else "The test photos share no tag with the training photos, or none that is common "
            "enough. Check the split, --column, --truth and --min-photos, or use --tags."
        )
    if protocol.train_size is not None:
        if protocol.train_size > train.sum():
            raise KintagError(
                f"Cannot train on {protocol.train_size:,} photos: there are {train.sum():,}."
            )
        train = sample(train, protocol.train_size, protocol.seed)
    return Task(collection, taught, true, train, test, scored)


def _scored_tags(
    taught: list[Sequence[str]], true: list[Sequence[str]], protocol: Protocol
) -> Vocabulary:
    candidates = _common(true, protocol.min_photos)
    if protocol.tags is not None or any(taught):
        allowed = Vocabulary(chain(*taught) if protocol.tags is None else protocol.tags)
        candidates = [tag for tag in candidates if tag in allowed]
    if len(candidates) > MOST_TAGS:
        raise KintagError(
            f"There are {len(candidates):,} tags to score, and the limit is {MOST_TAGS:,}. "
            "Leave out rare ones with --min-photos, or list some with --tags."
        )
    return Vocabulary(candidates)


def _common(photos: Iterable[Sequence[str]], min_photos: int) -> list[str]:
    """The tags that at least `min_photos` have, commonest first."""
    tags = list(chain(*photos))
    counts = Counter(map(key, tags))
    common = (tag for tag in Vocabulary(tags) if counts[key(tag)] >= min_photos)
    return sorted(common, key=lambda tag: -counts[key(tag)])


def _of(tags: TagLists, photos: Mask) -> list[Sequence[str]]:
    return [photo or [] for photo in compress(tags, photos)]
