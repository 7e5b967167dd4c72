import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.stats import entropy
from sklearn.metrics.pairwise import additive_chi2_kernel

from kintag.errors import KintagError
from kintag.features.distances import SMOOTHING, Distances, pairwise
from kintag.features.feature_set import Feature, FeatureSet


def smoothed_kl(a, b):
    p, q = (h / np.maximum(h.sum(axis=1, keepdims=True), 1e-30) + SMOOTHING for h in (a, b))
    return entropy(p[:, None], q[None], axis=2)


ORACLES = {
    "l1": lambda a, b: cdist(a, b, "cityblock"),
    "l2": cdist,
    "chi2": lambda a, b: -additive_chi2_kernel(a, b),
    "kl": smoothed_kl,
    "log": lambda a, b: np.log1p(cdist(a, b)),
}


def scaled(distances, photos):
    return np.concatenate(distances.map(lambda _, block: block, photos), axis=1)


@pytest.mark.parametrize("metric", ORACLES)
@given(
    seed=st.integers(0, 999),
    photos=st.sampled_from([1, 7, 130]),
    bins=st.integers(1, 40),
    density=st.sampled_from([0, 0.1, 0.5, 1]),
    form=st.sampled_from([np.asarray, sparse.csr_array]),
)
def test_distances_agree_with_other_libraries(metric, seed, photos, bins, density, form):
    random = np.random.default_rng(seed)
    a, b = (random.random((n, bins)) * (random.random((n, bins)) < density) for n in (photos, 9))
    found = pairwise(form(a.astype(np.float32)), form(b.astype(np.float32)), metric)
    np.testing.assert_allclose(found, ORACLES[metric](a, b), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("least", [-1, 0])
def test_l1_takes_negative_values_on_either_side(least):
    random = np.random.default_rng(0)
    a, b = random.uniform(-1, 1, (5, 30)), random.uniform(least, 1, (6, 30))
    np.testing.assert_allclose(pairwise(a, b, "l1"), cdist(a, b, "cityblock"), rtol=1e-5)


def test_a_large_offset_costs_no_precision():
    seconds = np.array([[1.7e9], [1.7e9 + 1]])
    assert pairwise(seconds, seconds, "l2").tolist() == [[0, 1], [1, 0]]
    a, b = np.random.default_rng(0).random((2, 5, 30)) + 1e4
    np.testing.assert_allclose(pairwise(a, b, "l2"), cdist(a, b), rtol=1e-4)


@pytest.mark.parametrize("photos", [40, 3000])
def test_each_distance_is_divided_by_its_training_maximum(photos):
    values = np.random.default_rng(0).normal(size=(photos, 20))
    everything = cdist(values, values)
    found = scaled(Distances.among(values), values[:3] + 1)
    np.testing.assert_allclose(found[0], cdist(values[:3] + 1, values) / everything.max(), 1e-5)


def test_a_photo_that_lacks_a_feature_is_farthest_under_it():
    hours = np.array([[np.nan], [0], [1], [4]])
    nowhere = np.full((4, 12), np.nan)
    photos = FeatureSet((Feature("time", hours, "l1"), Feature("place", nowhere, "l2")))
    time, place = scaled(Distances.among(photos), photos)
    assert time[:2].tolist() == [[1, 1, 1, 1], [1, 0, 0.25, 1]]
    assert (place == 1).all()


@pytest.mark.parametrize(
    ("photos", "cause"),
    [
        (np.zeros(5), "shape"),
        (np.array([["a"]]), "must be numbers"),
        (np.array([[np.inf]]), "not finite"),
        (np.zeros((0, 3)), "no training photos"),
        (FeatureSet((Feature("a", -np.ones((2, 3)), "chi2"),)), "negative"),
        (FeatureSet((Feature("a", np.ones((2, 3)), "cosine"),)), "metric 'cosine'"),
        (FeatureSet(tuple(Feature("a", np.ones((n, 3)), "l1") for n in (2, 3))), "same photos"),
    ],
)
def test_unusable_features_are_refused_with_the_cause(photos, cause):
    with pytest.raises(KintagError, match=cause):
        Distances.among(photos)
