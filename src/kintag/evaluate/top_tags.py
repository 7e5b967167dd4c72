"""Precision and recall of each tag when every photo is given its n best tags."""

import numpy as np
from scipy import sparse

from kintag.arrays import Floats, Mask, Sparse
from kintag.evaluate.resampling import Counts


def top_shares(scores: Floats, n: int) -> Sparse:
    """How much of each tag (photos, tags) each photo is given.

    That is 1 or 0, except that tags which tie for the last places share them equally. A tag that
    scores minus infinity is never given.
    """
    n = min(n, scores.shape[1])
    last = np.partition(scores, -n, axis=1)[:, [-n]]
    photos, tags = np.nonzero((scores >= last) & (scores > -np.inf))
    tied = scores[photos, tags] == last[photos, 0]
    places = n - np.bincount(photos[~tied], minlength=len(scores))
    rivals = np.bincount(photos[tied], minlength=len(scores))
    shares = np.where(tied, (places / np.maximum(rivals, 1))[photos], 1.0)
    return sparse.csr_array((shares, (photos, tags)), shape=scores.shape)


def tag_rates(truth: Mask, shares: Sparse, counts: Counts) -> tuple[Floats, Floats, Floats]:
    """Each tag's precision, its recall, and whether it is recalled at all: (tags, resamples).

    All are NaN for a tag that no photo truly has, and a tag that is never given has precision 0.
    With shared places, the last is the chance that drawing lots would recall the tag.
    """
    weights = counts.astype(np.float64)
    right = sparse.csr_array(shares.multiply(truth))
    right.eliminate_zeros()
    given, hits = shares.T @ weights, right.T @ weights
    true = sparse.csr_array(truth).T @ weights
    true[true == 0] = np.nan
    right.data = np.log(np.maximum(1 - right.data, np.finfo(float).tiny))
    recalled = -np.expm1(right.T @ weights)
    precision = np.divide(hits, given, out=np.zeros_like(hits), where=given > 0)
    absent = np.isnan(true)
    return np.where(absent, np.nan, precision), hits / true, np.where(absent, np.nan, abs(recalled))
