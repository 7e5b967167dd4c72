"""2PKNN: a vote among the nearest photos of every tag (Verma and Jawahar, ECCV 2012)."""

from typing import Any, Self

import numpy as np
from numba import njit
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from kintag.annotate.annotator import Annotator, as_labels, best_tags, check_count
from kintag.annotate.inputs import map_equal_sum, training_distances
from kintag.arrays import Floats, Integers, Mask, Sparse
from kintag.errors import KintagError
from kintag.progress import Progress, silent


def two_pass_scores(
    distances: Floats, labels: Sparse, carriers: Sparse, per_tag: int, decay: float
) -> Floats:
    """Scores (photos, tags) that sum to 1, from distances (photos, training photos).

    `carriers` is `labels` transposed. Training photos at an infinite distance take no part.
    """
    chosen = _nearest_of_each_tag(distances, carriers.indptr, carriers.indices, per_tag)
    rows, photos = chosen.nonzero()
    near = distances[rows, photos].astype(np.float64)
    least = np.full(len(distances), np.inf)
    np.minimum.at(least, rows, near)
    means = np.bincount(rows, near)[rows] / np.bincount(rows)[rows]
    weights = np.exp(-decay * (near - least[rows]) / np.where(means > 0, means, 1))
    scores = (sparse.csr_array((weights, (rows, photos)), distances.shape) @ labels).toarray()
    totals = scores.sum(axis=1, keepdims=True)
    return np.asarray(scores / np.where(totals > 0, totals, 1))


class TwoPassKNN(Annotator):
    """Every tag sends as many photos to the vote, so rare tags are heard.

    X is an array, a `FeatureSet` or a `Comparison` with its matrix.

    Parameters
    ----------
    per_tag : K₁, how many photos each tag sends.
    decay : ω, how fast a photo's weight falls with its distance.
    n_tags : how many tags `predict` gives a photo.

    Attributes
    ----------
    scales_ : (tags,), each tag's highest leave-one-out score on a training photo.
    """

    def __init__(self, per_tag: int = 4, *, decay: float = 10.0, n_tags: int = 5) -> None:
        self.per_tag = per_tag
        self.decay = decay
        self.n_tags = n_tags

    def fit(self, X: Any, Y: Any, progress: Progress = silent) -> Self:
        """Keep the photos and their labels `Y` (photos, tags), and find each tag's scale."""
        check_count("per_tag", self.per_tag)
        check_count("n_tags", self.n_tags)
        if not self.decay >= 0:
            raise KintagError(f"decay must be at least 0, not {self.decay}.")
        self.distances_, photos = training_distances(X)
        self.labels_ = as_labels(Y, photos)
        self.carriers_ = self.labels_.T.tocsr()

        def highest(rows: slice, distances: Floats) -> Floats:
            others = distances.copy()
            np.fill_diagonal(others[:, rows], np.inf)
            return np.asarray(self._scores(others).max(axis=0))

        scales = np.max(map_equal_sum(highest, X, self.distances_, photos, progress), axis=0)
        self.scales_ = np.where(scales > 0, scales, 1)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Scores (photos, tags), about 1 where a tag is at its likeliest."""
        check_is_fitted(self)
        known, tags = self.labels_.shape
        blocks = map_equal_sum(lambda _, d: self._scores(d), X, self.distances_, known)
        return np.asarray(np.vstack([np.empty((0, tags)), *blocks]) / self.scales_)

    def predict(self, X: Any) -> Integers:
        """Labels (photos, tags): each photo's best tags."""
        return best_tags(self.decision_function(X), self.n_tags)

    def _scores(self, distances: Floats) -> Floats:
        return two_pass_scores(distances, self.labels_, self.carriers_, self.per_tag, self.decay)


@njit(cache=True, nogil=True)
def _nearest_of_each_tag(
    distances: Floats, starts: Integers, carriers: Integers, per_tag: int
) -> Mask:
    chosen = np.zeros(distances.shape, np.bool_)
    best, photos = np.empty(per_tag), np.empty(per_tag, np.int64)
    for row in range(len(distances)):
        for tag in range(len(starts) - 1):
            best[:] = np.inf
            for photo in carriers[starts[tag] : starts[tag + 1]]:
                distance, k = distances[row, photo], per_tag - 1
                if distance < best[k]:
                    while k and distance < best[k - 1]:
                        best[k], photos[k] = best[k - 1], photos[k - 1]
                        k -= 1
                    best[k], photos[k] = distance, photo
            for k in range(per_tag):
                if best[k] < np.inf:
                    chosen[row, photos[k]] = True
    return chosen
