"""What all annotators share: checking labels and settings, deciding and scoring."""

from abc import ABC, abstractmethod
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.metrics import average_precision_score

from kintag.arrays import Floats, Integers, Sparse
from kintag.errors import KintagError


class Annotator(BaseEstimator, ABC):  # type: ignore[misc]
    """A scikit-learn estimator from photos to tags, fitted on labels (photos, tags) of 0 and 1."""

    @abstractmethod
    def decision_function(self, X: Any) -> Floats:
        """Scores (photos, tags); higher is likelier. No photo's scores depend on another's."""

    def predict(self, X: Any) -> Integers:
        """Labels (photos, tags): 1 where the score, the log-odds, is positive."""
        return (self.decision_function(X) > 0).astype(np.int8)

    def score(self, X: Any, Y: Any) -> float:
        """Mean average precision over the tags that occur in `Y`."""
        scores = self.decision_function(X)
        truth = as_labels(Y, len(scores)).toarray()
        if truth.shape != scores.shape or not truth.any():
            raise KintagError(f"Scoring needs labels of shape {scores.shape}, not all of them 0.")
        tags = np.flatnonzero(truth.any(axis=0))
        return float(np.mean([average_precision_score(truth[:, w], scores[:, w]) for w in tags]))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags


def as_labels(Y: Any, photos: int) -> Sparse:
    """Check labels (photos, tags), dense or sparse, and give them with only their ones stored."""
    given = Y if sparse.issparse(Y) else np.asarray(Y)
    if given.ndim != 2 or given.shape[0] != photos or not given.shape[1]:
        raise KintagError(f"Labels must have the shape ({photos} photos, tags), not {given.shape}.")
    if given.dtype.kind in "biuf":
        labels = sparse.csr_array(given.astype(np.float32))
        labels.sum_duplicates()
        labels.eliminate_zeros()
        if (labels.data == 1).all():
            return labels.astype(np.int8)
    raise KintagError("Labels must be 0 or 1. Vocabulary.encode makes them from lists of tags.")


def best_tags(scores: Floats, count: int) -> Integers:
    """Labels (photos, tags): 1 for each photo's `count` highest scores, if they are positive."""
    labels = np.zeros(scores.shape, np.int8)
    np.put_along_axis(labels, np.argsort(-scores, axis=1, kind="stable")[:, :count], 1, axis=1)
    labels[scores <= 0] = 0
    return labels


def check_choice(name: str, value: object, *choices: object) -> None:
    """Refuse a setting that is none of `choices`."""
    if value not in choices:
        raise KintagError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")


def check_count(name: str, value: object, least: int = 1) -> None:
    """Refuse a setting that is not a whole number of at least `least`."""
    if not isinstance(value, Integral) or value < least:
        raise KintagError(f"{name} must be a whole number of at least {least}, not {value!r}.")
