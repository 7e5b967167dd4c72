from datetime import datetime

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kintag.collection.table import Collection
from kintag.errors import KintagError
from kintag.evaluate.recommendation.splits import split_around, split_photos

PHOTOS = st.lists(st.tuples(st.integers(0, 3), st.none() | st.integers(1, 9)), min_size=1)


def collection(photos):
    taken = pl.Series("taken", [day and datetime(2020, 1, day) for _, day in photos], pl.Datetime)
    return Collection(pl.DataFrame({"user": [str(user) for user, _ in photos], "taken": taken}))


@given(
    PHOTOS.filter(lambda photos: any(day for _, day in photos)), st.sampled_from(["time", "date"])
)
def test_nothing_is_learned_from_the_future(photos, kind):
    users = np.array([user for user, _ in photos])
    train, test = split_photos(kind, collection(photos), users, np.ones(len(photos), bool))
    for tested in np.flatnonzero(test):
        rivals = train & ((users == users[tested]) | (kind == "date"))
        assert rivals.any()
        assert all(photos[row][1] < photos[tested][1] for row in np.flatnonzero(rivals))


def test_time_tests_the_latest_third_of_each_user_and_date_of_all():
    photos = [(0, 1), (0, 3), (0, 2), (1, 7), (1, 8), (1, 9), (2, 4)]
    arguments = collection(photos), np.zeros(7, int), np.ones(7, bool)
    for kind, tested in {"time": [1, 5], "date": [4, 5]}.items():
        train, test = split_photos(kind, *arguments)
        assert np.flatnonzero(test).tolist() == np.flatnonzero(~train).tolist() == tested


def test_scarce_photos_are_all_tested_while_enough_others_remain():
    users = np.array([0, 0, 1, 1, 2, 2])
    photos = collection([(user, 1) for user in users])
    train, test = split_around("user", photos, users, np.arange(6) == 0)
    assert (np.flatnonzero(train).tolist(), test.sum()) == ([2, 3, 4, 5], 1)
    assert split_around("user", photos, users, np.arange(6) % 2 == 0) is None


def test_time_needs_dates():
    with pytest.raises(KintagError, match="No photo has a date"):
        split_photos("time", collection([(0, None)]), np.zeros(1, int), np.ones(1, bool))
