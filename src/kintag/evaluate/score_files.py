"""The scores that other people's models gave, from a table."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import polars as pl

from kintag.arrays import Floats, Integers, Mask
from kintag.collection import cells
from kintag.collection.columns import find_column
from kintag.collection.frames import read_frame
from kintag.collection.read import naming
from kintag.collection.table import Collection
from kintag.collection.tables import name_columns, photo_names
from kintag.collection.tag_cells import parse_tags
from kintag.errors import KintagError
from kintag.tags.spelling import tidy
from kintag.tags.vocabulary import Vocabulary

_TAG = ("tag", "label", "keyword", "concept")
_SCORE = ("score", "probability", "confidence")
_LISTS = ("suggestions", "scores")
_ABSENT = -1


@dataclass(frozen=True)
class ScoreFile:
    """A table with a column a tag, a row a photo and tag, or each photo's `suggestions`."""

    path: Path
    frame: pl.DataFrame
    photos: Integers
    """For each row of `frame`, its photo's row in the collection, or -1."""

    @classmethod
    def read(cls, path: Path, collection: Collection) -> "ScoreFile":
        """Read the table, and find its photos in `collection` by id or by path."""
        with naming(path):
            frame = read_frame(path)
            find = _finder(collection, path.absolute().parent)
            names = photo_names(frame)
            photos = np.array([find(name) for name in names])
            if (photos == _ABSENT).all():
                raise KintagError(
                    f"None of its photos is in the collection: it has {names[0]!r}, "
                    f"where the collection has {collection.photos['id'][0]!r}."
                )
        return cls(path, frame, photos)

    def covers(self, count: int) -> Mask:
        """Which of the collection's `count` photos the file has."""
        return np.isin(np.arange(count), self.photos)

    def unknown_photos(self) -> list[str]:
        """The file's names for photos that the collection does not have."""
        names = photo_names(self.frame).filter(self.photos == _ABSENT)
        return names.unique(maintain_order=True).to_list()

    def tags(self) -> list[str]:
        """The tags that the file scores."""
        if self._pairs is not None:
            names = self._pairs["tag"].drop_nulls().unique(maintain_order=True).to_list()
        else:
            names = [column.name for column in self._columns() if _holds_numbers(column)]
        return list(filter(None, map(tidy, names)))

    def scores(self, test: Mask, tags: Vocabulary) -> Floats:
        """Scores (test photos, tags); minus infinity where the file gives none."""
        # The appended place is the one that photos outside the collection look up.
        places = np.append(np.where(test, np.cumsum(test) - 1, _ABSENT), _ABSENT)[self.photos]
        scores = np.full((test.sum(), len(tags)), np.nan)
        with naming(self.path):
            if (places == _ABSENT).all():
                raise KintagError("It has none of the test photos.")
            for tag, rows, values in self._by_tag(tags):
                wanted = places[rows] != _ABSENT
                photos, column = places[rows][wanted], scores[:, tags.column(tag)]
                if len(np.unique(photos)) < len(photos) or not np.isnan(column[photos]).all():
                    raise KintagError(f"A photo has more than one score for the tag {tag!r}.")
                column[photos] = values[wanted]
            if np.isnan(scores).all():
                raise KintagError(f"It scores none of the tags, such as {tags.tags[0]!r}.")
        scores[np.isnan(scores)] = -np.inf
        return scores

    def _by_tag(self, tags: Vocabulary) -> Iterator[tuple[str, Integers, Floats]]:
        """Each of `tags` that the file has, with the rows that score it and their scores."""
        pairs = self._pairs
        if pairs is None:
            rows = np.arange(self.frame.height)
            for column in self._columns():
                if tidy(column.name) in tags:
                    yield tidy(column.name), rows, cells.numbers(column).to_numpy()
            return
        for (tag,), group in pairs.drop_nulls("tag").group_by("tag", maintain_order=True):
            if tidy(tag) in tags:
                yield tidy(tag), group["row"].to_numpy(), group["score"].to_numpy()

    def _columns(self) -> pl.DataFrame:
        return self.frame.drop(name_columns(self.frame)[0])

    @cached_property
    def _pairs(self) -> pl.DataFrame | None:
        return _pairs(self.frame)


def _pairs(frame: pl.DataFrame) -> pl.DataFrame | None:
    """The `row`, `tag` and `score` of each pair that is scored; None for a column a tag."""
    tag, score, lists = (find_column(frame.columns, *names) for names in (_TAG, _SCORE, _LISTS))
    if tag and score:
        pairs = {"tag": frame[tag].cast(pl.String), "score": cells.numbers(frame[score])}
        return pl.DataFrame(pairs).with_row_index("row")
    if all(both := [find_column(frame.columns, name) for name in _LISTS]):
        by_row = map(_zipped, *(parse_tags(frame[str(name)]) for name in both))
    elif lists and _holds_lists(frame[lists]):
        by_row = map(_listed, frame[lists])
    else:
        return None
    listed = [(row, *pair) for row, found in enumerate(by_row) for pair in found]
    schema = {"row": pl.Int64(), "tag": pl.String(), "score": pl.String()}
    frame = pl.DataFrame(listed, schema, orient="row")
    return frame.with_columns(cells.numbers(frame["score"]))


def _holds_numbers(column: pl.Series) -> bool:
    try:
        return cells.numbers(column).count() > 0
    except KintagError:
        return False


def _holds_lists(column: pl.Series) -> bool:
    """In a table with a column a tag, `scores` may be one of the tags."""
    return column.dtype.is_nested() or column.cast(pl.String).str.contains(r"^\s*[\[{]").any()


def _zipped(tags: list[str] | None, scores: list[str] | None) -> list[tuple[str, str]]:
    """The tags and scores in the two cells `dog; sea` and `0.9; 0.4`."""
    tags, scores = tags or [], scores or []
    if len(tags) != len(scores):
        raise KintagError(f"The suggestions {tags[:5]} need a score each, not {len(scores)}.")
    return list(zip(tags, scores, strict=True))


def _listed(cell: Any) -> list[tuple[str, str]]:
    """The tags and scores in `[{"tag": "dog", "score": 0.9}]` or in `{"dog": 0.9}`."""
    try:
        found = json.loads(cell or "[]") if isinstance(cell, str) else cell
        if isinstance(found, dict):
            return [(str(tag), str(score)) for tag, score in found.items()]
        return [] if found is None else [(str(s["tag"]), str(s["score"])) for s in found]
    except (ValueError, KeyError, TypeError, RecursionError):
        example = '[{"tag": "dog", "score": 0.9}]'
        raise KintagError(f"Expected scores such as {example}, not {str(cell)[:80]}.") from None


def _finder(collection: Collection, folder: Path) -> Callable[[str], int]:
    """The row of a photo, given its id, its path, or an end of its path that no other shares."""
    ids = {name: row for row, name in enumerate(collection.photos["id"])}
    paths = {path: row for row, path in enumerate(collection.photos["path"]) if path}
    root = Path(os.path.commonpath(list(paths))) if paths else folder
    ends: dict[tuple[str, ...], int] = {}
    for path, row in paths.items():
        parts = PurePath(path).parts
        for start in range(len(parts)):
            ends[parts[start:]] = _ABSENT if parts[start:] in ends else row

    @cache
    def find(name: str) -> int:
        if name in ids:
            return ids[name]
        path = PurePath(name.replace("\\", "/"))
        wholes = (paths.get(os.path.normpath(base / path)) for base in (folder, root))
        return next((row for row in wholes if row is not None), ends.get(path.parts, _ABSENT))

    return find
