import numpy as np
import pytest
from scipy import stats

from kintag.evaluate.measures import measure
from kintag.evaluate.resampling import Estimate, resample


def draw(random, photos, skills=(1.0,)):
    """A truth, and scores from models of the given skills that share most of their noise."""
    truth = random.random((photos, 4)) < 0.3
    shared = random.normal(size=truth.shape)
    return truth, [s * truth + shared + 0.3 * random.normal(size=truth.shape) for s in skills]


def mean_ap(truth, scores, counts=None):
    return measure(truth, scores, at=(), counts=counts).averages["mAP"]


def test_the_interval_of_a_mean_is_the_textbook_one():
    sample = np.random.default_rng(0).random(400)
    estimate = Estimate(sample @ resample(np.arange(400)) / 400)
    expected = stats.t.interval(0.95, 399, sample.mean(), stats.sem(sample))
    assert estimate.interval() == pytest.approx(expected, abs=0.003)


def test_intervals_cover_the_true_value_about_as_often_as_they_say():
    random = np.random.default_rng(0)
    truth, [scores] = draw(random, 200_000)
    true_value = mean_ap(truth, scores).value
    counts = resample(np.arange(500), 200)
    parts = zip(np.split(truth[:100_000], 200), np.split(scores[:100_000], 200), strict=True)
    intervals = [mean_ap(*part, counts).interval() for part in parts]
    assert 0.89 < np.mean([low <= true_value <= high for low, high in intervals]) < 0.99


@pytest.mark.parametrize(("skill", "fewest", "most"), [(1.0, 0.01, 0.1), (1.15, 0.9, 1)])
def test_the_paired_test_finds_real_differences_and_few_others(skill, fewest, most):
    random = np.random.default_rng(1)
    counts = resample(np.arange(500), 200)
    found = []
    for _ in range(150):
        truth, (first, second) = draw(random, 500, (1.0, skill))
        found.append((mean_ap(truth, first, counts) - mean_ap(truth, second, counts)).p_value())
    assert fewest <= np.mean(np.array(found) < 0.05) <= most


@pytest.mark.parametrize("difference", [-0.4, -0.15, 0.05, 0.12, 0.4])
def test_the_test_agrees_with_a_lopsided_interval(difference):
    estimate = Estimate(np.append(difference, np.random.default_rng(0).exponential(0.1, 1000)))
    low, high = estimate.interval(-1)
    assert (estimate.p_value() < 0.05) == (low > 0 or high < 0)


def test_a_model_does_not_differ_from_itself():
    truth, [scores] = draw(np.random.default_rng(0), 50)
    estimate = mean_ap(truth, scores, resample(np.arange(50), 100))
    assert (estimate - estimate).p_value() == 1


def test_copies_within_a_group_do_not_narrow_the_interval():
    truth, [scores] = draw(np.random.default_rng(0), 60)
    copies = np.repeat(np.arange(60), 10)
    assert mean_ap(truth[copies], scores[copies], resample(copies)).interval() == pytest.approx(
        mean_ap(truth, scores, resample(np.arange(60))).interval()
    )
