"""A library held in memory, to be asked many questions."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from kintag.arrays import Floats, Integers, Mask
from kintag.features.embedding import Embedder
from kintag.features.extract import cache_of
from kintag.library.knowledge import Knowledge, knowledge_of
from kintag.library.lesson import Lesson
from kintag.library.scan import Scan
from kintag.library.scores import PER_PHOTO
from kintag.library.view import View
from kintag.progress import Progress
from kintag.tags.hierarchy import ancestors
from kintag.tags.spelling import key


class Catalog:
    """Rows count the lesson's photos. Each part is made when it is first needed."""

    def __init__(
        self,
        found: Scan,
        lesson: Lesson,
        view: View,
        store: Path,
        embedder: Embedder,
        progress: Progress,
    ) -> None:
        self.lesson, self.view, self.embedder, self.progress = lesson, view, embedder, progress
        self.found, self.entries = found, lesson.entries
        self._store = store

    @cached_property
    def knowledge(self) -> Knowledge:
        """What the lesson teaches."""
        return knowledge_of(self.lesson, self._store, self.embedder, self.progress, PER_PHOTO)

    def deepen(self, depth: int) -> None:
        """See that `knowledge` holds each photo's `depth` best tags."""
        self.knowledge = knowledge_of(self.lesson, self._store, self.embedder, self.progress, depth)

    @cached_property
    def in_folder(self) -> Mask:
        """(own photos,): which lie in the folder that was opened."""
        return np.array([self.view.holds(entry.path) for entry in self.lesson.own], bool)

    @cached_property
    def holders(self) -> dict[str, set[int]]:
        """By a tag's key, the rows of the photos that have it or a tag below it."""
        holders = defaultdict(set)
        held = cache(lineage)
        for row, entry in enumerate(self.entries):
            for tag in entry.tags:
                for path in held(tag):
                    holders[path].add(row)
        return dict(holders)

    def having(self, keys: Iterable[str]) -> Mask:
        """(own photos,): which hold any of these tags."""
        has = np.zeros(len(self.entries), bool)
        for path in keys:
            has[np.fromiter(self.holders.get(path, ()), np.intp)] = True
        return has[: len(self.lesson.own)]

    def vectors(self, rows: Integers | list[int]) -> Floats:
        """The embeddings (rows, width) of some photos."""
        halves, places = self._embeddings
        return np.asarray(halves[places[rows], : self.embedder.width], np.float32)

    def products(self, vector: Floats, rows: Integers | None = None) -> Floats:
        """The embeddings of some photos, or else of all own ones, times `vector`."""
        # Numba takes longer to import than a search by tag takes.
        from kintag.features.likeness import products

        halves, places = self._embeddings
        return products(
            halves, places[: len(self.lesson.own)] if rows is None else places[rows], vector
        )

    def warm_up(self) -> None:
        """Load what the first search by words would wait for."""
        self.embedder.text_tower(self.progress)
        self.products(self.vectors([0])[0])

    @cached_property
    def _embeddings(self) -> tuple[Floats, Integers]:
        return cache_of(self.embedder).mapped(entry.digest or b"" for entry in self.entries)


def lineage(tag: str) -> list[str]:
    """The keys of a tag and of those above it."""
    return [key(tag), *ancestors(key(tag))]


def best_first(scores: Floats, among: Mask, count: int) -> Integers:
    """The rows of the `count` highest scores `among` some photos. Ties go by row."""
    rows = np.flatnonzero(among)
    scores = scores[rows]
    if count < len(rows):
        least = np.partition(scores, -count)[-count]
        kept = np.append(np.flatnonzero(scores > least), np.flatnonzero(scores == least)[:count])
        rows, scores = rows[kept], scores[kept]
    return rows[np.argsort(-scores, kind="stable")[:count]]
