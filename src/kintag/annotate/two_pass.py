"""2PKNN: a vote among the nearest photos of every tag (Verma and Jawahar, ECCV 2012)."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self, TypeVar

import numpy as np
from numba import njit
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from kintag.annotate.annotator import Annotator, as_labels, best_tags, check_count
from kintag.annotate.inputs import map_equal_sum, training_distances
from kintag.arrays import Floats, Integers, Mask, Sparse
from kintag.errors import KintagError
from kintag.features.distances import Distances, as_vectors
from kintag.features.neighbours import Comparison, search, smallest
from kintag.progress import Progress, silent

MOST_EXACT = 50_000
"""Among more embeddings, each tag sends the nearest of a shortlist, not of all its photos."""
_NEAREST = 400
_ENVOYS = 32

T = TypeVar("T")


def two_pass_scores(
    distances: Floats, labels: Sparse, carriers: Sparse, per_tag: int, decay: float
) -> Floats:
    """Scores (photos, tags) that sum to 1, from distances (photos, training photos).

    `carriers` is `labels` transposed. Training photos at an infinite distance take no part.
    """
    chosen = _nearest_of_each_tag(distances, carriers.indptr, carriers.indices, per_tag)
    rows, photos = chosen.nonzero()
    return _weighted_vote(len(distances), rows, photos, distances[rows, photos], labels, decay)


def _weighted_vote(
    count: int, rows: Integers, photos: Integers, distances: Floats, labels: Sparse, decay: float
) -> Floats:
    """The second pass: scores (count, tags) from each row's chosen `photos`."""
    near = distances.astype(np.float64)
    least = np.full(count, np.inf)
    np.minimum.at(least, rows, near)
    means = np.bincount(rows, near)[rows] / np.bincount(rows)[rows]
    weights = np.exp(-decay * (near - least[rows]) / np.where(means > 0, means, 1))
    scores = (
        sparse.csr_array((weights, (rows, photos)), (count, labels.shape[0])) @ labels
    ).toarray()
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
        scales = np.max(self._map(lambda scores: scores.max(axis=0), X, True, progress), axis=0)
        self.scales_ = np.where(scales > 0, scales, 1)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Scores (photos, tags), about 1 where a tag is at its likeliest."""
        check_is_fitted(self)
        blocks = self._map(np.asarray, X, False, silent)
        return np.asarray(np.vstack([np.empty((0, len(self.scales_))), *blocks]) / self.scales_)

    def predict(self, X: Any) -> Integers:
        """Labels (photos, tags): each photo's best tags."""
        return best_tags(self.decision_function(X), self.n_tags)

    def _map(self, work: Callable[[Floats], T], X: Any, own: bool, progress: Progress) -> list[T]:
        """Call `work` on the scores of each block of `X`: the training photos, if `own`."""
        known, distances = self.labels_.shape[0], self.distances_
        many = known > MOST_EXACT and not isinstance(X, Comparison)
        if many and distances and as_vectors(distances.training) is not None:
            return self._map_shortlists(work, X, distances, own, progress)

        def block(rows: slice, gaps: Floats) -> T:
            if own:
                gaps = gaps.copy()
                np.fill_diagonal(gaps[:, rows], np.inf)
            return work(
                two_pass_scores(gaps, self.labels_, self.carriers_, self.per_tag, self.decay)
            )

        return map_equal_sum(block, X, distances, known, progress)

    def _map_shortlists(
        self,
        work: Callable[[Floats], T],
        X: Any,
        distances: Distances,
        own: bool,
        progress: Progress,
    ) -> list[T]:
        """A shortlist is a photo's nearest overall, which weigh most, and a few from every tag."""
        labels, carriers = self.labels_, self.carriers_
        near = search(distances, None if own else X, _NEAREST, progress=progress).equal
        to_near = np.asarray(near.distances)[:, :, 0]
        random, count = np.random.default_rng(0), max(_ENVOYS, self.per_tag)
        by_tag = np.split(carriers.indices, carriers.indptr[1:-1])
        envoys = np.unique(np.concatenate([[0], *(random.permutation(p)[:count] for p in by_tag)]))

        def block(rows: slice, to_envoys: Floats) -> T:
            photos = np.hstack([near.indices[rows], np.broadcast_to(envoys, to_envoys[0].shape)])
            gaps = np.hstack([to_near[rows], to_envoys[0]])
            if own:
                gaps[photos == np.arange(rows.start, rows.stop)[:, None]] = np.inf
            order = smallest(gaps, gaps.shape[1])
            photos, gaps = (np.take_along_axis(x, order, axis=1) for x in (photos, gaps))
            first = _first_of_each_tag(
                photos, labels.indptr, labels.indices, labels.shape[1], self.per_tag
            )
            chosen = first & np.isfinite(gaps)
            votes = chosen.nonzero()[0], photos[chosen], gaps[chosen]
            return work(_weighted_vote(len(photos), *votes, labels, self.decay))

        return replace(distances, training=distances.training[envoys]).map(block, X, progress)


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


@njit(cache=True, nogil=True)
def _first_of_each_tag(
    photos: Integers, starts: Integers, tags: Integers, tag_count: int, per_tag: int
) -> Mask:
    """Which of each row's `photos`, repeats aside, are among the first with some tag."""
    chosen = np.zeros(photos.shape, np.bool_)
    seen_by = np.full(len(starts) - 1, -1, np.int32)
    for row in range(len(photos)):
        sent = np.zeros(tag_count, np.int32)
        for place, photo in enumerate(photos[row]):
            if seen_by[photo] != row:
                seen_by[photo] = row
                for at in range(starts[photo], starts[photo + 1]):
                    sent[tags[at]] += 1
                    chosen[row, place] |= sent[tags[at]] <= per_tag
    return chosen
