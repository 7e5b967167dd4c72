"""JEC: tags transferred from the nearest photos by the equal sum of distances (Makadia et al.)."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from kintag.annotate.annotator import Annotator, as_labels, best_tags, check_count
from kintag.annotate.inputs import compared, training_distances
from kintag.annotate.votes import checked_neighbours, vote
from kintag.arrays import Floats, Integers, Sparse
from kintag.progress import Progress, silent


def transfer(indices: Integers, labels: Sparse) -> Floats:
    """Scores (photos, tags) in the order of the greedy transfer from neighbours (photos, K).

    Above 2 lie the nearest photo's tags, by their frequency in training. Above 1 lie the tags of
    the other neighbours, by their count there times their co-occurrence with the former. Those
    that never co-occur lie below 1, by their count.
    """
    ones = labels.astype(np.float64)
    nearest = ones[indices[:, 0]]
    counts = vote(np.ones(indices[:, 1:].shape), indices[:, 1:], labels)
    products = counts * (nearest @ (ones.T @ ones)).toarray()
    shares = products / (products.sum(axis=1, keepdims=True) + 1)
    others = np.where(products > 0, 1 + shares, counts / indices.shape[1])
    return np.asarray(np.where(nearest.toarray() > 0, 2 + ones.mean(axis=0), others))


class JEC(Annotator):
    """Joint equal contribution. X is an array, a `FeatureSet` or a `Comparison`.

    Parameters
    ----------
    n_neighbours : K, the nearest photo included.
    n_tags : how many tags `predict` gives a photo, if its neighbours have so many.
    """

    def __init__(self, n_neighbours: int = 10, *, n_tags: int = 5) -> None:
        self.n_neighbours = n_neighbours
        self.n_tags = n_tags

    def fit(self, X: Any, Y: Any, progress: Progress = silent) -> Self:
        """Keep the photos and their labels `Y` (photos, tags), and scale the distances."""
        check_count("n_neighbours", self.n_neighbours)
        check_count("n_tags", self.n_tags)
        self.distances_, photos = training_distances(X)
        self.labels_ = as_labels(Y, photos)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Scores (photos, tags) that rank each photo's tags as the transfer does."""
        check_is_fitted(self)
        found = compared(X, self.distances_, self.n_neighbours).equal.first(self.n_neighbours)
        return transfer(checked_neighbours(found, self.labels_.shape[0]).indices, self.labels_)

    def predict(self, X: Any) -> Integers:
        """Labels (photos, tags): the transferred tags."""
        return best_tags(self.decision_function(X), self.n_tags)
