"""Recommenders after Garg and Weber, which go by the user's own earlier photos."""

from dataclasses import dataclass

import numpy as np

from kintag.arrays import Integers, Sparse
from kintag.progress import Progress
from kintag.recommend.cooccurrence import Global
from kintag.recommend.history import History, Users
from kintag.recommend.recommender import Question, Recommender, Scores, summed


@dataclass(kw_only=True)
class Personal(Recommender):
    """Naive Bayes on the user's last `memory` photos up to the time when this one was taken."""

    smoothing: float = 0.2
    memory: int = 2000

    def _learn(self, history: History, progress: Progress) -> None:
        self.labels_, self.users_ = history.labels, Users.of(history)

    def _scores(self, question: Question) -> Scores:
        return naive_bayes(self.labels_[self._earlier(question)], question.given, self.smoothing)

    def _earlier(self, question: Question) -> Integers:
        return self.users_.around(self.users_.number(question.user), question.hour, self.memory)


@dataclass(kw_only=True)
class Hybrid(Personal, Global):
    """A blend of the two, in which a user's n photos weigh n / (n + `trust`).

    They count only as far as the user has used the given tags before.
    """

    trust: float = 0.5

    def _learn(self, history: History, progress: Progress) -> None:
        Personal._learn(self, history, progress)
        Global._learn(self, history, progress)

    def _scores(self, question: Question) -> Scores:
        photos = len(self._earlier(question))
        own, everyone = Personal._scores(self, question), Global._scores(self, question)
        share = photos / (photos + self.trust)
        if len(question.given):
            share *= (np.isin(question.given, own[0]).sum() + 0.5) / (len(question.given) + 0.5)
        blend = [
            weight * scores / (scores[question.wanted[columns]].max(initial=0) or 1)
            for (columns, scores), weight in ((own, share), (everyone, 1 - share))
        ]
        return summed(np.concatenate([own[0], everyone[0]]), np.concatenate(blend))


def naive_bayes(labels: Sparse, given: Integers, smoothing: float) -> Scores:
    """P(c) Π P(u|c) over the `given` tags u that `labels` (photos, tags) has, scaled to at most 1.

    P(u|c) is the share of c's photos that have u, drawn towards the share of all photos that do.
    """
    photos = labels.shape[0]
    columns, places, counts = np.unique(labels.indices, return_inverse=True, return_counts=True)
    rows = np.repeat(np.arange(photos), np.diff(labels.indptr))
    logs = np.log(counts)
    for tag in np.intersect1d(given, columns):
        has = np.bincount(rows[labels.indices == tag], minlength=photos)
        both = np.bincount(places, has[rows], len(columns))
        logs += np.log((1 - smoothing) * both / counts + smoothing * has.mean())
    return columns, np.exp(logs - logs.max(initial=-np.inf))
