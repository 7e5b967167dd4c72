"""TagProp: tags spread from weighted nearest neighbours (Verbeek et al., MIR 2010)."""

from functools import partial
from typing import Any, Literal, Self

import numpy as np
from scipy.special import expit, logit
from sklearn.utils.validation import check_is_fitted

from kintag.annotate.annotator import Annotator, as_labels, check_choice, check_count
from kintag.annotate.inputs import compared, training_distances
from kintag.annotate.tagprop_loss import Loss, fit_gamma, fit_theta, learners, relevance
from kintag.annotate.votes import checked_neighbours, distance_weights
from kintag.arrays import Floats, Integers
from kintag.errors import KintagError
from kintag.features.neighbours import Neighbours
from kintag.progress import Progress, silent


class TagProp(Annotator):
    """A weighted vote of neighbours, with the weights learned by leave-one-out likelihood.

    X is an array, a `FeatureSet`, a `Comparison`, or `Neighbours` found elsewhere.

    Parameters
    ----------
    weights : whether a neighbour's weight follows from its distances or from its rank.
    combine : learn how much each feature counts, or use their equal sum as the one distance.
    sigmoid : give each tag a sigmoid (equation 5), which lifts rare tags.
    n_neighbours : K. Rank weights share it among their lists.
    epsilon : how often a neighbour is taken to be wrong. The authors' code has 5e-4.
    balanced : weigh all positive labels as much as all negative ones, as the authors' code does.
        The outputs are then not calibrated probabilities.
    tol, max_iter : stop when a step lowers the loss by less than this share, or after so many.

    Attributes
    ----------
    theta_ : (D,), with distance weights: the coefficient of each distance.
    gamma_ : (lists, ranks), with rank weights. They sum to 1.
    alpha_, beta_ : (tags,), with sigmoids.
    loss_ : the loss on the training photos. Where photos × tags pass 33 million, the weights are
        learned from a sample of the photos, and without sigmoids the loss is the sample's.
    """

    def __init__(
        self,
        weights: Literal["distance", "rank"] = "distance",
        *,
        combine: Literal["learned", "equal"] = "learned",
        sigmoid: bool = True,
        n_neighbours: int = 200,
        epsilon: float = 1e-5,
        balanced: bool = False,
        tol: float = 1e-7,
        max_iter: int = 200,
    ) -> None:
        self.weights = weights
        self.combine = combine
        self.sigmoid = sigmoid
        self.n_neighbours = n_neighbours
        self.epsilon = epsilon
        self.balanced = balanced
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: Any, Y: Any, progress: Progress = silent) -> Self:
        """Learn from labels `Y` (photos, tags)."""
        self._fit(X, Y, progress)
        return self

    def fit_predict_proba(self, X: Any, Y: Any, progress: Progress = silent) -> Floats:
        """Fit, and give each training photo's probabilities from its neighbours' tags alone."""
        return self.predict_proba(self._fit(X, Y, progress))

    def decision_function(self, X: Any) -> Floats:
        """Log-odds (photos, tags)."""
        indices, weights = self.neighbours(X)
        x = relevance(weights, indices, self.labels_, self.epsilon)
        return np.asarray(self.alpha_ * x + self.beta_ if self.sigmoid else logit(x))

    def predict_proba(self, X: Any) -> Floats:
        """Probabilities (photos, tags)."""
        return np.asarray(expit(self.decision_function(X)))

    def neighbours(self, X: Any) -> tuple[Integers, Floats]:
        """The training photos (photos, K) that vote on each photo, and their weights."""
        check_is_fitted(self)
        found = self._find(X)
        if found.indices.shape[1] < self.n_neighbours_:
            raise KintagError(
                f"The model was fitted on {self.n_neighbours_} neighbours a photo, "
                f"but these photos have {found.indices.shape[1]}."
            )
        found = found.first(self.n_neighbours_)
        if self.weights == "distance":
            return found.indices, distance_weights(self._filled(found), self.theta_)
        if found.lists != len(self.gamma_):
            raise KintagError(f"Expected {len(self.gamma_)} neighbour lists, not {found.lists}.")
        return found.indices, np.broadcast_to(self.gamma_.T.ravel(), found.indices.shape)

    def explain(self, X: Any, tag: int, top: int = 5) -> list[list[tuple[int, float]]]:
        """For each photo, the training photos that gave column `tag` most weight, with theirs."""
        indices, weights = self.neighbours(X)
        carriers = self.labels_[:, [tag]].toarray().ravel()
        reasons = []
        for row, given in zip(indices, weights * carriers[indices], strict=True):
            photos, places = np.unique(row, return_inverse=True)
            totals = np.bincount(places, given)
            best = np.argsort(-totals, kind="stable")[:top]
            reasons.append([(int(photos[k]), float(totals[k])) for k in best if totals[k] > 0])
        return reasons

    def _fit(self, X: Any, Y: Any, progress: Progress) -> Neighbours:
        self._check_settings()
        self.distances_, photos = training_distances(X)
        self.labels_ = as_labels(Y, photos)
        found = self._find(X, True, progress).first(self.n_neighbours)
        if (found.indices == np.arange(len(found))[:, None]).any():
            raise KintagError("A training photo is its own neighbour. Leave it out of its list.")
        self.n_neighbours_ = found.indices.shape[1]
        loss_of = partial(
            Loss,
            found.indices,
            self.labels_,
            self.epsilon,
            sigmoid=self.sigmoid,
            balanced=self.balanced,
        )
        rows = learners(*self.labels_.shape)
        loss, stop = loss_of(rows=rows), (self.tol, self.max_iter, progress)
        if self.weights == "distance":
            self.farthest_ = np.fmax.reduce(_distances(found), axis=(0, 1), initial=0)
            self.theta_, self.loss_ = fit_theta(loss, self._filled(found)[rows], *stop)
        else:
            ranks = self.n_neighbours_ // found.lists
            self.gamma_, self.loss_ = fit_gamma(loss, ranks, found.lists, *stop)
        if self.sigmoid and not isinstance(rows, slice):
            # A rare tag's sigmoid needs all of its examples.
            loss = loss_of()
            self.loss_ = loss.at(self.neighbours(found)[1])
        if loss.sigmoids is not None:
            self.alpha_, self.beta_ = loss.sigmoids
        return found

    def _check_settings(self) -> None:
        check_choice("weights", self.weights, "distance", "rank")
        check_choice("combine", self.combine, "learned", "equal")
        check_count("n_neighbours", self.n_neighbours)
        check_count("max_iter", self.max_iter)
        if not 0 < self.epsilon < 0.5:
            raise KintagError(f"epsilon must lie between 0 and 0.5, not at {self.epsilon}.")

    def _find(self, X: Any, training: bool = False, progress: Progress = silent) -> Neighbours:
        if not isinstance(X, Neighbours):
            k = self.n_neighbours
            X = compared(X, self.distances_, k, training=training, progress=progress)
            learned = X.merged if self.weights == "distance" else X.ranked
            X = X.equal if self.combine == "equal" else learned
        return checked_neighbours(X, self.labels_.shape[0])

    def _filled(self, found: Neighbours) -> Floats:
        """The distances to weigh, with the largest seen in training for each that is missing."""
        distances = np.ascontiguousarray(_distances(found))
        if distances.shape[2] != len(self.farthest_):
            raise KintagError(
                f"Expected {len(self.farthest_)} distances a neighbour, not {distances.shape[2]}."
            )
        if not np.isfinite(distances.sum()):
            if np.isinf(distances).any():
                raise KintagError("A distance is infinite. Mark missing distances with NaN.")
            distances = np.where(np.isnan(distances), self.farthest_, distances)
        return distances.mean(axis=2, keepdims=True) if self.combine == "equal" else distances


def _distances(found: Neighbours) -> Floats:
    if found.distances is None:
        raise KintagError("These neighbours have no distances. Give some, or use weights='rank'.")
    return found.distances
