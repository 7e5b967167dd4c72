"""Many SVMs for one tag, solved together by dual coordinate descent.

The folds and values of C of a cross-validation differ only in the bounds on their variables, so
one visit to a photo serves them all. An augmented Lagrangian keeps Σ α y = 0; its multiplier is
the bias.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numba import njit

from kintag.arrays import Floats, Integers, Mask

_STIFFNESS = np.float32(0.1)
"""The Lagrangian's weight on (Σ α y)², for a centred kernel whose diagonal is near 1."""


class Duals(NamedTuple):
    """The state of some problems. `bias` is (problems,), and the rest (problems, photos)."""

    lower: Floats
    upper: Floats
    coefficients: Floats
    """α y"""
    errors: Floats
    """y − Σ α y k: what is left for the bias to make up."""
    bias: Floats


Sweep: TypeAlias = Callable[[Duals, Floats, Integers], None]
"""Improves the duals in place, given y and the photos to visit."""


def untrained(signs: Floats, bounds: Floats) -> Duals:
    """Problems at α = 0, from y (photos,) and `bounds` (problems, photos).

    A bound is C for a photo that the problem trains on, and 0 for the rest.
    """
    lower, upper = (np.where(signs == y, y * bounds, 0).astype(np.float32) for y in (-1, 1))
    errors = np.tile(signs, (len(bounds), 1))
    return Duals(lower, upper, np.zeros_like(lower), errors, errors.mean(axis=1))


def solve(sweep: Sweep, signs: Floats, duals: Duals, tolerances: Floats, max_iter: int) -> Floats:
    """Improve `duals` until no margin is wrong by more than its problem's tolerance.

    Gives the scores (problems, photos), of the photos not trained on too.
    """
    live, working = np.arange(len(tolerances)), duals
    random = np.random.default_rng(0)
    for remaining in reversed(range(max_iter + 1)):
        wrong, unsolved = _check(working, tolerances[live])
        unsolved &= remaining > 0
        if not unsolved.all():
            for kept, state in zip(duals, working, strict=True):
                kept[live] = state
            live, working = live[unsolved], Duals(*(state[unsolved] for state in working))
        if not len(live):
            break
        sweep(working, signs, random.permutation(np.flatnonzero(wrong)))
    return signs - duals.errors + duals.bias[:, None]


def kernel_sweep(kernel: Floats, without: Floats) -> Sweep:
    """Descent on a centred float32 `kernel` (photos, photos) less one feature (photos,).

    Reading a row from memory costs more than using it, and one reading serves every problem.
    """
    return lambda duals, _, photos: _descend_kernel(duals, photos, kernel, without)


def linear_sweep(points: Floats, hidden: list[int]) -> Sweep:
    """Descent on centred float32 `points` (photos, dimensions) less the `hidden` columns."""
    used = np.ones(points.shape[1], np.float32)
    used[hidden] = 0
    diagonal = np.einsum("ij,ij,j->i", points, points, used) + _STIFFNESS

    def sweep(duals: Duals, signs: Floats, photos: Integers) -> None:
        planes = duals.coefficients @ points * used
        _descend_linear(duals, signs, photos, points, diagonal, planes, used)
        duals.errors[:] = signs - planes @ points.T

    return sweep


@njit(cache=True, nogil=True, inline="always")
def _breach(duals: Duals, p: int, i: int) -> float:
    """How far a coefficient is from the optimality conditions."""
    pull = duals.errors[p, i] - duals.bias[p]
    limit = duals.upper[p, i] if pull > 0 else duals.lower[p, i]
    return float(abs(pull)) if duals.coefficients[p, i] != limit else 0.0


@njit(cache=True, nogil=True, inline="always")
def _move(duals: Duals, p: int, i: int, step: float) -> np.float32:
    """Move a coefficient as far as its bounds allow. Gives the step taken."""
    old = duals.coefficients[p, i]
    new = min(max(np.float32(old + step), duals.lower[p, i]), duals.upper[p, i])
    duals.coefficients[p, i] = new
    return np.float32(new - old)


@njit(cache=True, nogil=True, fastmath=True)
def _check(duals: Duals, tolerances: Floats) -> tuple[Mask, Mask]:
    """Move the biases, and find the photos worth a visit and the problems not yet solved."""
    problems, photos = duals.errors.shape
    wrong, unsolved = np.zeros(photos, np.bool_), np.zeros(problems, np.bool_)
    breaches = np.empty(photos)
    for p in range(problems):
        shift = _STIFFNESS * duals.coefficients[p].sum()
        duals.bias[p] += shift
        for i in range(photos):
            breaches[i] = _breach(duals, p, i)
        if max(breaches.max(), abs(shift)) > tolerances[p]:
            unsolved[p] = True
            wrong |= breaches > tolerances[p] / 4
    return wrong, unsolved


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _descend_kernel(duals: Duals, photos: Integers, kernel: Floats, without: Floats) -> None:
    """Improve the photos' coefficients and update the errors, reading only the rows that move."""
    excess = duals.coefficients.sum(axis=1)
    for i in photos:
        row, own = kernel[i], without[i]
        for p in range(len(excess)):
            errors = duals.errors[p]
            pull = errors[i] - duals.bias[p] - _STIFFNESS * excess[p]
            step = _move(duals, p, i, pull / (row[i] - own * own + _STIFFNESS))
            if step:
                excess[p] += step
                for j in range(len(row)):
                    errors[j] -= step * (row[j] - own * without[j])


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _descend_linear(
    duals: Duals,
    signs: Floats,
    photos: Integers,
    points: Floats,
    diagonal: Floats,
    planes: Floats,
    used: Floats,
) -> None:
    """Improve the coefficients that are wrong now, and `planes` (problems, dimensions) too."""
    excess = duals.coefficients.sum(axis=1)
    for i in photos:
        point = points[i] * used
        for p in range(len(planes)):
            if not _breach(duals, p, i):
                continue
            score = duals.bias[p] + _STIFFNESS * excess[p]
            for d in range(len(point)):
                score += planes[p, d] * point[d]
            step = _move(duals, p, i, (signs[i] - score) / diagonal[i])
            if step:
                excess[p] += step
                for d in range(len(point)):
                    planes[p, d] += step * point[d]
