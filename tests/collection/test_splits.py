import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kintag.collection.splits import (
    draw_groups,
    given_split,
    independent_groups,
    joined,
    sample,
    seeded_split,
)
from kintag.collection.table import Collection
from kintag.errors import KintagError


def collection(**columns):
    return Collection(pl.DataFrame(columns))


@pytest.mark.parametrize(
    ("splits", "expected"),
    [
        (["train", "validation", "test", None], [[1, 0, 0, 0], [0, 0, 1, 0]]),
        (["train", "validation"], [[1, 0], [0, 1]]),
    ],
)
def test_a_given_split_is_obeyed(splits, expected):
    assert np.array_equal(given_split(collection(split=splits)), expected)


def test_an_absent_or_empty_column_gives_no_split():
    assert given_split(collection(id=["a"])) is None
    assert given_split(collection(split=pl.Series([None], dtype=pl.String))) is None


@given(st.lists(st.integers(1, 60), min_size=2, max_size=30), st.integers(0, 99))
def test_a_seeded_split_has_both_sides_and_divides_no_group(sizes, seed):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    train, test = seeded_split(groups, np.ones(len(groups), bool), seed)
    assert train.any() and test.any() and (train ^ test).all()
    assert not set(groups[train]) & set(groups[test])


def test_a_third_of_the_testable_photos_are_tested_and_the_seed_chooses_which():
    groups, testable = np.arange(600), np.arange(600) < 300
    first, again, other = (seeded_split(groups, testable, seed)[1] for seed in (0, 0, 1))
    assert first.sum() == first[:300].sum() == 100
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_one_shoot_cannot_be_split():
    with pytest.raises(KintagError, match="one shoot"):
        seeded_split(np.zeros(5, int), np.ones(5, bool))


def test_users_are_the_groups_where_there_are_many():
    shoots = np.arange(22)
    many = collection(user=[*"abcdefghij" * 2, None, None])
    groups, unit = independent_groups(many, shoots)
    assert (unit, len(set(groups))) == ("user", 12)
    assert np.array_equal(groups[:10], groups[10:20])
    groups, unit = independent_groups(collection(user=[*"ab" * 11]), shoots)
    assert (unit, len(set(groups))) == ("shoot", 22)


def test_samples_come_from_the_chosen_photos_and_nest():
    chosen = np.arange(100) % 2 == 0
    small, large = sample(chosen, 5, seed=3), sample(chosen, 20, seed=3)
    assert (small.sum(), large.sum()) == (5, 20)
    assert (small <= large).all() and (large <= chosen).all()


def test_joined_groups_follow_links_through_both_numberings():
    groups = joined(np.array([0, 0, 1, 1, 2]), np.array([0, 1, 1, 2, 3]))
    assert len(set(groups[:4])) == 1 and groups[4] != groups[0]


@given(st.lists(st.integers(0, 9)), st.integers(0, 40), st.integers(0, 3))
def test_drawn_groups_fill_the_size_as_far_as_any_other_fits(sizes, wanted, seed):
    sizes = np.array(sizes, int)
    drawn = draw_groups(sizes, wanted, seed)
    room = wanted - sizes[drawn].sum()
    assert room >= 0
    assert not ((sizes[~drawn] > 0) & (sizes[~drawn] <= room)).any()
