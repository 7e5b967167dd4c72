import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from kintag.annotate import two_pass
from kintag.annotate.two_pass import TwoPassKNN


@given(seed=st.integers(0, 999), per_tag=st.integers(1, 6), decay=st.floats(0, 10))
def test_agrees_with_the_method_written_out(seed, per_tag, decay):
    random = np.random.default_rng(seed)
    places, labels = random.random((33, 2)), random.random((30, 5)) < 0.2
    labels[:2] = True

    def scores(photo):
        distances = cdist(places[[photo]], places[:30])[0]
        order = [j for j in np.argsort(distances) if j != photo]
        chosen = list({j for tag in labels.T for j in [j for j in order if tag[j]][:per_tag]})
        near = distances[chosen]
        votes = np.exp(-decay * (near - near.min()) / near.mean()) @ labels[chosen]
        return votes / votes.sum()

    everything = np.array([scores(photo) for photo in range(33)])
    model = TwoPassKNN(per_tag, decay=decay).fit(places[:30], labels)
    expected = everything[30:] / everything[:30].max(axis=0)
    np.testing.assert_allclose(model.decision_function(places[30:]), expected, rtol=1e-4)


def test_shortlists_change_little(monkeypatch):
    random = np.random.default_rng(0)
    places = random.normal(size=(1600, 12))
    labels = places[:1500, :8] + random.normal(0, 0.5, (1500, 8)) > np.linspace(1, 3, 8)
    exact = TwoPassKNN().fit(places[:1500], labels).decision_function(places[1500:])
    monkeypatch.setattr(two_pass, "MOST_EXACT", 1000)
    found = TwoPassKNN().fit(places[:1500], labels).decision_function(places[1500:])
    assert 0 < np.abs(found - exact).mean() < 0.002
