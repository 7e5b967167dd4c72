import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from kintag.features.feature_set import Feature, FeatureSet
from kintag.features.neighbours import compare, smallest


def features(values):
    return FeatureSet(tuple(Feature(str(n), v, "l2") for n, v in enumerate(values)))


@given(
    seed=st.integers(0, 999),
    known=st.sampled_from([3, 20, 140]),
    count=st.integers(1, 3),
    k=st.integers(1, 30),
)
def test_neighbours_agree_with_sorting_all_distances(seed, known, count, k):
    values = np.random.default_rng(seed).random((count, known + 4, 3))
    photos = features(values)
    training, test = compare(photos[:known], photos[known:], k, keep_matrix=True)
    distances = np.stack([cdist(v, v[:known]) / cdist(v[:known], v[:known]).max() for v in values])
    np.testing.assert_allclose(np.vstack([training.matrix, test.matrix]), distances.mean(0), 1e-5)

    depth = min(k, known - 1)
    for photo, found, row in [(known - 1, training, known - 1), (known + 1, test, 1)]:
        each = distances[:, photo]
        lists = [[j for j in np.argsort(d) if j != photo] for d in (*each, each.mean(axis=0))]
        walk = list(dict.fromkeys(np.transpose(lists[:-1]).ravel()))[:depth]
        assert found.merged.indices[row].tolist() == walk
        np.testing.assert_allclose(found.merged.distances[row], each[:, walk].T, 1e-5)
        assert found.equal.indices[row].tolist() == lists[-1][:depth]
        ranked = lists if count > 1 else lists[:1]
        ranks = np.clip(k // len(ranked), 1, depth)
        assert np.array_equal(found.ranked.indices[row], np.transpose(ranked)[:ranks].ravel())


def test_a_smaller_search_is_the_start_of_a_larger():
    photos = features(np.random.default_rng(0).random((3, 60, 2)))
    small, large = (compare(photos, photos[:1], k)[0] for k in (10, 40))
    for kind in "merged", "ranked", "equal":
        assert np.array_equal(getattr(small, kind).indices, getattr(large, kind).first(10).indices)


def test_ties_go_to_the_earlier_photo_and_never_to_the_photo_itself():
    assert smallest(np.zeros((2, 4)), 3, np.array([0, 2])).tolist() == [[1, 2, 3], [0, 1, 3]]


def test_a_photo_without_a_time_gets_its_neighbours_from_its_other_features():
    looks, hours = np.random.default_rng(0).random((2, 31, 1))
    hours[30] = np.nan
    photos = features([looks, hours])
    _, test = compare(photos[:30], photos[30:], 6)
    assert np.array_equal(test.merged.indices[0], np.argsort(abs(looks[:30, 0] - looks[30]))[:6])
