"""TagProp's leave-one-out loss, its gradients and its minimum. Equations are the paper's."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from kintag.annotate.sigmoids import fit_sigmoids
from kintag.annotate.votes import distance_weights, theta_gradient, vote, weight_slopes
from kintag.arrays import Floats, Integers, Sparse
from kintag.features.blocks import serial_blas
from kintag.progress import Progress

MOST_CELLS = 1 << 25
"""The most photos × tags that the loss holds at once."""
_SAMPLE = 1000
_FEWEST_LEARNERS = 5000


def relevance(weights: Floats, indices: Integers, labels: Sparse, epsilon: float) -> Floats:
    """Equations 1, 2 and 6: x (photos, tags) from weights and neighbours (photos, K)."""
    x = vote(weights, indices, labels)
    x *= 1 - 2 * epsilon
    x += epsilon
    return x


def learners(photos: int, tags: int) -> Integers | slice:
    """The photos whose loss sets the weights. They are few numbers, which a sample pins down."""
    count = max(MOST_CELLS // tags, _FEWEST_LEARNERS)
    if photos <= count:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(photos, count, replace=False))


class Loss:
    """The negative of equation 3, as a function of what sets the weights.

    With sigmoids it is the least loss over them. Their own gradient is then zero, so the search
    runs over the weights alone, however many tags there are. It sums over the photos in `rows`,
    and the weights and distances that it takes are theirs.
    """

    def __init__(
        self,
        indices: Integers,
        labels: Sparse,
        epsilon: float,
        *,
        sigmoid: bool,
        balanced: bool,
        rows: Integers | slice = slice(None),
    ) -> None:
        self._indices, self._epsilon = indices[rows], epsilon
        truth = labels[rows].astype(bool)
        photos, tags = truth.shape
        step = max(MOST_CELLS // photos, 1)
        groups = (slice(start, start + step) for start in range(0, tags, step))
        self._groups = [(group, labels[:, group], truth[:, group]) for group in groups]
        counts = np.array([photos * tags - truth.nnz, truth.nnz])
        self._costs = 0.5 / np.maximum(counts, 1) if balanced else np.ones(2)
        self.sigmoids: Floats | None = np.repeat([[1.0], [0.0]], tags, axis=1) if sigmoid else None
        """α and β (2, tags) at the last weights tried."""

    def at(self, weights: Floats) -> float:
        """The loss alone, from weights (photos, K)."""
        return sum(self._of_tags(weights, *group)[0] for group in self._groups)

    def of_theta(self, theta: Floats, distances: Floats) -> tuple[float, Floats]:
        """The loss and its gradient (D,) under distance weights."""
        weights = distance_weights(distances, theta)
        loss, slopes = self._of_weights(weights)
        return loss, theta_gradient(distances, weights, slopes)

    def of_ranks(self, shares: Floats) -> tuple[float, Floats]:
        """The loss and its gradient (K,) under the rank weights γ = shares / Σ shares."""
        gamma = shares / shares.sum()
        loss, slopes = self._of_weights(np.broadcast_to(gamma, self._indices.shape))
        gradient = slopes.sum(axis=0)
        return loss, (gradient - gradient @ gamma) / shares.sum()

    def _of_weights(self, weights: Floats) -> tuple[float, Floats]:
        total, slopes = 0.0, np.zeros(self._indices.shape)
        for tags, labels, truth in self._groups:
            loss, by_tag = self._of_tags(weights, tags, labels, truth)
            total += loss
            slopes += weight_slopes(by_tag, self._indices, labels)
        return total, slopes

    def _of_tags(
        self, weights: Floats, tags: slice, labels: Sparse, ones: Sparse
    ) -> tuple[float, Floats]:
        """A group of tags' loss, and its slopes (photos, tags) in the votes."""
        x, truth = relevance(weights, self._indices, labels, self._epsilon), ones.toarray()
        if self.sigmoids is not None:
            start = self.sigmoids[:, tags]
            self.sigmoids[:, tags], loss, slopes = fit_sigmoids(x, truth, self._costs, start)
        else:
            likelihood = np.where(truth, x, 1 - x)
            costs = np.where(truth, self._costs[1], self._costs[0])
            loss = -float(np.vdot(costs, np.log(likelihood)))
            slopes = np.where(truth, -costs, costs) / likelihood
        slopes *= 1 - 2 * self._epsilon
        return loss, slopes


def fit_theta(
    loss: Loss, distances: Floats, tol: float, max_iter: int, progress: Progress
) -> tuple[Floats, float]:
    """The best theta (D,) for distances (photos, K, D), and its loss."""
    sample = distances[:: max(len(distances) // _SAMPLE, 1)]
    spread = np.sqrt(sample.var(axis=1, dtype=np.float64).mean(axis=0))
    # In units of its spread among a photo's neighbours, any distance wants a weight near 1.
    unit = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
    start = np.full(len(unit), 1 / len(unit))
    return _minimise(lambda t: loss.of_theta(t, distances), start, unit, tol, max_iter, progress)


def fit_gamma(
    loss: Loss, ranks: int, lists: int, tol: float, max_iter: int, progress: Progress
) -> tuple[Floats, float]:
    """The best rank weights (lists, ranks), which sum to 1, and their loss."""
    start = np.repeat(1 / np.sqrt(np.arange(1, ranks + 1)), lists)
    # The first step has length 1, and must not be able to reach the origin.
    start *= 4 / np.linalg.norm(start)
    shares, least = _minimise(loss.of_ranks, start, np.ones_like(start), tol, max_iter, progress)
    return (shares / shares.sum()).reshape(ranks, lists).T, least


def _minimise(
    function: Callable[[Floats], tuple[float, Floats]],
    start: Floats,
    unit: Floats,
    tol: float,
    max_iter: int,
    progress: Progress,
) -> tuple[Floats, float]:
    """L-BFGS-B over non-negative multiples of `unit`. Its last call is at the minimum."""
    losses: list[float] = []
    last = start

    def scaled(point: Floats) -> tuple[float, Floats]:
        nonlocal last
        loss, gradient = function(point * unit)
        last = point.copy()
        losses.append(loss)
        progress("Learning weights", min(len(losses), max_iter), max_iter)
        # L-BFGS-B's tolerance is relative only for losses above 1.
        scale = 100 / losses[0]
        return scale * loss, scale * unit * gradient

    options = {"ftol": tol, "gtol": 1e-9, "maxiter": max_iter, "maxcor": 30}
    bounds = [(0, None)] * len(start)
    with serial_blas():
        best = minimize(
            scaled, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options
        ).x
    if not np.array_equal(best, last):
        scaled(best)
    progress("Learning weights", max_iter, max_iter)
    return best * unit, losses[-1]
