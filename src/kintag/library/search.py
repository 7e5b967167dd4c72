"""Scoring photos for a query of tags, free text and example photos."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kintag.arrays import Floats
from kintag.errors import KintagError
from kintag.features.embedding import Embedder
from kintag.features.extract import cache_of, extract
from kintag.library.index import Entry
from kintag.library.knowledge import Knowledge
from kintag.photos.formats import PHOTO_SUFFIXES, suffix_of
from kintag.progress import Progress
from kintag.tags.hierarchy import SEPARATOR
from kintag.tags.spelling import key, tidy

_BLOCK = 1 << 14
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


def parse_query(terms: Sequence[str | Path], tags: Iterable[str], folder: Path) -> Query:
    """Each term is a photo file, one or more of the known `tags`, or else free text."""
    branches = [_branch(tag) for tag in set(tags)]

    def is_tag(text: str) -> bool:
        return any(_branch(text) in branch for branch in branches)

    query = Query([], [], [])
    for term in terms:
        text = os.fspath(term).strip()
        file = next((f for f in (Path(text), folder / text) if os.path.isfile(f)), None)  # noqa: PTH113
        if isinstance(term, Path) or (suffix_of(text) in PHOTO_SUFFIXES and not is_tag(text)):
            if not file:
                raise KintagError(f"There is no photo {text}.")
            query.photos.append(file)
        elif tidy(text):
            readings = [text], text.split(","), text.split("+"), text.split()
            if named := next((parts for parts in readings if all(map(is_tag, parts))), None):
                query.tags.extend(named)
            else:
                query.texts.append(text)
    if query == Query([], [], []):
        raise KintagError("Give a tag, some words or a photo to search for.")
    return query


def relevance(
    query: Query,
    entries: Sequence[Entry],
    knowledge: Callable[[], Knowledge],
    embedder: Embedder,
    progress: Progress,
) -> Floats:
    """(photos,): the logarithm of how well each matches every part of the query."""
    total = np.zeros(len(entries))
    for tag in query.tags:
        total += _by_tag(tag, entries, knowledge())
    if query.texts or query.photos:
        examples = extract(query.photos, embedder, progress)
        for path, cause in examples.skipped.items():
            raise KintagError(f"Cannot use {path}: {cause}.")
        vectors = np.vstack([embedder.texts(query.texts, progress), examples.vectors(query.photos)])
        by_text, by_photo = np.split(
            _cosines(entries, vectors, embedder), [len(query.texts)], axis=1
        )
        total += _log_chance(_TEXT_SCALE * (by_text - _TEXT_MIDDLE)).sum(axis=1)
        total += np.log(by_photo.clip(1e-6, 1)).sum(axis=1)
    return total


def _branch(tag: str) -> str:
    """A form in which a tag holds each run of its levels, and nothing else."""
    return f"{SEPARATOR}{key(tidy(tag))}{SEPARATOR}"


def _by_tag(tag: str, entries: Sequence[Entry], knowledge: Knowledge) -> Floats:
    """A tag stands for itself under any parent, and for all tags below it."""
    wanted = _branch(tag)
    columns = [i for i, report in enumerate(knowledge.tags) if wanted in _branch(report.tag)]
    keys = {key(knowledge.tags[column].tag) for column in columns}
    odds = knowledge.scores[:, columns].max(axis=1, initial=-1e4).astype(np.float64)
    has = [not keys.isdisjoint(map(key, entry.metadata.tags)) for entry in entries]
    return np.where(has, 0.5 * _DOUBT * np.expm1(_log_chance(odds)), _log_chance(odds) - _DOUBT)


def _cosines(entries: Sequence[Entry], vectors: Floats, embedder: Embedder) -> Floats:
    cache, digests = cache_of(embedder), [entry.digest or b"" for entry in entries]
    blocks = (
        cache.get(digests[start : start + _BLOCK]) for start in range(0, len(digests), _BLOCK)
    )
    return np.vstack([block.astype(np.float32) @ vectors.T for block in blocks])


def _log_chance(log_odds: Floats) -> Floats:
    return np.asarray(-np.logaddexp(0, -log_odds.astype(np.float64)))
