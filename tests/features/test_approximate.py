import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from kintag.errors import KintagError
from kintag.features import distances, neighbours
from kintag.features.feature_set import Feature, FeatureSet
from kintag.features.neighbours import compare, nearest


@pytest.fixture(autouse=True)
def index_small_sets(monkeypatch):
    monkeypatch.setattr(neighbours, "MOST_EXACT", 500)
    monkeypatch.setattr(neighbours, "_FEWEST_QUERIES", 0)


def vectors(count, width=48, seed=0, decay=0.5):
    x = (
        np.random.default_rng(seed).standard_normal((count, width))
        / np.arange(1, width + 1) ** decay
    )
    return (x / np.linalg.norm(x, axis=1, keepdims=True)).astype(np.float32)


def recall(true, found):
    return np.mean([np.isin(a, b).mean() for a, b in zip(true, found, strict=True)])


@pytest.mark.parametrize(("width", "decay"), [(48, 0.5), (200, 0), (3, 0)])
def test_finds_nearly_all_neighbours_however_hard_the_data(width, decay):
    x = vectors(3000, width, decay=decay)
    indices, gaps = nearest(x, 10)
    assert recall(NearestNeighbors(n_neighbors=10).fit(x).kneighbors()[1], indices) >= 0.95
    np.testing.assert_allclose(gaps, np.linalg.norm(x[indices] - x[:, None], axis=2), atol=1e-5)
    assert (np.diff(gaps) >= 0).all()
    assert (indices != np.arange(len(x))[:, None]).all()


def test_an_indexed_comparison_is_like_an_exact_one():
    train, test = vectors(3000).astype(np.float16), vectors(300, seed=1).astype(np.float16)
    stages = set()
    indexed = compare(train, test, 20, progress=lambda stage, *_: stages.add(stage))
    assert "Indexing photos" in stages
    for found, exact in zip(indexed, compare(train, test, 20, keep_matrix=True), strict=True):
        for kind in ("merged", "ranked", "equal"):
            assert recall(getattr(exact, kind).indices, getattr(found, kind).indices) >= 0.95
        expected = np.take_along_axis(exact.matrix, found.equal.indices, axis=1)
        np.testing.assert_allclose(found.merged.distances[:, :, 0], expected, atol=2e-3)


@pytest.mark.parametrize("distinct", [1, 7])
def test_crowds_of_copies_find_each_other(distinct):
    indices, gaps = nearest(np.resize(vectors(distinct), (1400, 48)), 5)
    assert (gaps == 0).all()
    assert (indices % distinct == np.arange(1400)[:, None] % distinct).all()


def test_a_far_handful_still_gets_all_its_neighbours():
    x = vectors(3000, 4)
    x[:40] = 100 * x[:40] + 1000
    indices, gaps = nearest(x, 60)
    assert np.isfinite(gaps).all()
    assert all(len(set(row)) == 60 for row in indices[:40])


@pytest.mark.parametrize(("form", "metric"), [(np.abs, "chi2"), (sparse.csr_array, "l2")])
def test_features_without_an_index_state_their_limit(monkeypatch, form, metric):
    monkeypatch.setattr(distances, "MAX_EXACT_PHOTOS", 99)
    x = vectors(100)
    assert len(compare(x, x, 3)[1]) == 100
    classic = FeatureSet((Feature("words", form(x), metric),))
    with pytest.raises(KintagError, match="limited to 99 training photos, and there are 100"):
        compare(classic, classic, 3)
