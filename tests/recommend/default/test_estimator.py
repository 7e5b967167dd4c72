from datetime import datetime, timedelta

import numpy as np
import pytest

from kintag.errors import KintagError
from kintag.recommend import DefaultRecommender, History, Sum

KINDS = 6
START = datetime(2020, 1, 1)


@pytest.fixture(scope="module")
def model(collection_of):
    """Each photo has one tag for its look, user, place and season, which no other gives away."""
    random = np.random.default_rng(0)
    look, user, place, season = random.integers(KINDS, size=(4, 600))
    kinds = {"look": look, "user": user, "place": place, "season": season}
    photos = collection_of(
        [[f"{kind}{of[row]}" for kind, of in kinds.items()] for row in range(600)],
        user=[f"u{number}" for number in user],
        taken=[START + timedelta(days=100 * int(s) + 50 * random.random()) for s in season],
        lat=10.0 * place,
        lon=random.normal(0, 0.01, 600),
    )
    embeddings = np.eye(16)[look] + random.normal(0, 0.1, (600, 16))
    embeddings /= np.linalg.norm(embeddings, axis=1, keepdims=True)
    embeddings[:20], embeddings[20:40] = 0, np.nan
    return DefaultRecommender().fit(History.of(photos, embeddings))


SIGNALS = {
    "look2": {"embedding": np.eye(16)[2]},
    "user3": {"user": "u3"},
    "place4": {"lat": 40.0, "lon": 0.0},
    "season1": {"taken": START + timedelta(days=120)},
}


@pytest.mark.parametrize("tag", SIGNALS)
def test_each_signal_is_used_alone(model, tag):
    best, second = model.recommend([], top=2, **SIGNALS[tag])
    assert best.tag == tag
    assert best.score > max(0.7, second.score + 0.25)


def test_signals_add_up(model):
    everything = {name: value for signal in SIGNALS.values() for name, value in signal.items()}
    assert {tag for tag, _ in model.recommend([], top=4, **everything)} == set(SIGNALS)


def test_a_score_is_a_chance(model):
    scores = dict(model.recommend(["look0"], top=30))
    assert np.mean([scores[f"place{n}"] for n in range(KINDS)]) == pytest.approx(1 / 6, abs=0.05)
    assert scores["look1"] < 0.08


def test_an_unusable_embedding_is_ignored_and_a_wrong_one_refused(model):
    assert model.recommend(["user1"], embedding=np.full(16, np.nan)) == model.recommend(["user1"])
    with pytest.raises(KintagError, match=r"shape \(16,\)"):
        model.recommend([], embedding=np.ones(5))


def test_a_name_speaks_for_a_tag_whose_examples_do_not(collection_of):
    photos = collection_of([["kite"], ["boat"], ["boat"]])
    names = {"kite": [0, 1, 0], "boat": [0, 0, 1]}
    history = History.of(
        photos, np.eye(3)[[0, 0, 0]], names=lambda tags: np.array([names[tag] for tag in tags])
    )
    model = DefaultRecommender().fit(history)
    for tag, name in names.items():
        assert model.recommend([], embedding=np.array(name))[0].tag == tag


def test_tags_pasted_on_many_photos_count_once(collection_of):
    tags = [["tower", "mytrip"]] * 50 + [["tower", "paris"]] * 10
    history = History.of(collection_of(tags, user=["bulk"] * 50 + list("abcdefghij")))
    assert Sum().fit(history).recommend(["tower"])[0].tag == "mytrip"
    assert DefaultRecommender().fit(history).recommend(["tower"], user="new")[0].tag == "paris"
