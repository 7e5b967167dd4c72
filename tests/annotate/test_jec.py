import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kintag.annotate.jec import JEC


@given(seed=st.integers(0, 999), density=st.sampled_from([0.1, 0.3, 0.6]), count=st.integers(1, 6))
def test_transfers_the_tags_that_the_greedy_rule_would(seed, density, count):
    random = np.random.default_rng(seed)
    places, labels = random.random((30, 1)), (random.random((30, 12)) < density).astype(int)
    nearest, *others = np.argsort(places[:, 0])[:10]
    votes, together = labels[others].sum(axis=0), labels.T @ labels @ labels[nearest]

    def priority(tag):
        if labels[nearest, tag]:
            return 2, labels[:, tag].sum()
        return (1, votes[tag] * together[tag]) if votes[tag] * together[tag] else (0, votes[tag])

    offered = [tag for tag in range(12) if labels[nearest, tag] or votes[tag]]
    expected = sorted(offered, key=priority, reverse=True)[:count]
    predicted = JEC(n_tags=count).fit(places, labels).predict([[0.0]])[0]
    assert set(np.flatnonzero(predicted)) == set(expected)
