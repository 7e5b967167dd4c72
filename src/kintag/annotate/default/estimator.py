"""The default annotator: a tag's name carries the start, and its examples take over."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.utils.validation import check_is_fitted

from kintag.annotate.annotator import Annotator, as_labels, check_count
from kintag.annotate.default import views
from kintag.annotate.default.calibration import calibrate, usual_completeness
from kintag.annotate.default.confidence import confidence
from kintag.annotate.default.examples import Examples
from kintag.annotate.default.held_out import HeldOut
from kintag.annotate.default.ridge import BLOCK, Ridge, fit_ridge, without_own
from kintag.arrays import Floats, Integers, Mask
from kintag.errors import KintagError
from kintag.features.blocks import in_blocks
from kintag.features.feature_set import FeatureSet
from kintag.progress import Progress, silent

_TAG_BLOCK = 32
_HABIT_TAGS = 64
_BACKDROP_LANDMARKS = 256


class DefaultAnnotator(Annotator):
    """Learns tags from any number of examples, and knows which it can be trusted on.

    X holds embeddings (photos, width), or is a `FeatureSet` that has them first.
    In Y a 0 means unknown, not "no"; a photo without any tag
    is untagged, and only shows what the library looks like. `pipeline.annotate` fills in the
    first three parameters from the tags' names.

    Parameters
    ----------
    names : (tags, width), the embeddings of the tags' names. Without them only examples teach.
    rivals : (any, width), the embeddings of everyday names, which `names` compete with.
    visible : (tags,), whether each name is that of something to be seen. All are, if not given.
    n_landmarks : the size of the kernel model. Time grows with its square, so by default it falls
        from 8,192 to 4,096 as the examples grow.

    Attributes
    ----------
    thresholds_ : (tags,), the log-odds from which a suggestion is confident. Infinite for a tag
        that has not earned it.
    precision_, recall_, separation_ : (tags,), on held-out shoots; see `Confidence`.
    completeness_ : (tags,), how often the user seems to apply each tag when it is shown.
    named_ : (tags,), whether each tag's name is believed.
    shoots_ : (tags,), how many shoots each tag's examples come from.
    """

    def __init__(
        self,
        names: Floats | None = None,
        rivals: Floats | None = None,
        visible: Mask | None = None,
        *,
        n_landmarks: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.names = names
        self.rivals = rivals
        self.visible = visible
        self.n_landmarks = n_landmarks
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        Y: Any,
        progress: Progress = silent,
        *,
        shoots: Integers | None = None,
        rejected: Any = None,
    ) -> Self:
        """Learn from labels `Y` (photos, tags).

        `shoots` (photos,) numbers the groups that are held out together. `rejected`, shaped like
        `Y`, marks the tags that photos are known not to have.
        """
        self._fit(X, Y, progress, shoots, rejected)
        return self

    def fit_scorer(
        self,
        X: Any,
        Y: Any,
        progress: Progress = silent,
        *,
        shoots: Integers | None = None,
        rejected: Any = None,
    ) -> Callable[[Integers], Floats]:
        """Fit, and give the function from some of these photos' rows to their log-odds.

        No photo's own labels go into its scores, so a tag that it lacks can still score high.
        """
        X = _embeddings(X)
        examples, sample, ridges = self._fit(X, Y, progress, shoots, rejected)
        places, kept = np.full((2, len(X)), -1)
        places[examples.rows] = np.arange(len(examples.rows))
        kept[sample.rows] = np.arange(len(sample.rows))

        def score(rows: Integers) -> Floats:
            scores = np.empty((len(rows), len(self.thresholds_)), np.float16)
            ready = kept[rows] >= 0
            held_out = [ridge.without_photo[kept[rows[ready]]] for ridge in ridges]
            scores[ready] = self._combine(X[rows[ready]], held_out)
            others = rows[~ready]
            learned, taught = self._learned(X[others]), places[others] >= 0
            own = places[others[taught]]
            for view, ridge in zip(learned, ridges, strict=True):
                view[taught] = without_own(
                    view[taught], examples.labels[own].toarray(), ridge.leverages[own]
                )
            scores[~ready] = self._combine(X[others], learned)
            return scores

        return score

    def decision_function(self, X: Any) -> Floats:
        """Log-odds (photos, tags) that a photo shows a tag."""
        check_is_fitted(self)
        X = _embeddings(X)
        if X.shape[1] != len(self.centre_):
            raise KintagError(f"Expected {len(self.centre_)} features a photo, not {X.shape[1]}.")
        blocks = in_blocks(
            lambda part: self._combine(X[part], self._learned(X[part])), len(X), BLOCK
        )
        return np.concatenate([np.empty((0, len(self.thresholds_)), np.float32), *blocks])

    def predict_proba(self, X: Any) -> Floats:
        """Probabilities (photos, tags)."""
        return np.asarray(expit(self.decision_function(X).astype(np.float64)))

    def predict(self, X: Any) -> Integers:
        """Labels (photos, tags): 1 for each confident suggestion."""
        return np.asarray(self.decision_function(X) >= self.thresholds_, np.int8)

    def _fit(
        self, X: Any, Y: Any, progress: Progress, shoots: Integers | None, rejected: Any
    ) -> tuple[Examples, Examples, Sequence[Ridge]]:
        """Gives the examples, those of them whose held-out scores are kept, and the ridges."""
        if self.n_landmarks is not None:
            check_count("n_landmarks", self.n_landmarks)
        X = _embeddings(X)
        labels = as_labels(Y, len(X))
        if rejected is not None:
            labels = labels - (as_labels(rejected, len(X)) > labels)
        if self.names is not None and (self.rivals is None or len(self.names) != labels.shape[1]):
            raise KintagError("names needs one row for each tag, and rivals beside it.")
        random = np.random.default_rng(self.random_state)
        shoots = np.arange(len(X)) if shoots is None else np.asarray(shoots)
        examples = Examples.choose(labels, shoots, random)
        kept, sample = examples.sample(random)
        sampled = X[sample.rows].astype(np.float32, copy=False)
        self.centre_ = sampled.sum(axis=0) / max(1, len(sampled))
        spread = np.linalg.norm(sampled - self.centre_) / np.sqrt(max(1, len(sampled)))
        self.scale_ = float(spread) or 1.0
        progress("Learning tags", 0, 2)
        ridges = self._fit_views(X, examples, kept, random)
        progress("Learning tags", 1, 2)
        self._fit_confidence(sampled, sample, ridges)
        progress("Learning tags", 2, 2)
        return examples, sample, ridges

    def _fit_views(
        self, X: Floats, examples: Examples, kept: Integers, random: np.random.Generator
    ) -> list[Ridge]:
        def x(places: Integers | slice) -> Floats:
            return self._standardised(X[examples.rows[places]])

        size = len(examples.rows)
        most = self.n_landmarks or int(np.clip(1.2e8 / (size + 1), 4096, 8192))
        count = min(most, np.count_nonzero(examples.tagged) + _BACKDROP_LANDMARKS)
        self.landmarks_ = x(np.argsort(random.exponential(size=size) / examples.weights)[:count])
        given = examples.labels.astype(np.float32), examples.weights, examples.shoots, kept
        sharp = fit_ridge(
            lambda rows: views.sharp_features(x(rows), self.landmarks_),
            views.sharp_penalty(self.landmarks_),
            *given,
        )
        smooth = fit_ridge(
            lambda rows: views.smooth_features(x(rows)), views.smooth_penalty(X.shape[1]), *given
        )
        self.sharp_, self.smooth_ = sharp.coefficients, smooth.coefficients
        return [sharp, smooth]

    def _fit_confidence(self, X: Floats, examples: Examples, ridges: Sequence[Ridge]) -> None:
        count = examples.labels.shape[1]
        visible = np.full(count, self.names is not None)
        if self.visible is not None:
            visible &= self.visible
        level = self._name_level(X)

        def held_out(tags: Integers) -> HeldOut:
            return HeldOut.of(
                examples, tags, ridges, self._name_odds(X, level, tags), visible[tags]
            )

        best_known = np.argsort(-examples.evidence * visible, kind="stable")[:_HABIT_TAGS]
        best_known = best_known[examples.evidence[best_known] > 0]
        habit = usual_completeness(calibrate(held_out(best_known), None))

        def judge(part: slice) -> list[Any]:
            tags = held_out(np.arange(part.start, part.stop))
            found = calibrate(tags, habit)
            line = tags.unstandardised(found.belief.mean[:, :3], found.belief.mean[:, 3])
            return [*line, found.completeness, found.named, *confidence(tags, found)]

        parts = zip(*in_blocks(judge, count, _TAG_BLOCK), strict=True)
        weights, intercepts, self.completeness_, self.named_, *rest = map(np.concatenate, parts)
        self.weights_, self.intercepts_ = weights.T.astype("f4"), intercepts.astype("f4")
        self.thresholds_, self.precision_, self.recall_, self.separation_ = rest
        self.shoots_ = examples.shoots_with

    def _standardised(self, X: Floats) -> Floats:
        return np.asarray((X.astype(np.float32) - self.centre_) / self.scale_)

    def _learned(self, X: Floats) -> list[Floats]:
        """The sharp and the smooth view, each (photos, tags)."""
        x = self._standardised(X)
        sharp = views.sharp_features(x, self.landmarks_) @ self.sharp_
        return [sharp, views.smooth_features(x) @ self.smooth_]

    def _combine(self, X: Floats, learned: Sequence[Floats]) -> Floats:
        X = X.astype(np.float32, copy=False)
        scores = self.weights_[views.NAME] * self._name_odds(X, self._name_level(X), slice(None))
        for weights, view in zip(self.weights_, learned, strict=False):
            scores += weights * view
        return np.asarray(scores + self.intercepts_)

    def _name_level(self, X: Floats) -> Floats:
        if self.rivals is None:
            return np.zeros((len(X), 1), np.float32)
        return views.name_level(X, self.rivals)

    def _name_odds(self, X: Floats, level: Floats, tags: Integers | slice) -> Floats:
        if self.names is None:
            return np.zeros((len(X), self.sharp_[:1, tags].size), np.float32)
        return views.name_odds(X, self.names[tags].astype(np.float32), level)


def _embeddings(X: Any) -> Floats:
    if isinstance(X, FeatureSet):
        X = X.features[0].values
    array = np.asarray(X)
    if array.ndim != 2 or array.dtype.kind not in "fiu" or not np.isfinite(array).all():
        raise KintagError(
            "The default annotator takes embeddings: numbers of shape (photos, width)."
        )
    return array
