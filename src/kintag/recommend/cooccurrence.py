"""Recommenders that know only how often tags are used, alone or together."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from kintag.arrays import Floats, Integers
from kintag.progress import Progress
from kintag.recommend.companions import Companions
from kintag.recommend.history import History
from kintag.recommend.recommender import Question, Recommender, Scores, first_wanted, summed

_TIE_BREAK = 1e-9


@dataclass(kw_only=True)
class Popular(Recommender):
    """The commonest tags, whatever is given. A score is the share of photos that have the tag."""

    def _learn(self, history: History, progress: Progress) -> None:
        """The counts that every recommender keeps are all that it needs."""

    def _scores(self, question: Question) -> Scores:
        columns = first_wanted(self.commonest_, question.wanted, question.top)
        return columns, self.counts_[columns] / self.photos_


@dataclass(kw_only=True)
class Sum(Recommender):
    """Sigurbjörnsson and van Zwol's `sum`: Σ P(c|u) over the given tags u that list c.

    A tag lists the `m` tags c with the largest P(c|u). Each term is multiplied by the promotions
    whose constants are set: stability of u, descriptiveness of c, and the rank of c in u's list.
    """

    m: int = 10
    stability: float | None = None
    descriptiveness: float | None = None
    rank: float | None = None
    _votes: ClassVar[bool] = False

    def _learn(self, history: History, progress: Progress) -> None:
        self.companions_ = Companions.of(history.labels, self.m, progress)

    def _scores(self, question: Question) -> Scores:
        given, candidates, both, ranks = self.companions_.lists(question.given)
        terms = both / self.counts_[given]
        if self._votes:
            terms = 1 + _TIE_BREAK * terms
        if self.stability:
            terms *= damping(self.counts_[given], self.stability)
        if self.descriptiveness:
            terms *= damping(self.counts_[candidates], self.descriptiveness)
        if self.rank:
            terms *= self.rank / (self.rank + ranks)
        return summed(candidates, terms)


@dataclass(kw_only=True)
class Vote(Sum):
    """`vote`: the number of given tags that list c. Most tags tie, and then `sum` decides."""

    _votes: ClassVar[bool] = True


@dataclass(kw_only=True)
class SumPlus(Sum):
    """`sum+`. The constants were tuned on 52 million photos; small collections need their own."""

    m: int = 25
    descriptiveness: float | None = 12
    rank: float | None = 3


@dataclass(kw_only=True)
class VotePlus(Vote):
    """`vote+`, likewise."""

    m: int = 25
    stability: float | None = 9
    descriptiveness: float | None = 11
    rank: float | None = 4


@dataclass(kw_only=True)
class Global(Recommender):
    """After Garg and Weber: the given tags' co-occurrences, each over its largest, summed, × IDF.

    Only the `m` largest co-occurrences of a tag are kept.
    """

    m: int = 50

    def _learn(self, history: History, progress: Progress) -> None:
        self.companions_ = Companions.of(history.labels, self.m, progress)

    def _scores(self, question: Question) -> Scores:
        _, candidates, both, ranks = self.companions_.lists(question.given)
        largest = both[np.arange(len(both)) - ranks]
        return summed(
            candidates, both / largest * np.log1p(self.photos_ / self.counts_[candidates])
        )


def damping(photos: Integers, k: float) -> Floats:
    """k / (k + |k − log₂ photos|): 1 for tags on 2^k photos, less for rarer and commoner ones."""
    return np.asarray(k / (k + np.abs(k - np.log2(photos))))
