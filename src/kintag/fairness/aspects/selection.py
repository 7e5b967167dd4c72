"""Which of a collection's photos a study holds."""

from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

from kintag.arrays import Mask
from kintag.collection.splits import given_split, sample
from kintag.collection.table import Collection
from kintag.errors import KintagError
from kintag.fairness.aspects.database import PhotoRow
from kintag.tags.spelling import key

MOST_TAGS = 300
_SPARES, _SPARES_CONSIDERED = 1000, 20_000


def to_group(collection: Collection) -> Mask:
    """The test photos, or all photos if the collection names none."""
    split = given_split(collection)
    return split[1] if split and split[1].any() else np.ones(len(collection), bool)


def wanted_photos(collection: Collection) -> dict[str, list[str]]:
    """The tags of the photos to group, by id. A single tag needs no grouping."""
    wanted = _several_tags(collection[to_group(collection)])
    if not wanted:
        raise KintagError(
            "There is nothing to group: that takes photos with two tags or more, and where the "
            "collection has a split, they must be test photos."
        )
    for photo, tags in wanted.items():
        if len(tags) > MOST_TAGS:
            raise KintagError(
                f"The photo {photo!r} has {len(tags):,} tags, and workers group {MOST_TAGS} at "
                "most. Take it out of the test photos."
            )
    return wanted


def study_photos(collection: Collection) -> list[PhotoRow]:
    """The photos to group, and spare ones that a worker could not tell from them.

    The spares are drawn so that their numbers of tags, and their having an image, are distributed
    like those of the photos to group.
    """
    wanted = wanted_photos(collection)
    others = ~collection.photos["id"].is_in(list(wanted)).to_numpy()
    considered = _several_tags(collection[sample(others, _SPARES_CONSIDERED)])
    # Photographers paste one list of tags on a whole shoot, and it would be recognised.
    distinct = {frozenset(tags): photo for photo, tags in considered.items()}
    images = image_files(collection, [*wanted, *distinct.values()])
    looks = {photo: (photo in images, len(tags)) for photo, tags in (considered | wanted).items()}
    goal = Counter(looks[photo] for photo in wanted)
    spares = [photo for photo in distinct.values() if looks[photo] in goal]
    supply = Counter(looks[photo] for photo in spares)
    # Sorting by exponential waiting times draws without replacement, in proportion to the rates.
    waits = np.random.default_rng(0).exponential(
        [supply[looks[photo]] / goal[looks[photo]] for photo in spares]
    )
    drawn = [spares[place] for place in np.argsort(waits)[:_SPARES]]
    return [(photo, considered[photo], False) for photo in drawn] + [
        (photo, tags, True) for photo, tags in wanted.items()
    ]


def image_files(collection: Collection, photos: list[str]) -> dict[str, Path]:
    """The images of those of `photos` that have one on this computer."""
    rows = collection.photos.filter(pl.col("id").is_in(photos)).select("id", "path").drop_nulls()
    return {photo: Path(path) for photo, path in rows.iter_rows() if Path(path).is_file()}


def _several_tags(collection: Collection) -> dict[str, list[str]]:
    """The photos with two tags or more. Of `Dog` and `dog` only one is kept."""
    distinct = (list({key(tag): tag for tag in tags or []}.values()) for tags in collection.tags())
    photos = zip(collection.photos["id"], distinct, strict=True)
    return {photo: tags for photo, tags in photos if len(tags) > 1}
