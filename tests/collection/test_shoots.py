from datetime import datetime, timedelta

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from kintag.collection.shoots import find_shoots
from kintag.collection.table import Collection


def shoots(count, embeddings=None, **columns):
    table = {"id": range(count), "path": pl.Series([None] * count, dtype=pl.String), **columns}
    return find_shoots(Collection(pl.DataFrame(table)), embeddings).tolist()


def at(hours):
    times = [None if h is None else datetime(2020, 1, 1) + timedelta(hours=h) for h in hours]
    return pl.Series(times, dtype=pl.Datetime)


@given(st.lists(st.tuples(st.sampled_from(["a", "b", None]), st.integers(0, 40)), max_size=12))
def test_a_shoot_is_a_chain_of_one_users_photos_hours_apart(photos):
    users, hours = [p[0] for p in photos], [p[1] for p in photos]
    linked = np.array([[u == v and abs(g - h) <= 4 for v, h in photos] for u, g in photos])
    expected = np.linalg.matrix_power(linked.reshape(len(photos), len(photos)), 12)
    found = np.array(shoots(len(photos), user=pl.Series(users, dtype=pl.String), taken=at(hours)))
    assert np.array_equal(found[:, None] == found, expected)


def test_undated_photos_in_a_small_leaf_folder_are_one_shoot():
    paths = ["/p/a/1", "/p/a/2", "/p/a/3", "/p/b/1", "/p/1", "/p/2"]
    assert shoots(6, path=paths, taken=at([None, None, 0, None, None, None])) == [0, 0, 1, 2, 3, 4]


def test_a_large_folder_or_the_only_one_is_no_shoot():
    assert len(set(shoots(202, path=["/p/b/0", *(f"/p/a/{n}" for n in range(201))]))) == 202
    assert shoots(3, path=["/p/1", "/p/2", "/p/3"]) == [0, 1, 2]


def test_finds_near_duplicates_among_thousands():
    random = np.random.default_rng(0)
    originals = random.normal(size=(2000, 64))
    vectors = np.vstack([originals, originals + random.normal(0, 0.2, originals.shape)])
    found = np.array(shoots(4000, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)))
    assert (found[:2000] == found[2000:]).mean() > 0.98
    assert len(set(found[:2000])) == 2000


def test_dates_set_look_alikes_apart_but_not_copies():
    vectors = np.vstack([[1, 0, 0, 0], [0.97, 0.243, 0, 0], [1, 0, 0, 0], np.eye(4)[1:]])
    assert shoots(6, vectors)[:3] == [0, 0, 0]
    assert shoots(6, vectors, taken=at(range(0, 600, 100)))[:3] == [0, 1, 0]


def test_photos_that_all_look_alike_are_not_one_shoot():
    vectors = np.column_stack([np.full(30, 0.985), 0.173 * np.eye(30)])
    assert len(set(shoots(30, vectors))) == 30
