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
        wanted = _branch(text)
        return any(wanted in branch for branch in branches)

    def parts(text: str) -> list[str]:
        """`text` cut into as few pieces as make tags of them."""
        for pieces in ([text], text.split(","), text.split("+"), text.split()):
            if all(map(is_tag, pieces)):
                return pieces
        return text.split(",") if any(map(is_tag, text.split(","))) else [text]

    query, words = Query([], [], []), []
    for term in terms:
        text = os.fspath(term).strip()
        if isinstance(term, Path) or (suffix_of(text) in PHOTO_SUFFIXES and not is_tag(text)):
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
    has = [not keys.isdisjoint(map(key, entry.tags)) for entry in entries]
    return np.where(has, 0.5 * _DOUBT * np.expm1(_log_chance(odds)), _log_chance(odds) - _DOUBT)


def _cosines(entries: Sequence[Entry], vectors: Floats, embedder: Embedder) -> Floats:
    cache, digests = cache_of(embedder), [entry.digest or b"" for entry in entries]
    blocks = (
        cache.get(digests[start : start + _BLOCK]) for start in range(0, len(digests), _BLOCK)
    )
    return np.vstack([block.astype(np.float32) @ vectors.T for block in blocks])


def _log_chance(log_odds: Floats) -> Floats:
    return np.asarray(-np.logaddexp(0, -log_odds.astype(np.float64)))
