"""What recommenders are asked to do: given a few of a photo's tags, name the others."""

from collections.abc import Collection as Group
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import xxhash

from kintag.evaluate.recommendation.choices import Signal, Split
from kintag.tags.hierarchy import ancestors
from kintag.tags.spelling import key


@dataclass(frozen=True)
class Protocol:
    """The choices that make an experiment out of a collection."""

    given: int = 2
    """How many of a test photo's tags the models are told."""
    min_hidden: int = 2
    """Test only the photos that have this many more."""
    first: bool = False
    """Give a photo's first tags, rather than some at random."""
    split: Split | None = None
    """If None: the collection's own, or else `time` if a model is personal, or else `user`."""
    without: Group[Signal | str] = ()
    column: str = "tags"
    test_size: int | None = None
    """Test at most this many photos, drawn at random."""
    seed: int = 0


class Case(NamedTuple):
    """One test photo. All but the `given` tags are keys, so that spelling does not count."""

    given: list[str]
    hidden: set[str]
    aspects: list[set[str]]
    """Those that no given tag covers."""


def make_case(
    photo: str, tags: Sequence[str], aspects: Sequence[Sequence[str]], protocol: Protocol
) -> Case:
    """Hide some of the `tags` of the photo with this id.

    A tag in no aspect is one of its own, and a tag that the photo lacks is in none.
    """
    tags = list({key(tag): tag for tag in tags}.values())
    if not protocol.first:
        # A photo is given the same tags whatever the split, and however the file is ordered.
        tags.sort(key=lambda tag: _lot(f"{protocol.seed} {photo} {key(tag)}"))
    given = tags[: protocol.given]
    said = set(map(key, chain(given, *map(ancestors, given))))
    own = set(map(key, tags))
    groups = [kept for group in aspects if (kept := own.intersection(map(key, group)))]
    grouped = set[str]().union(*groups)
    groups += [{key(tag)} for tag in tags if key(tag) not in grouped]
    return Case(given, own - said, [group for group in groups if said.isdisjoint(group)])


def _lot(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode(errors="replace"))
