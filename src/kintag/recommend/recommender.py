"""What all recommenders share: reading a question, and turning scores into a list of tags."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice
from typing import ClassVar, NamedTuple, Self

import numpy as np

from kintag.arrays import Floats, Integers, Mask
from kintag.collection.coordinates import hour_of, point_of
from kintag.errors import KintagError
from kintag.progress import Progress, silent
from kintag.recommend.history import History
from kintag.recommend.lookup import Lookup
from kintag.tags.hierarchy import ancestors, levels
from kintag.tags.spelling import tidy

Scores = tuple[Integers, Floats]
"""Some distinct tags' columns, and their scores, none of them negative."""
Ranking = Iterator[tuple[int, float]]
"""Columns and their scores, best first."""

_CHUNK = 64


class Recommendation(NamedTuple):
    """A tag to add. The default recommender's score estimates the chance that the owner would."""

    tag: str
    score: float


@dataclass(frozen=True)
class Question:
    """What is known of the photo to recommend tags for."""

    given: Integers
    """The columns of the given tags that the history has."""
    wanted: Mask
    """The tags that may be recommended."""
    top: int
    embedding: Floats | None
    user: str | None
    hour: float
    point: Floats


@dataclass(kw_only=True)
class Recommender(ABC):
    """Learns from a history of tagged photos, and then answers for one photo at a time.

    Fields are settings, and what is learned ends in `_`. Threads may share a fitted model.
    """

    uses_pixels: ClassVar[bool] = False
    """Whether it is worth embedding the photos for this model."""

    def fit(self, history: History, progress: Progress = silent) -> Self:
        """Learn from `history`, which may be empty."""
        self.vocabulary_ = history.vocabulary
        self.lookup_ = Lookup.of(history.vocabulary)
        self.counts_ = history.counts
        self.commonest_ = history.commonest
        self.photos_ = len(history)
        if len(history):
            self._learn(history, progress)
        return self

    def recommend(
        self,
        given: Iterable[str] = (),
        *,
        embedding: Floats | None = None,
        user: str | None = None,
        taken: datetime | None = None,
        lat: float | None = None,
        lon: float | None = None,
        prefix: str = "",
        barred: Iterable[str] = (),
        top: int = 5,
    ) -> list[Recommendation]:
        """The `top` tags to add to a photo that has the `given` ones, best first.

        Neither a given tag nor one above it is recommended, nor a `barred` one. With a `prefix`,
        only tags with a level that starts so are. Where a model has too little to say, the
        commonest tags follow with a score of 0. Each model uses what it can of the other arguments.
        """
        if not hasattr(self, "vocabulary_"):
            raise KintagError("Fit the recommender to a history before asking it.")
        if top < 1:
            raise KintagError(f"top must be at least 1, not {top}.")
        if not self.photos_:
            return []
        tags = list(filter(None, map(tidy, [given] if isinstance(given, str) else given)))
        columns = np.unique(np.fromiter(chain(*map(self._columns, tags)), np.intp))
        wanted = self._wanted(prefix)
        wanted[columns] = False
        wanted[self._find(barred)] = False
        for tag in chain(tags, (self.vocabulary_.tags[column] for column in columns)):
            wanted[self._above(tag)] = False
        point = point_of(np.nan if lat is None else lat, np.nan if lon is None else lon)
        question = Question(columns, wanted, top, embedding, user, hour_of(taken), point)
        chosen = self._choose(self._ranking(question), columns, typed=bool(tidy(prefix)))
        return [Recommendation(self.vocabulary_.tags[c], s) for c, s in islice(chosen, top)]

    def knows(self, tag: str) -> bool:
        """Whether giving `tag` tells the model anything."""
        return bool(self.photos_ and self._columns(tidy(tag)))

    @abstractmethod
    def _learn(self, history: History, progress: Progress) -> None:
        """Fit to a history of at least one photo."""

    @abstractmethod
    def _scores(self, question: Question) -> Scores:
        """The tags that the model has a score for, wanted or not."""

    def _choose(self, ranking: Ranking, given: Integers, *, typed: bool) -> Ranking:
        """The part of `ranking` to show after the `given` tags, and any `typed` letters."""
        return ranking

    def _columns(self, tag: str) -> list[int]:
        """The tags that a given one stands for: itself, or else `Animals|Dog` for `dog`."""
        if tag in self.vocabulary_:
            return [self.vocabulary_.column(tag)]
        return list(self.lookup_.named(tag))

    def _above(self, tag: str) -> list[int]:
        """Some applications also store each level of a tag as a tag of its own."""
        return self._find([*ancestors(tag), *levels(tag)[:-1]])

    def _find(self, tags: Iterable[str]) -> list[int]:
        return [self.vocabulary_.column(tag) for tag in tags if tag in self.vocabulary_]

    def _wanted(self, prefix: str) -> Mask:
        # A space at the end counts, as `new ` is on its way to `New York` and not to `newt`.
        start = tidy(prefix + ".")[:-1]
        wanted = np.full(len(self.vocabulary_), not start)
        if start:
            wanted[self.lookup_.starting(start)] = True
        return wanted

    def _ranking(self, question: Question) -> Ranking:
        """All wanted tags, best first. Ties go to the commoner tag."""
        columns, scores = self._scores(question)
        kept = question.wanted[columns] & (scores > 0)
        columns, scores = columns[kept], scores[kept]
        order = np.lexsort((columns, -self.counts_[columns], -scores))
        for place in order:
            yield int(columns[place]), float(scores[place])
        rest = question.wanted.copy()
        rest[columns] = False
        for column in self.commonest_[rest[self.commonest_]]:
            yield int(column), 0.0


def summed(columns: Integers, scores: Floats) -> Scores:
    """The total of each tag that is listed once or more."""
    distinct, places = np.unique(columns, return_inverse=True)
    return distinct, np.bincount(places, scores, len(distinct)).astype(float)


def first_wanted(order: Integers, wanted: Mask, count: int) -> Integers:
    """The first `count` of the tags in `order` that are `wanted`, without reading them all."""
    depth = max(_CHUNK, 4 * count)
    while len(found := order[:depth][wanted[order[:depth]]]) < count and depth < len(order):
        depth *= 8
    return found[:count]
