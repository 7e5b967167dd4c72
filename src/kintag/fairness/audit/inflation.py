"""How much a score owes to training photos that are not independent of the test photo.

A model is scored twice on the same test photos: as it is, and with each test photo barred from the
training photos of its own group, which are its photographer's or its near-duplicates. All else
stays the same, so the difference is what those photos give away.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kintag.arrays import Floats, Integers, Sparse
from kintag.evaluate.resampling import Estimate, resample
from kintag.evaluate.top_tags import top_shares
from kintag.fairness.audit.findings import Row
from kintag.fairness.audit.subject import GUESSES, Trial

_GIVEN = 2
_LEAST_TAGS = 4
_FEWEST_TESTED = 20
_PHOTOS_A_BLOCK = 100


@dataclass(frozen=True)
class Inflation:
    """One model's score with and without the training photos of the test photo's group."""

    model: str
    measure: str
    tested: int
    shared: Estimate
    apart: Estimate

    def row(self) -> Row:
        """The scores, and their difference with its 95% interval."""
        gain = self.shared - self.apart
        low, high = gain.interval(-1)
        return {
            "model": self.model,
            "measure": self.measure,
            "tested": self.tested,
            "as split": self.shared.value,
            "kept apart": self.apart.value,
            "inflation": gain.value,
            "95% from": low,
            "to": high,
        }


def cooccurrence_inflation(
    trial: Trial, groups: Integers, most_tested: int = 1000
) -> Inflation | None:
    """From labels alone: given two of a photo's tags, how many of five guesses are its others?

    The model is `sum` (Sigurbjörnsson and van Zwol, 2008) without its cut-off: a tag c scores the
    sum of P(c | u) over the given tags u. `groups` numbers all the collection's photos. None if too
    few test photos have enough tags.
    """
    random = np.random.default_rng(0)
    sizes = np.diff(trial.labels.indptr)
    test = random.permutation(trial.test[sizes[trial.test] >= _LEAST_TAGS])[:most_tested]
    if len(test) < _FEWEST_TESTED or not len(trial.train):
        return None
    labels = trial.labels[np.concatenate([trial.train, test])]
    labels = labels[:, np.flatnonzero(np.bincount(labels.indices))].astype(np.float32)
    taught, truth = labels[: len(trial.train)], labels[len(trial.train) :]
    given = np.array(
        [random.permutation(tags)[:_GIVEN] for tags in np.split(truth.indices, truth.indptr[1:-1])]
    )
    carriers, teachers = sparse.csr_array(taught.T), groups[trial.train]
    shared, apart = np.zeros((2, len(test)))
    for start in range(0, len(test), _PHOTOS_A_BLOCK):
        block = slice(start, start + _PHOTOS_A_BLOCK)
        voters = carriers[given[block].ravel()]
        shared[block] = _precision(voters, taught, given[block], truth[block])
        asking = np.repeat(np.repeat(groups[test[block]], _GIVEN), np.diff(voters.indptr))
        voters.data[teachers[voters.indices] == asking] = 0
        apart[block] = _precision(voters, taught, given[block], truth[block])
    counts = resample(groups[test])
    means = (Estimate(values @ counts / counts.sum(axis=0)) for values in (shared, apart))
    return Inflation("tag co-occurrence", f"P@{GUESSES}", len(test), *means)


def _precision(voters: Sparse, taught: Sparse, given: Integers, truth: Sparse) -> Floats:
    """Each photo's precision. `voters` (photos × given tags, training photos) have those tags."""
    photos = len(given)
    pooling = sparse.csr_array(
        (
            1 / np.maximum(voters.sum(axis=1), 1),
            (np.arange(given.size) // _GIVEN, range(given.size)),
        )
    )
    scores = sparse.csr_array(pooling @ voters @ taught)
    sizes = np.diff(scores.indptr)
    rows = np.repeat(np.arange(photos), sizes)
    new = (scores.indices[:, None] != given[rows]).all(axis=1) & (scores.data > 0)
    # Few of all tags have any score, so each photo's are ranked side by side, without the gaps.
    packed = np.full((photos, max(sizes.max(), 1)), -np.inf, np.float32)
    packed[rows[new], (np.arange(len(rows)) - scores.indptr[rows])[new]] = scores.data[new]
    top = top_shares(packed, GUESSES).tocoo()
    tags = scores.indices[scores.indptr[top.row] + top.col]
    return np.bincount(top.row, top.data * truth.toarray()[top.row, tags], photos) / GUESSES
