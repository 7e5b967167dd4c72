"""Scoring photos for a query of tags, free text and example photos."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path

import numpy as np

from kintag.arrays import Floats
from kintag.errors import KintagError
from kintag.features.extract import extract
from kintag.library.catalog import Catalog
from kintag.photos.formats import PHOTO_SUFFIXES, suffix_of
from kintag.tags.hierarchy import SEPARATOR
from kintag.tags.spelling import key, tidy

# Maps the cosine of a photo and a text to log-odds, about as the model does for tag names.
_TEXT_SCALE, _TEXT_MIDDLE = 100.0, 0.07
# A photo that lacks a tag never quite equals one that has it.
_DOUBT = 1e-3


@dataclass(frozen=True)
class Query:
    """What a photo should match, all at once."""

    tags: list[str]
    texts: list[str]
    photos: list[Path]
    branches: dict[str, str] = field(default_factory=dict, compare=False)
    """The `_branch` of each known tag, by its key."""


def parse_query(terms: Sequence[str | Path], tags: Iterable[str], folder: Path | None) -> Query:
    """Each term is a photo file, one or more of the known `tags`, or else free text.

    Without a `folder` to look in, no term is taken for a file.
    """
    branches = {key(tag): f"{SEPARATOR}{key(tag)}{SEPARATOR}" for tag in tags}

    def is_tag(text: str) -> bool:
        wanted = _branch(text)
        return any(wanted in branch for branch in branches.values())

    def parts(text: str) -> list[str]:
        """`text` cut into as few pieces as make tags of them."""
        for pieces in ([text], text.split(","), text.split("+"), text.split()):
            if all(map(is_tag, pieces)):
                return pieces
        return text.split(",") if any(map(is_tag, text.split(","))) else [text]

    query, words = Query([], [], [], branches), []
    for term in terms:
        text = os.fspath(term).strip()
        named = isinstance(term, Path) or (suffix_of(text) in PHOTO_SUFFIXES and not is_tag(text))
        if folder and named:
            file = next(filter(Path.is_file, [Path(text).expanduser(), folder / text]), None)
            if not file:
                raise KintagError(f"There is no photo {text}.")
            query.photos.append(file)
        else:
            words.append(text.encode(errors="replace").decode())
    # A shell hands over a phrase that was not quoted word by word.
    if any(" " in word for word in words) or all(map(is_tag, words)):
        pieces = [piece for word in words for piece in parts(word)]
    else:
        pieces = parts(" ".join(words))
    for piece in filter(tidy, pieces):
        (query.tags if is_tag(piece) else query.texts).append(piece)
    if query == Query([], [], []):
        raise KintagError("Give a tag, some words or a photo to search for.")
    return query


def relevance(query: Query, catalog: Catalog, odds_of: Callable[[str], Floats]) -> Floats:
    """(own photos,): the logarithm of how well each matches every part of the query.

    `odds_of` gives the photos' log-odds for a tag's key.
    """
    total = np.zeros(len(catalog.lesson.own))
    for tag in query.tags:
        # A tag stands for itself under any parent, and for all tags below it.
        wanted = _branch(tag)
        keys = [path for path, branch in query.branches.items() if wanted in branch]
        chance = _log_chance(reduce(np.maximum, map(odds_of, keys)))
        has = catalog.having(keys)
        chance[has] = 0.5 * _DOUBT * np.expm1(chance[has]) + _DOUBT
        total += chance - _DOUBT
    for text in catalog.embedder.texts(query.texts, catalog.progress) if query.texts else ():
        total += _log_chance(_TEXT_SCALE * (catalog.products(text) - _TEXT_MIDDLE))
    if query.photos:
        examples = extract(query.photos, catalog.embedder, catalog.progress)
        for path, cause in examples.skipped.items():
            raise KintagError(f"Cannot use {path}: {cause}.")
        for example in examples.vectors(query.photos):
            total += likeness_to(example, catalog)
    return total


def likeness_to(example: Floats, catalog: Catalog) -> Floats:
    """(own photos,): the logarithm of how like an embedding each is."""
    return np.asarray(np.log(catalog.products(example).clip(1e-6, 1)))


def chance_of(relevance: float) -> float:
    """A score to show, from 0 to 1."""
    return float(f"{math.exp(relevance):.6g}")


def _branch(tag: str) -> str:
    """A form in which a tag holds each run of its levels, and nothing else."""
    return f"{SEPARATOR}{key(tidy(tag))}{SEPARATOR}"


def _log_chance(log_odds: Floats) -> Floats:
    # The same as -logaddexp(0, -log_odds), which is not vectorised.
    log_odds = log_odds.astype(np.float32, copy=False)
    return np.asarray(np.minimum(log_odds, 0) - np.log1p(np.exp(-np.abs(log_odds))), np.float64)
