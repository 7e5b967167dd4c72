"""The default recommender."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import expit

from kintag.arrays import Floats, Integers
from kintag.errors import KintagError
from kintag.progress import Progress
from kintag.recommend.default.evidence import CANDIDATES, Evidence
from kintag.recommend.default.pixels import Sight, fit_pixels, seen
from kintag.recommend.default.practice import practise
from kintag.recommend.default.ranker import Ranker, fit_ranker
from kintag.recommend.default.voters import Photo, Voters
from kintag.recommend.history import History
from kintag.recommend.recommender import Question, Ranking, Recommender, Scores
from kintag.recommend.variants import Words, variant_groups
from kintag.tags.synonyms import by_branch

_FEWEST_HITS = 100
"""With fewer right candidates to learn from, the rule of thumb is the safer guide."""


@dataclass(kw_only=True)
class DefaultRecommender(Recommender):
    """Combines the given tags, the pixels, the user's photos, time and place, as far as known.

    How far to trust each is learned from `questions` that it asks itself about the history.
    With `synonyms`, it also recommends other words for what is given or already recommended.
    """

    synonyms: bool = False
    questions: int = 3000
    uses_pixels: ClassVar[bool] = True

    def _learn(self, history: History, progress: Progress) -> None:
        pixels = rehearsal = None
        looks: Floats = np.full((len(history), 1), np.nan, np.float32)
        if history.embeddings is not None and (fitted := fit_pixels(history, history.embeddings)):
            pixels, rehearsal = fitted
            looks = pixels.looks(history.embeddings)
        self.evidence_ = Evidence.of(Voters.of(history, looks), self.commonest_, pixels)
        names = pixels.names.vectors if pixels and pixels.names else None
        self.variants_ = variant_groups(history, names)
        self.words_ = Words.of(history)
        examples = list(practise(history, self.evidence_, rehearsal, self.questions, progress))
        self.ranker_: Ranker | None = None
        if sum(right.sum() for _, right in examples) >= _FEWEST_HITS:
            self.ranker_ = fit_ranker(
                np.concatenate([candidates.features for candidates, _ in examples]),
                np.concatenate([candidates.guess for candidates, _ in examples]),
                np.concatenate([right for _, right in examples]),
            )

    def _scores(self, question: Question) -> Scores:
        look, sight = self._see(question.embedding)
        user = self.evidence_.voters.users.number(question.user)
        photo = Photo(question.given, look, user, question.hour, question.point)
        count = max(CANDIDATES, 3 * question.top)
        columns, odds, features = self.evidence_.candidates(photo, sight, question.wanted, count)
        return columns, expit(self.ranker_.odds(features, odds) if self.ranker_ else odds)

    def _columns(self, tag: str) -> list[int]:
        if columns := super()._columns(tag):
            return columns
        alike = self.words_.stand_in(tag)
        return [c for c in alike if by_branch([tag, self.vocabulary_.tags[c]]) == [0, 0]]

    def _choose(self, ranking: Ranking, given: Integers, *, typed: bool) -> Ranking:
        """Leave out what adds nothing. Someone who is typing it wants it, so then it comes last."""
        said, implied, held = set(self.variants_[given].tolist()), set[int](), []
        for column, score in ranking:
            if self.synonyms or not (self.variants_[column] in said or column in implied):
                said.add(self.variants_[column])
                implied.update(self._above(self.vocabulary_.tags[column]))
                yield column, score
            elif typed:
                held.append((column, score))
        yield from held

    def _see(self, embedding: Floats | None) -> tuple[Floats | None, Sight | None]:
        pixels = self.evidence_.pixels
        if embedding is None or pixels is None:
            return None, None
        vector = np.asarray(embedding, np.float32)
        if vector.shape != pixels.mean.shape:
            raise KintagError(
                f"The embedding must have the shape {pixels.mean.shape}, not {vector.shape}."
            )
        if not seen(vector):
            return None, None
        return pixels.looks(vector[None])[0], pixels.see(vector)
