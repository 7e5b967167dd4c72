import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import Ridge

from kintag.annotate.default import ridge


@given(st.integers(0, 1000), st.lists(st.integers(1, 9), min_size=2, max_size=6))
def test_held_out_scores_equal_refitting_without(seed, sizes):
    random = np.random.default_rng(seed)
    shoots = np.repeat(np.arange(len(sizes)), sizes)
    x = random.normal(size=(len(shoots), 4)).astype(np.float32)
    y = (random.random((len(shoots), 2)) < 0.4).astype(np.float32)
    weights = random.uniform(0.2, 1, len(shoots))
    fit = ridge.fit_ridge(lambda rows: x[rows], 2 * np.eye(4), sparse.csr_array(y), weights, shoots)

    def refit(kept):
        return Ridge(2, fit_intercept=False).fit(x[kept], y[kept], weights[kept])

    np.testing.assert_allclose(fit.coefficients.T, refit(shoots >= 0).coef_, atol=1e-3)
    for shoot in range(len(sizes)):
        expected = refit(shoots != shoot).predict(x[shoots == shoot])
        np.testing.assert_allclose(fit.without_shoot[shoots == shoot], expected, atol=3e-3)
    expected = refit(np.arange(len(x)) > 0).predict(x[:1])
    np.testing.assert_allclose(fit.without_photo[:1], expected, atol=3e-3)


def test_blocks_do_not_cut_shoots(monkeypatch):
    random = np.random.default_rng(0)
    x, y = random.normal(size=(60, 5)).astype("f4"), sparse.csr_array(random.random((60, 2)) < 0.3)
    given = lambda rows: x[rows], np.eye(5), y.astype("f4"), np.ones(60), np.arange(60) // 7
    whole = ridge.fit_ridge(*given)
    monkeypatch.setattr(ridge, "BLOCK", 10)
    np.testing.assert_allclose(
        ridge.fit_ridge(*given).without_shoot, whole.without_shoot, atol=2e-3
    )
