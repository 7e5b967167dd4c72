import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from kintag.fairness.audit.inflation import _precision, cooccurrence_inflation
from kintag.fairness.audit.subject import Trial


def trial(labels):
    rows = np.arange(len(labels))
    return Trial(sparse.csr_array(labels.astype(np.int8)), rows[::2], rows[1::2])


@settings(max_examples=20)
@given(st.integers(0, 1000))
def test_precision_is_that_of_summed_conditional_probabilities(seed):
    random = np.random.default_rng(seed)
    taught, truth = random.random((30, 12)) < 0.3, random.random((6, 12)) < 0.4
    shown = np.array([random.permutation(12)[:2] for _ in truth])
    # Unequal votes leave no ties among the tags that score.
    votes = taught.T * random.uniform(0.5, 1, taught.T.shape)
    weights = taught * random.uniform(0.5, 1, taught.shape)
    expected = []
    for tags, true in zip(shown, truth, strict=True):
        scores = sum(votes[tag] @ weights / max(votes[tag].sum(), 1) for tag in tags)
        ranked = [tag for tag in np.argsort(-scores) if tag not in tags and scores[tag] > 0]
        expected.append(true[ranked[:5]].sum() / 5)
    voters, weights, truth = map(sparse.csr_array, (votes[shown.ravel()], weights, truth))
    assert _precision(voters, weights, shown, truth) == pytest.approx(expected)


def test_tags_that_only_their_photographer_uses_are_all_inflation():
    users = np.arange(200) // 10
    row = cooccurrence_inflation(trial(np.repeat(np.eye(20)[users], 7, axis=1)), users).row()
    assert (row["as split"], row["kept apart"], row["tested"]) == (1, 0, 100)


def test_tags_that_all_photographers_share_are_no_inflation():
    topics = np.arange(200) // 2 % 5
    labels = np.repeat(np.eye(5)[topics], 7, axis=1)
    row = cooccurrence_inflation(trial(labels), np.arange(200) // 10).row()
    assert (row["as split"], row["kept apart"], row["inflation"]) == (1, 1, 0)


def test_photos_with_few_tags_give_no_figure():
    assert cooccurrence_inflation(trial(np.ones((200, 3))), np.arange(200)) is None
