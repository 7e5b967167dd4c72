import numpy as np
import pytest
from scipy.optimize import minimize

from kintag.annotate.refine import Prior, most_telling, refine


@pytest.mark.parametrize("surprise", [1, 8])
def test_finds_the_optimum_of_the_same_model_written_with_weights(surprise):
    random = np.random.default_rng(0)
    x, odds = random.normal(size=(40, 6)), surprise * random.normal(size=40).clip(-1, 1)
    answers, prior = x[:, 0] > 0.3, Prior.of(x, examples=10)

    def logits(w):
        return (prior.slope + w[6]) * odds + (x - prior.centre) @ w[:6] + prior.offset + w[7]

    def loss(w):
        penalty = np.square(w / prior.spreads).sum() / 2
        return np.logaddexp(0, np.where(answers, -1, 1) * logits(w)).sum() + penalty

    direction, slope, offset = refine(prior, x, odds, answers).line
    expected = logits(minimize(loss, np.zeros(8)).x)
    np.testing.assert_allclose(slope * odds + x @ direction + offset, expected, atol=0.1)


def test_asks_about_each_doubtful_kind_of_photo_rather_than_the_sure_ones():
    kinds = np.repeat(np.arange(5), 20)
    x = np.eye(5)[kinds] + np.random.default_rng(0).normal(0, 0.02, (100, 5))
    odds = np.array([25.0, 0, 0, 0, -25])[kinds]
    fit = refine(Prior.of(x, 0), x[:0], odds[:0], np.zeros(0, bool))
    assert sorted(kinds[most_telling(fit, x, odds, np.ones(100), 3)]) == [1, 2, 3]
