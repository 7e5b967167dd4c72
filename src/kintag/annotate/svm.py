"""An SVM for each tag, on visual features, tags and predicted tags (Verbeek et al., 4.2, 4.3)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from kintag.annotate.annotator import Annotator, as_labels, check_count
from kintag.annotate.inputs import compared, map_equal_sum, training_distances
from kintag.annotate.svm_dual import kernel_sweep, linear_sweep
from kintag.annotate.svm_selection import Search, Selected, select
from kintag.annotate.tagprop import TagProp
from kintag.arrays import Floats, Sparse
from kintag.errors import KintagError
from kintag.features.blocks import in_blocks
from kintag.progress import Progress, silent

MAX_PHOTOS = 60_000
"""The visual kernel of so many photos takes 14 GB."""
_ROWS = 512


@dataclass(frozen=True)
class Tagged:
    """Photos with their owners' tags (photos, tags) as further features.

    `predictions` (photos, tags) saves fitting TagProp again. For the training photos they must be
    leave-one-out, as from `TagProp.fit_predict_proba`.
    """

    photos: Any
    tags: Any
    predictions: Floats | None = None

    @property
    def shape(self) -> tuple[int]:
        """(photos,)"""
        return (len(self),)

    def __len__(self) -> int:
        return int(np.shape(self.tags)[0])

    def __getitem__(self, photos: Any) -> "Tagged":
        rows = photos[0] if isinstance(photos, tuple) else photos
        predictions = None if self.predictions is None else self.predictions[rows]
        return Tagged(self.photos[rows], self.tags[rows], predictions)


class TagSVM(Annotator):
    """One SVM a tag, with C cross-validated by AP and a sigmoid on its scores.

    X is an array, a `FeatureSet` or a `Comparison` with its matrix; for t and p, inside `Tagged`.

    Parameters
    ----------
    features : which kernels to average, such as "v" or "v+p+t". v is exp(−d / λ), with d the equal
        sum and λ its mean. t and p are linear, on the tags and on TagProp's predictions of them,
        scaled to a total variance of 1, except for p beside v. A tag that equals a label is hidden
        from that label's SVM.
    C : the values to choose among.
    folds : of the cross-validation.
    calibration : the share of photos held out for the sigmoid.
    tagprop : the model behind p; by default `TagProp()`.
    tol, max_iter : stop when no margin is wrong by more (times C, if below 1), or after so many
        passes. The folds only choose C, and are allowed five times as much.
    seed : deals the photos to the folds.

    Attributes
    ----------
    C_ : (tags,), the chosen values.
    cv_precisions_ : (tags, len(C)), the AP of the folds' pooled scores.
    dual_coef_, intercept_ : (tags, photos) and (tags,).
    alpha_, beta_ : (tags,), the sigmoids.
    """

    def __init__(
        self,
        features: str = "v",
        *,
        C: Sequence[float] = (0.1, 0.3, 1.0, 3.0, 10.0),
        folds: int = 10,
        calibration: float = 0.1,
        tagprop: TagProp | None = None,
        tol: float = 0.03,
        max_iter: int = 50,
        seed: int = 0,
    ) -> None:
        self.features = features
        self.C = C
        self.folds = folds
        self.calibration = calibration
        self.tagprop = tagprop
        self.tol = tol
        self.max_iter = max_iter
        self.seed = seed

    def fit(self, X: Any, Y: Any, progress: Progress = silent) -> Self:
        """Learn from labels `Y` (photos, tags)."""
        search, kinds = self._search(), self._kinds()
        given = self._given(X)
        self.distances_, photos = (
            (None, len(given)) if self._linear_alone(given) else training_distances(given.photos)
        )
        if "v" in kinds and photos > MAX_PHOTOS:
            raise KintagError(f"The SVM takes up to {MAX_PHOTOS} photos. Use TagProp for more.")
        labels = as_labels(Y, photos)
        self.tagprop_: TagProp | None = None
        if "p" in kinds and given.predictions is None:
            given = self._fit_tagprop(given, progress)
        points = self._fit_points(given, photos)
        own = _own_columns(labels, as_labels(given.tags, photos)) if "t" in kinds else {}
        if "v" in kinds:
            kernel, means = self._fit_kernel(given.photos, points, progress)
        truth = labels.T.astype(bool).toarray(order="C")

        def fit_tag(tags: slice) -> Selected:
            hidden = own.get(tags.start, [])
            if "v" not in kinds:
                return select(linear_sweep(points, hidden), truth[tags.start], search)
            # The hidden columns are all the same, so n of them act as one that is √n times as long.
            without = points[:, hidden].sum(axis=1) / max(len(hidden), 1) ** 0.5
            return select(kernel_sweep(kernel, without), truth[tags.start], search)

        svms = in_blocks(fit_tag, len(truth), 1, "Fitting SVMs", progress)
        coefficients, self.intercept_, self.C_, self.cv_precisions_, sigmoids = (
            np.array(part) for part in zip(*svms, strict=True)
        )
        self.alpha_, self.beta_ = sigmoids.T
        # Coefficients that sum to exactly 0 spare centring the kernel of new photos.
        self.dual_coef_ = coefficients - coefficients.mean(axis=1, keepdims=True, dtype=np.float64)
        if "v" in kinds:
            self.intercept_ = self.intercept_ - self.dual_coef_ @ means
        self.planes_ = self.dual_coef_ @ points
        for tag, hidden in own.items():
            self.planes_[tag, hidden] = 0
        return self

    def margins(self, X: Any) -> Floats:
        """The SVMs' scores (photos, tags) before their sigmoids."""
        check_is_fitted(self)
        given, visual = self._given(X), "v" in self._kinds()
        if "p" in self._kinds() and given.predictions is None:
            if self.tagprop_ is None:
                raise KintagError("The model was fitted on given predictions, so it needs them.")
            k = self.tagprop_.n_neighbours
            found = compared(given.photos, self.distances_, k, keep_matrix=visual)
            given = Tagged(found, given.tags, self.tagprop_.predict_proba(found))
        margins = self.intercept_
        if visual:
            known = self.dual_coef_.shape[1]
            blocks = map_equal_sum(
                lambda _, d: self._similarity(d) @ self.dual_coef_.T,
                given.photos,
                self.distances_,
                known,
            )
            margins = margins + np.vstack([np.empty((0, len(margins))), *blocks])
        if self._kinds() != {"v"}:
            raw = np.hstack(self._linear_parts(given, len(margins) if visual else len(given)))
            if raw.shape[1] != len(self.centre_):
                raise KintagError("The tags must have the same columns as in training.")
            margins = margins + ((raw - self.centre_) * self.scales_) @ self.planes_.T
        return np.asarray(margins)

    def decision_function(self, X: Any) -> Floats:
        """Log-odds (photos, tags)."""
        return np.asarray(self.margins(X) * self.alpha_ + self.beta_)

    def predict_proba(self, X: Any) -> Floats:
        """Probabilities (photos, tags)."""
        return np.asarray(expit(self.decision_function(X)))

    def _search(self) -> Search:
        check_count("folds", self.folds, 2)
        check_count("max_iter", self.max_iter)
        C = np.atleast_1d(np.asarray(self.C, float))
        if not (C.size and (C > 0).all() and np.isfinite(C).all()):
            raise KintagError(f"C must be one or more positive numbers, not {self.C!r}.")
        if not 0 <= self.calibration < 1:
            raise KintagError(f"calibration must be a share below 1, not {self.calibration}.")
        return Search(C, self.folds, self.calibration, self.tol, self.max_iter, self.seed)

    def _kinds(self) -> set[str]:
        kinds = set(self.features) - set("+ ")
        if not kinds or not kinds <= set("vtp"):
            raise KintagError(f"features must join some of v, t and p, not {self.features!r}.")
        return kinds

    def _given(self, X: Any) -> Tagged:
        if not isinstance(X, Tagged) and self._kinds() != {"v"}:
            raise KintagError(f"features={self.features!r} needs X as Tagged(photos, tags).")
        return X if isinstance(X, Tagged) else Tagged(X, None)

    def _linear_alone(self, given: Tagged) -> bool:
        kinds = self._kinds()
        return "v" not in kinds and ("p" not in kinds or given.predictions is not None)

    def _fit_tagprop(self, given: Tagged, progress: Progress) -> Tagged:
        self.tagprop_ = model = clone(self.tagprop or TagProp())
        found = compared(
            given.photos,
            self.distances_,
            model.n_neighbours,
            training=True,
            keep_matrix="v" in self._kinds(),
            progress=progress,
        )
        return Tagged(found, given.tags, model.fit_predict_proba(found, given.tags, progress))

    def _linear_parts(self, given: Tagged, photos: int) -> list[Floats]:
        """The tags and then their predictions, as far as they are used: each (photos, tags)."""
        parts = [as_labels(given.tags, photos).toarray()] if "t" in self._kinds() else []
        if "p" in self._kinds():
            predictions = np.asarray(given.predictions)
            if predictions.shape[:-1] != (photos,) or not np.isfinite(predictions).all():
                raise KintagError(f"Predictions must be finite, of shape ({photos} photos, tags).")
            parts.append(predictions)
        return [part.astype(np.float32) for part in parts]

    def _fit_points(self, given: Tagged, photos: int) -> Floats:
        """The points (photos, dimensions) whose products are the linear kernels' share."""
        kinds, parts = self._kinds(), self._linear_parts(given, photos)
        divisors = [part.var(axis=0).sum() or 1 for part in parts]
        if {"v", "p"} <= kinds:
            # p is a coarse summary of v, and enlarged it would drown what it was made from.
            divisors[-1] = 1
        scales = (len(kinds) * np.array(divisors, np.float32)) ** -0.5
        self.scales_ = np.repeat(scales, [part.shape[1] for part in parts])
        raw = np.hstack([np.empty((photos, 0), np.float32), *parts])
        self.centre_ = raw.mean(axis=0, dtype=np.float64)
        return np.asarray((raw - self.centre_) * self.scales_, np.float32)

    def _fit_kernel(self, X: Any, points: Floats, progress: Progress) -> tuple[Floats, Floats]:
        """The centred mean of all the kernels, and the row means of the visual one's share."""
        photos = len(points)
        kernel = np.empty((photos, photos), np.float32)
        map_equal_sum(kernel.__setitem__, X, self.distances_, photos, progress)
        self.width_ = float(kernel.sum(dtype=np.float64) / max(photos**2 - photos, 1)) or 1.0

        def similarity(rows: slice) -> Floats:
            kernel[rows] = self._similarity(kernel[rows])
            return np.asarray(kernel[rows].mean(axis=1, dtype=np.float64))

        means = np.concatenate(in_blocks(similarity, photos, _ROWS))
        shifts = (means - means.mean() / 2).astype(np.float32)

        def centre(rows: slice) -> None:
            kernel[rows] += points[rows] @ points.T - shifts - shifts[rows, None]

        in_blocks(centre, photos, _ROWS)
        return kernel, means

    def _similarity(self, distances: Floats) -> Floats:
        return np.asarray(np.exp(distances / -self.width_) / len(self._kinds()))


def _own_columns(labels: Sparse, tags: Sparse) -> dict[int, list[int]]:
    """For each label, the columns of the tags that are on the very same photos."""

    def carriers(matrix: Sparse) -> list[tuple[int, ...]]:
        return [tuple(photos) for photos in matrix.T.tolil().rows]

    columns = defaultdict(list)
    for column, photos in enumerate(carriers(tags)):
        columns[photos].append(column)
    return {w: columns[photos] for w, photos in enumerate(carriers(labels))}
