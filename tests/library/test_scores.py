import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from kintag.library import scores
from kintag.library.catalog import best_first
from kintag.library.scores import Runs, tag_floors, worth_keeping

seeded = settings(derandomize=True, deadline=None, max_examples=50)


@seeded
@given(st.integers(1, 30), st.integers(1, 300), st.integers(0, 99))
def test_runs_turn_as_a_sparse_matrix_does(photos, tags, seed):
    random = np.random.default_rng(seed)
    odds = random.integers(1, 99, (photos, tags)).astype(np.float16)
    kept = random.random(odds.shape) < 0.3
    parts = [Runs.of(odds[p], odds[p] > 50, kept[p]) for p in (slice(7), slice(7, None))]
    turned = Runs.joined(parts).transposed(tags)
    expected = sparse.csc_array(odds.astype(float) * kept)
    assert turned.starts.tolist() == expected.indptr.tolist()
    assert turned.positions.tolist() == expected.indices.tolist()
    assert turned.odds.tolist() == expected.data.tolist()
    assert turned.confident.tolist() == (expected.data > 50).tolist()


def test_keeps_the_best_of_each_photo_and_of_each_tag_and_little_else(monkeypatch):
    monkeypatch.setattr(scores, "PER_TAG", 200)
    monkeypatch.setattr(scores, "_ROOM", 0)
    odds = np.random.default_rng(0).normal(np.linspace(-20, 0, 300), size=(8000, 300))
    kept = worth_keeping(odds, tag_floors(odds[:2000], len(odds))[0], depth=5)
    assert np.take_along_axis(kept, np.argsort(-odds, axis=1)[:, :5], axis=1).all()
    assert np.take_along_axis(kept, np.argsort(-odds, axis=0)[:100], axis=0).all()
    assert kept.sum() < 5 * 8000 + 220 * 300


@seeded
@given(st.lists(st.tuples(st.integers(0, 4), st.booleans()), max_size=30), st.integers(1, 35))
def test_best_first_is_the_start_of_a_stable_sort(photos, count):
    values, among = np.array(photos, float).reshape(-1, 2).T
    expected = sorted(np.flatnonzero(among), key=lambda row: -values[row])[:count]
    assert best_first(values, among > 0, count).tolist() == expected
