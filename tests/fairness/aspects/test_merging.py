from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from kintag.fairness.aspects.merging import PAPER, agreement, merge, summarise

TAGS = list("abcdef")
labellings = st.lists(st.integers(0, 3), min_size=len(TAGS), max_size=len(TAGS))
three = st.lists(labellings, min_size=3, max_size=3)


def grouping(labels):
    return [[t for t, own in zip(TAGS, labels, strict=True) if own == n] for n in set(labels)]


def test_two_of_three_join_a_pair_and_one_does_not():
    tags = ["newyork", "nyc", "taxi", "street"]
    groupings = [
        [["nyc", "newyork"], ["taxi", "street"]],
        [["newyork", "nyc"], ["taxi"], ["street"]],
        [["newyork"], ["nyc"], ["taxi"], ["street"]],
    ]
    assert merge(tags, groupings) == [["newyork", "nyc"], ["taxi"], ["street"]]


def test_groups_that_share_a_tag_merge():
    assert merge(list("abc"), [["abc"], ["ab", "c"], ["a", "bc"]]) == [list("abc")]


@given(three)
def test_merging_gives_the_components_of_the_majority(labels):
    together = sum(np.equal.outer(own, own).astype(int) for own in labels) >= 2
    expected = grouping(list(connected_components(together)[1]))
    assert sorted(merge(TAGS, [grouping(own) for own in labels])) == sorted(expected)


@given(st.lists(three, min_size=1, max_size=4))
def test_kappa_is_that_of_the_full_table_of_answers(photos):
    pairs = list(combinations(range(len(TAGS)), 2))
    yes = np.array([sum(own[i] == own[j] for own in p) for p in photos for i, j in pairs])
    table = np.column_stack([yes, 3 - yes])
    observed = (((table**2).sum(axis=1) - 3) / 6).mean()
    chance = ((table.sum(axis=0) / table.sum()) ** 2).sum()
    found = agreement([[grouping(own) for own in photo] for photo in photos])
    assert found.pairs == pytest.approx(observed)
    assert found.kappa == (
        pytest.approx((observed - chance) / (1 - chance)) if chance < 1 else None
    )


def test_a_photo_is_unanimous_whatever_the_order_of_its_groups():
    alike, unlike = [["ab", "c"], ["c", "ba"], ["ab", "c"]], [["ab"], ["ab"], ["a", "b"]]
    assert agreement([alike, unlike]).unanimous == 0.5


def test_the_papers_counts_give_its_summary():
    # 100 photos with 987 aspects and 2,150 tags.
    sizes = [3] * 176 + [2] * 811
    found = summarise([["x" * size for size in sizes[photo::100]] for photo in range(100)])
    assert (found.tags_a_photo, found.aspects_a_photo) == (21.5, 9.87)
    assert round(found.tags_an_aspect, 2) == PAPER.tags_an_aspect
    assert found.redundancy == pytest.approx(0.541, abs=1e-3)
