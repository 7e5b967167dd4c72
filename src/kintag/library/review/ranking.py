"""One tag's scores as they stand after the latest decisions, without learning everything again."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from scipy.special import logit

from kintag.annotate.default.confidence import LEAST_CHANCE
from kintag.annotate.default.views import name_odds_of
from kintag.annotate.refine import Prior, Refinement, most_telling, refine
from kintag.arrays import Floats, Integers, Mask
from kintag.library.catalog import Catalog, best_first
from kintag.tags.spelling import key

_MOST_ANSWERS = 150
"""So many of the latest acceptances, and of the latest rejections, correct the scores."""
_OPENERS = 2
_POOL = 400
_FIRST_RANK, _DEEPEST = 10, 30_000


class Ranking:
    """`answers` says by row, oldest first, whether the user gave each photo the tag."""

    def __init__(
        self, catalog: Catalog, sample: Floats, tag: str, answers: Mapping[int, bool]
    ) -> None:
        self._catalog, self._sample, self._tag, self._answers = catalog, sample, tag, answers
        self._column = catalog.knowledge.columns.get(key(tag))
        self._examples = 0 if self._column is None else catalog.knowledge.tags[self._column].shoots

    def odds(self, rows: Integers | None = None) -> Floats:
        """The log-odds of some photos, or else of all."""
        odds = self._learned if rows is None else self._learned[rows]
        if not self._answers:
            return odds
        direction, slope, offset = self._fit.line
        return slope * odds + self._catalog.products(direction, rows) + offset

    @cached_property
    def all_odds(self) -> Floats:
        """(photos,)"""
        return self.odds()

    @cached_property
    def doubted(self) -> set[int]:
        """The rows of the suggestions that were confident until the answers spoke against them."""
        if self._column is None or all(self._answers.values()):
            return set()
        rows, _, confident = self._catalog.knowledge.by_tag.run(self._column)
        rows = rows[confident]
        return set(rows[self.odds(rows) < logit(LEAST_CHANCE)].tolist())

    def most_telling(self, among: Mask, count: int) -> Integers:
        """The rows of the photos whose answers would teach the tag most, the best first."""
        ranked = best_first(self.all_odds, among, _DEEPEST)
        ranks, weights = np.arange(len(ranked)), np.ones(len(ranked))
        if len(ranked) > _POOL:
            # The border may lie at any depth, so each tenfold of the ranks gets an equal share.
            ranks = np.unique(np.geomspace(_FIRST_RANK, len(ranked), _POOL).astype(int) - 1)
            weights = np.sqrt(np.gradient(ranks))
        # A new tag's border may be far from where its name puts it, and its best photos show that.
        first = ranked[: 0 if self._answers or self._examples else _OPENERS]
        ranked = ranked[ranks]
        embeddings, odds = self._catalog.vectors(ranked), self._learned[ranked]
        telling = ranked[most_telling(self._fit, embeddings, odds, weights, count)]
        return np.append(first, telling[~np.isin(telling, first)])[:count]

    @cached_property
    def _learned(self) -> Floats:
        """(photos,): the log-odds before the answers."""
        knowledge = self._catalog.knowledge
        if self._column is not None:
            return knowledge.odds(key(self._tag))
        (name,) = self._catalog.embedder.tags([self._tag])
        return name_odds_of(self._catalog.products(name), knowledge.name_levels)

    @cached_property
    def _fit(self) -> Refinement:
        latest = [
            [row for row, answer in self._answers.items() if answer == has][-_MOST_ANSWERS:]
            for has in (True, False)
        ]
        rows = np.array(latest[0] + latest[1], np.intp)
        prior = Prior.of(self._sample, self._examples)
        answers = np.arange(len(rows)) < len(latest[0])
        return refine(prior, self._catalog.vectors(rows), self._learned[rows], answers)
