from itertools import permutations

import ir_measures
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics

from kintag.errors import KintagError
from kintag.evaluate.measures import measure, pooled_rates
from kintag.evaluate.resampling import once, resample

seeds = st.integers(0, 10_000)


def problem(seed, photos=30, tags=8, levels=None):
    """A truth in which every tag occurs, and scores that tie if there are few `levels`."""
    random = np.random.default_rng(seed)
    truth = random.random((photos, tags)) < 0.25
    truth[random.integers(photos, size=tags), np.arange(tags)] = True
    scores = random.random(truth.shape) + 0.3 * truth
    return truth, np.round(scores * levels) if levels else scores


def values(measures):
    return {name: estimate.value for name, estimate in measures.averages.items()}


def trec(truth, scores):
    """Mean AP and R-precision, with each row that has a relevant item as a query."""
    rows = np.flatnonzero(truth.any(axis=1))
    qrels = {str(q): {str(d): int(v) for d, v in enumerate(truth[q])} for q in rows}
    run = {str(q): {str(d): float(v) for d, v in enumerate(scores[q])} for q in rows}
    found = ir_measures.calc_aggregate([ir_measures.AP, ir_measures.Rprec], qrels, run)
    return pytest.approx((found[ir_measures.AP], found[ir_measures.Rprec]))


@given(seeds)
def test_ranking_measures_agree_with_ir_measures(seed):
    truth, scores = problem(seed)
    found = values(measure(truth, scores))
    assert (found["mAP"], found["BEP"]) == trec(truth.T, scores.T)
    assert (found["iAP"], found["iBEP"]) == trec(truth, scores)


@given(seeds)
def test_average_precision_with_ties_agrees_with_scikit_learn(seed):
    truth, scores = problem(seed, levels=3)
    found = measure(sparse.csr_array(truth), scores)
    tagged = truth.any(axis=1)
    assert found.by_tag["AP"][:, 0] == pytest.approx(
        metrics.average_precision_score(truth, scores, average=None)
    )
    assert found.averages["iAP"].value == pytest.approx(
        metrics.label_ranking_average_precision_score(truth[tagged], scores[tagged])
    )


@given(seeds, st.integers(1, 10))
def test_top_tag_measures_agree_with_scikit_learn(seed, n):
    truth, scores = problem(seed)
    chosen = (-scores).argsort().argsort() < n
    p, r, f1, _ = metrics.precision_recall_fscore_support(truth, chosen, zero_division=0)
    found = measure(truth, scores, at=[n])
    assert found.by_tag[f"F1@{n}"][:, 0] == pytest.approx(f1)
    assert [values(found)[f"{name}@{n}"] for name in ("P", "R", "F1", "N+")] == pytest.approx(
        [p.mean(), r.mean(), 2 / (1 / p.mean() + 1 / r.mean()), np.mean(r > 0)]
    )


@given(seeds)
def test_the_order_of_photos_and_tags_changes_nothing(seed):
    truth, scores = problem(seed, levels=2)
    shuffle = np.ix_(*map(np.random.default_rng(seed).permutation, truth.shape))
    assert values(measure(truth[shuffle], scores[shuffle], at=[2])) == pytest.approx(
        values(measure(truth, scores, at=[2]))
    )


@given(seeds)
def test_break_even_precision_is_the_mean_over_all_orders_of_a_tie(seed):
    truth, scores = (array[:, 0] for array in problem(seed, photos=5, tags=1, levels=2))
    orders = [sorted(order, key=lambda i: -scores[i]) for order in permutations(range(5))]
    expected = np.mean([truth[order[: truth.sum()]].mean() for order in orders])
    assert values(measure(truth[:, None], scores[:, None]))["BEP"] == pytest.approx(expected)


def test_equal_scores_earn_what_chance_would():
    truth = np.array([[1, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]], bool)
    found = values(measure(truth, np.zeros((4, 4)), at=[1]))
    assert found["mAP"] == found["BEP"] == found["P@1"] == pytest.approx((2 / 4 + 1 / 4) / 2)
    assert found["R@1"] == found["iBEP"] == pytest.approx(1 / 4)
    assert found["N+@1"] == pytest.approx((1 - 0.75**2 + 0.25) / 2)


def test_a_missing_score_ranks_last_and_is_never_given():
    truth = np.array([[1, 1], [0, 0]], bool)
    found = measure(truth, np.array([[0.5, np.nan], [-3.0, -3.0]]), at=[2])
    assert found.by_tag["AP"][:, 0].tolist() == [1, 0.5]
    assert found.by_tag["R@2"][:, 0].tolist() == [1, 0]


def test_a_tag_that_no_photo_has_takes_places_but_is_not_averaged():
    truth = np.array([[1, 0], [1, 0]], bool)
    found = values(measure(truth, np.array([[0.9, 0.1], [0.1, 0.9]]), at=[1]))
    assert (found["mAP"], found["P@1"], found["R@1"], found["N+@1"]) == (1, 1, 0.5, 1)


@given(seeds)
def test_a_resample_is_measured_as_if_its_photos_were_repeated(seed):
    truth, scores = problem(seed, levels=4)
    counts = resample(np.arange(len(truth)) // 2, resamples=3, seed=seed)
    found = measure(truth, scores, at=[2], counts=counts)
    drawn = np.repeat(np.arange(len(truth)), counts[:, 3])
    assert {name: e.values[3] for name, e in found.averages.items()} == pytest.approx(
        values(measure(truth[drawn], scores[drawn], at=[2]))
    )


def test_pooled_rates_are_scikit_learns_micro_averages():
    truth, scores = problem(0)
    rates = pooled_rates(truth, scores > 0.8, once(len(truth)))
    expected = metrics.precision_recall_fscore_support(truth, scores > 0.8, average="micro")
    assert [rate.value for rate in rates] == pytest.approx(expected[:2])


def test_arrays_of_different_shapes_are_refused():
    with pytest.raises(KintagError, match="photos, tags"):
        measure(np.ones((3, 2), bool), np.ones((2, 3)))


def test_no_tags_a_photo_and_intervals_without_resamples_are_refused():
    with pytest.raises(KintagError, match="at least 1 tag"):
        measure(np.eye(2, dtype=bool), np.eye(2), at=[0])
    with pytest.raises(KintagError, match="need resamples"):
        measure(np.eye(2, dtype=bool), np.eye(2)).averages["mAP"].interval()
