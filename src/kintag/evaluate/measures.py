"""The measures of annotation, by tag and averaged, under the names that the papers use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kintag.arrays import Floats, Mask, Sparse
from kintag.errors import KintagError
from kintag.evaluate.ranking import rank_precisions
from kintag.evaluate.resampling import Counts, Estimate, once
from kintag.evaluate.top_tags import tag_rates, top_shares


@dataclass(frozen=True)
class Measures:
    """How well some scores agree with the truth. All values are from 0 to 1."""

    averages: dict[str, Estimate]
    """`mAP`, `BEP`, `iAP`, `iBEP`, and for each n `P@n`, `R@n`, `F1@n` and `N+@n`."""
    by_tag: dict[str, Floats]
    """`AP`, `BEP`, `P@n`, `R@n` and `F1@n` as (tags, 1 + resamples): column 0 is the measure."""


def measure(
    truth: Mask | Sparse, scores: Floats, at: Sequence[int] = (5,), counts: Counts | None = None
) -> Measures:
    """Compare `scores` with `truth`, both (photos, tags). A score of NaN ranks last.

    Tags that no photo truly has compete for each photo's places, but are left out of the averages
    over tags. Photos with no true tag count against the tags, but are left out of iAP and iBEP.
    `N+@n` is a share of the averaged tags. Pass `counts` from `resample` to get intervals.
    """
    if min(at, default=1) < 1:
        raise KintagError(f"Each photo must be given at least 1 tag, not {min(at)}.")
    truth = _dense(truth, scores)
    if np.isnan(scores).any():
        scores = np.where(np.isnan(scores), -np.inf, scores)
    counts = once(len(truth)) if counts is None else counts
    tag_ap, tag_bep = rank_precisions(truth.T, scores.T, counts)
    photo_ap, photo_bep = rank_precisions(truth, scores, once(truth.shape[1]))
    by_tag = {"AP": tag_ap, "BEP": tag_bep}
    averages = {
        "mAP": _mean(tag_ap),
        "BEP": _mean(tag_bep),
        "iAP": _mean_over_photos(photo_ap[:, 0], counts),
        "iBEP": _mean_over_photos(photo_bep[:, 0], counts),
    }
    for n in at:
        precision, recall, recalled = tag_rates(truth, top_shares(scores, n), counts)
        by_tag |= {f"P@{n}": precision, f"R@{n}": recall, f"F1@{n}": _f1(precision, recall)}
        averages |= {
            f"P@{n}": _mean(precision),
            f"R@{n}": _mean(recall),
            # The annotation literature takes F1 of the two averages, not the average of F1.
            f"F1@{n}": _f1(_mean(precision), _mean(recall)),
            f"N+@{n}": _mean(recalled),
        }
    return Measures({name: Estimate(values) for name, values in averages.items()}, by_tag)


def pooled_rates(truth: Mask, given: Mask, counts: Counts) -> tuple[Estimate, Estimate]:
    """Precision and recall over all (photo, tag) pairs at once; 0 if no tag is `given`."""
    hits, offered, true = (pairs.sum(axis=1) @ counts for pairs in (truth & given, given, truth))
    return Estimate(hits / np.maximum(offered, 1)), Estimate(hits / np.maximum(true, 1))


def _dense(truth: Mask | Sparse, scores: Floats) -> Mask:
    if truth.shape != scores.shape or scores.ndim != 2:
        raise KintagError(f"Expected two (photos, tags) arrays, not {truth.shape}, {scores.shape}.")
    return np.asarray(sparse.csr_array(truth).toarray() if sparse.issparse(truth) else truth, bool)


def _mean(values: Floats) -> Floats:
    """The mean of each column's defined values."""
    return _ratio(np.nansum(values, axis=0), np.sum(~np.isnan(values), axis=0, dtype=float))


def _mean_over_photos(values: Floats, counts: Counts) -> Floats:
    defined = ~np.isnan(values)
    # Unlike `@`, einsum does not copy the counts as floats.
    sums = np.einsum("p,pr->r", values[defined], counts[defined])
    return _ratio(sums, counts[defined].sum(axis=0, dtype=float))


def _ratio(above: Floats, below: Floats) -> Floats:
    return above / np.where(below > 0, below, np.nan)


def _f1(precision: Floats, recall: Floats) -> Floats:
    return 2 * precision * recall / np.maximum(precision + recall, np.finfo(float).tiny)
