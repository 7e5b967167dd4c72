"""MIRFLICKR as the paper uses it: two halves, the concepts and the owners' commonest tags."""

from dataclasses import dataclass, replace
from itertools import chain, compress
from pathlib import Path

import numpy as np

from kintag.arrays import Mask
from kintag.collection.table import Collection
from kintag.errors import KintagError
from kintag.evaluate.task import known
from kintag.reproduce.tagprop import paper
from kintag.tags.spelling import key
from kintag.tags.vocabulary import Vocabulary

_FEWEST_TRAINING_PHOTOS = 20


@dataclass(frozen=True)
class Benchmark:
    """Photos that are either for training or for testing, with two kinds of label."""

    paths: list[Path]
    train: Mask
    concepts: list[str]
    truth: Mask
    """(photos, concepts)"""
    tags: list[str]
    tagged: Mask
    """(photos, tags)"""
    tags_unknown: Mask
    """The photos whose tags the table does not give. They count as having none."""

    def __post_init__(self) -> None:
        if self.train.sum() < _FEWEST_TRAINING_PHOTOS or not self.truth[~self.train].any():
            raise KintagError(
                f"The experiments need at least {_FEWEST_TRAINING_PHOTOS} training photos, and "
                "test photos with concepts. Check the split and concepts columns."
            )

    def shared(self) -> dict[int, int]:
        """For each concept of Table 3 that is also a tag, its column and the tag's."""
        rows = {row for row, _ in paper.published(3)}
        columns = {key(tag): column for column, tag in enumerate(self.tags) if key(tag) in rows}
        return {c: columns[name] for c, name in enumerate(self.concepts) if name in columns}

    def only(self, photos: Mask) -> "Benchmark":
        """The same benchmark on some of its photos."""
        return replace(
            self,
            paths=list(compress(self.paths, photos)),
            train=self.train[photos],
            truth=self.truth[photos],
            tagged=self.tagged[photos],
            tags_unknown=self.tags_unknown[photos],
        )


def as_benchmark(collection: Collection) -> Benchmark:
    """The photos that have a path, known concepts and a place in the split."""
    _check_columns(collection)
    halves = collection.photos["split"].is_in(["train", "test"]).fill_null(False)
    placed = (halves & collection.photos["path"].is_not_null()).to_numpy()
    collection = collection[placed & known(collection.tags("concepts"))]
    train = (collection.photos["split"] == "train").to_numpy()

    named = [[paper.concept_name(key(c)) for c in cs or []] for cs in collection.tags("concepts")]
    on_both_sides = {*chain(*compress(named, train))} & {*chain(*compress(named, ~train))}
    concepts = Vocabulary(on_both_sides)
    given = collection.tags()
    every_tag = Vocabulary(chain.from_iterable(tags or [] for tags in given))
    tagged = every_tag.encode([tags or [] for tags in given])
    commonest = np.sort(np.argsort(-tagged.sum(axis=0), kind="stable")[: paper.TAGS])
    benchmark = Benchmark(
        [Path(path) for path in collection.photos["path"]],
        train,
        concepts.tags,
        concepts.encode(named).toarray().astype(bool),
        [every_tag.tags[column] for column in commonest],
        tagged[:, commonest].toarray().astype(bool),
        ~known(given),
    )
    if not benchmark.shared():
        raise KintagError("Table 3 needs owners' tags that name a concept, and there are none.")
    return benchmark


def _check_columns(collection: Collection) -> None:
    photos = collection.photos
    filled = {key(column.name) for column in photos if column.null_count() < photos.height}
    if missing := [name for name in ("path", "split", "concepts", "tags") if name not in filled]:
        raise KintagError(
            f"The photos have no {' and no '.join(missing)}. Give MIRFLICKR's folder with its "
            "annotations unpacked in it, or a table with path, split, concepts and tags."
        )
