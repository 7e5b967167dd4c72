import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from kintag.annotate.default.incomplete import Belief, completeness, posterior

PRIOR = Belief(np.array([[1.0, 0, 0]]), 4 * np.eye(3)[None])


def planted(rate, photos=6000):
    random = np.random.default_rng(0)
    x = random.normal(size=photos).astype(np.float32)
    shown = random.random(photos) < expit(4 * x - 2)
    return x, shown, (shown & (random.random(photos) < rate)).astype(np.int8)


def fit(x, labels):
    return posterior(x[None, None], labels[None], np.ones((1, len(x))), PRIOR, np.zeros(1)).mean[0]


@pytest.mark.parametrize("rate", [0.2, 0.6, 0.95])
def test_recovers_how_often_a_tag_is_applied(rate):
    x, _, labels = planted(rate)
    slope, intercept, g = fit(x, labels)
    assert completeness(g, 0) == pytest.approx(rate, abs=0.04)
    assert -intercept / slope == pytest.approx(0.5, abs=0.1)


def test_reaches_the_optimum_that_scipy_finds_with_rejections():
    x, shown, labels = planted(0.4, 800)
    labels[~shown & (x > 0.3)] = -1

    def loss(v):
        p = expit(v[0] * x + v[1])
        chances = np.select([labels > 0, labels < 0], [expit(v[2]) * p, 1 - p], 1 - expit(v[2]) * p)
        return -np.log(chances).sum() + ((v - PRIOR.mean[0]) ** 2).sum() / 8

    np.testing.assert_allclose(fit(x, labels), minimize(loss, PRIOR.mean[0]).x, atol=0.03)
