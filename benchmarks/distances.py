"""Time the distances against scikit-learn's, and the neighbour lists of the 15 features.

python benchmarks/distances.py TABLE [--photos N]
"""

import resource
import sys
from dataclasses import replace

import numpy as np
from joblib import parallel_config
from paper_split import PaperSplit, timed
from scipy import sparse
from sklearn.metrics.pairwise import pairwise_distances, pairwise_kernels

from kintag.annotate.storage import save
from kintag.features.distances import pairwise
from kintag.features.neighbours import compare


def scikit_learn(a, b, metric):
    with parallel_config(backend="threading"):
        if metric == "chi2":
            return -pairwise_kernels(a, b, "additive_chi2", n_jobs=-1)
        return pairwise_distances(a, b, metric, n_jobs=-1)


def race(feature):
    """Against the faster of scikit-learn's dense and sparse paths, on every core."""
    a, b, metric = feature.values[:256], feature.values[:1500], feature.metric
    pairwise(a[:2], b[:2], metric)
    ours, seconds = timed(pairwise, a, b, metric)
    forms = [[x.toarray() if sparse.issparse(x) else x for x in (a, b)]]
    if sparse.issparse(a) and metric != "chi2":
        forms.append([a, b])
    theirs, best = min((timed(scikit_learn, *form, metric) for form in forms), key=lambda r: r[1])
    print(
        f"{feature.name:20} {metric:5} {seconds:6.3f} s, scikit-learn {best:6.3f} s: "
        f"{best / seconds:5.1f}x; largest difference {np.abs(ours - theirs).max():.0e}"
    )


if __name__ == "__main__":
    split = PaperSplit(__doc__)
    training, test = split.features()
    for feature in training.features:
        race(feature)
    compare(training[:3], test[:1], 1)
    found, seconds = timed(compare, training, test, 1000, keep_matrix=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak /= 1e9 if sys.platform == "darwin" else 1e9 / 1024
    print(f"1,000 neighbours of {len(split.rows):,} photos: {seconds:.0f} s, peak {peak:.1f} GB")
    save(tuple(replace(part, merged=part.merged.first(200)) for part in found), split.kept)
