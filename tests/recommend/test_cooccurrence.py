from datetime import datetime
from math import log, log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from kintag.recommend import Global, History, Hybrid, Personal, Sum, SumPlus, Vote, VotePlus
from kintag.recommend.companions import Companions

# a is on 4 photos, b on 2, x on 3 and y on 2.
PHOTOS = [["a", "x"], ["a", "x"], ["a", "x"], ["a", "b", "y"], ["b", "y"]]


def promotion(k, photos):
    return k / (k + abs(k - log2(photos)))


@given(arrays(bool, (9, 14)), st.integers(1, 15))
def test_companions_are_the_largest_entries_of_the_dense_product(labels, most):
    both = labels.T.astype(int) @ labels
    companions = Companions.of(sparse.csr_array(labels.astype(np.int8)), most)
    for tag in range(14):
        others = [other for other in np.flatnonzero(both[tag]) if other != tag]
        expected = sorted(others, key=lambda o: (-both[tag, o], -both[o, o], o))[:most]
        _, columns, counts, _ = companions.lists(np.array([tag]))
        assert columns.tolist() == expected
        assert counts.tolist() == both[tag, expected].tolist()


@pytest.mark.parametrize(
    ("model", "x", "y"),
    [
        (Vote(), 1, 2),
        (Sum(), 3 / 4, 1 / 4 + 1),
        (Sum(m=1), 3 / 4, 1),
        # y is third in a's list, after b, which is as common, and first in b's.
        (SumPlus(), 3 / 4 * promotion(12, 3), (1 / 4 * 3 / 5 + 1) * promotion(12, 2)),
        (
            VotePlus(),
            promotion(9, 4) * promotion(11, 3),
            (promotion(9, 4) * 4 / 6 + promotion(9, 2)) * promotion(11, 2),
        ),
        (Global(), log(1 + 5 / 3), (1 / 3 + 1) * log(1 + 5 / 2)),
    ],
)
def test_scores_worked_by_hand(collection_of, model, x, y):
    model.fit(History.of(collection_of(PHOTOS)))
    assert dict(model.recommend(["a", "b"])) == pytest.approx({"x": x, "y": y})


def test_equal_votes_go_to_the_likelier_tag(collection_of):
    photos = [["a", "rare"], ["a", "rare"], ["a", "common"], *[["common"]] * 5]
    assert Vote().fit(History.of(collection_of(photos))).recommend(["a"])[0].tag == "rare"


@pytest.fixture
def diaries(collection_of):
    """Ann's dog was Bobo until 2010 and Fifi afterwards. Everyone else's is on a lead."""
    tags = [["dog", "bobo"]] * 5 + [["dog", "fifi"]] * 9 + [["dog", "lead"]] * 30
    years = [2005] * 5 + [2015] * 9 + [2000] * 30
    users = ["ann"] * 14 + [f"u{number}" for number in range(30)]
    return History.of(collection_of(tags, user=users, taken=[datetime(y, 1, 1) for y in years]))


@pytest.mark.parametrize("kind", [Personal, Hybrid])
def test_personal_models_go_by_the_users_earlier_photos(diaries, kind):
    model = kind().fit(diaries)
    assert model.recommend(["dog"], user="ann", taken=datetime(2010, 1, 1))[0].tag == "bobo"
    assert model.recommend(["dog"], user="ann")[0].tag == "fifi"


def test_without_earlier_photos_hybrid_ranks_as_global_does(diaries):
    hybrid = Hybrid().fit(diaries).recommend(["dog"], user="ann", taken=datetime(2001, 1, 1))
    assert [t for t, _ in hybrid] == [t for t, _ in Global().fit(diaries).recommend(["dog"])]
    assert all(score > 0 for _, score in hybrid)
