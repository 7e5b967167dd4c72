"""What every recommender promises."""

from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kintag.annotate.storage import load, save
from kintag.errors import KintagError
from kintag.recommend import History, Popular, Recommender
from kintag.recommend.models import MODELS, make_recommender

TAGS = ["beach", "SAND", "moss", "deer", "Places|Osaka", "Places", "nowhere", " ", "|"]


@pytest.fixture(scope="module", params=MODELS)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def model(name, topics):
    return make_recommender(name).fit(History.of(topics))


def tags(model, *arguments, **options):
    return [tag for tag, _ in model.recommend(*arguments, **options)]


def test_it_finds_the_rest_of_a_topic(model):
    if isinstance(model, Popular):
        assert model.recommend(["forest", "moss"], top=1) == [("holiday", 0.5)]
    else:
        found = tags(model, ["forest", "moss"], user="u1", top=3)
        assert set(found) == {"fern", "Animals|Deer", "holiday"}


@given(st.lists(st.sampled_from(TAGS), max_size=4), st.integers(1, 15))
def test_a_list_is_full_sorted_and_new(model, chosen, top):
    found = model.recommend(chosen, user="u0", top=top)
    names, scores = [tag.lower() for tag, _ in found], [score for _, score in found]
    assert min(top, 13 - len(chosen)) <= len(set(names)) == len(found) <= top
    assert scores == sorted(scores, reverse=True)
    assert all(0 <= score < np.inf for score in scores)
    assert set(names).isdisjoint(tag.lower() for tag in chosen)
    assert found[:1] == model.recommend(chosen, user="u0", top=1)


def test_order_spelling_and_unknown_tags_change_nothing(model):
    expected = model.recommend(["beach", "sand"], user="u0")
    assert model.recommend([" SAND", "zzyzx", "Beach", "beach"], user="u0") == expected
    assert model.recommend("beach", user="u0") == model.recommend(["beach"], user="u0")


@pytest.mark.parametrize(
    ("prefix", "expected"),
    [
        ("f", {"forest", "fern"}),
        ("ETRE", {"Places|Étretat"}),
        ("pl", {"Places|Étretat", "Places|Osaka"}),
        ("places|o", {"Places|Osaka"}),
        ("Places|", {"Places|Étretat", "Places|Osaka"}),
        ("s", {"street"}),
        ("eer", set()),
    ],
)
def test_a_prefix_matches_the_start_of_any_level(model, prefix, expected):
    assert set(tags(model, ["sand"], prefix=prefix)) == expected


def test_a_barred_tag_makes_way_for_the_next(model):
    first, *rest = tags(model, ["taxi"], user="u2", top=4)
    assert tags(model, ["taxi"], user="u2", barred=[first.upper(), "zzyzx"], top=3) == rest


def test_a_leaf_stands_for_its_tag(model):
    assert model.recommend(["deer"], user="u1") == model.recommend(["Animals|Deer"], user="u1")


def test_what_lies_above_a_given_tag_is_not_new(name, collection_of):
    photos = [["Animals|Pets|Dog", "Animals|Pets", "Animals", "Pets", "lead"]] * 3
    model = make_recommender(name).fit(History.of(collection_of(photos)))
    assert tags(model, ["Animals|Pets|Dog"]) == ["lead"]
    assert set(tags(model, ["Animals|Pets|Cat"])) == {"lead", "Animals|Pets|Dog"}


@pytest.mark.parametrize(
    ("photos", "expected"),
    [
        ([], []),
        ([None, []], []),
        ([["a"]], []),
        ([["a"], None, ["b"]], ["b"]),
        ([["a", "b"]], ["b"]),
    ],
)
@pytest.mark.parametrize("width", [0, 3])
def test_tiny_collections(name, collection_of, photos, expected, width):
    embeddings = np.eye(3)[: len(photos)] if width else None
    model = make_recommender(name).fit(History.of(collection_of(photos), embeddings))
    everything = {"user": "ann", "taken": datetime(2020, 1, 1, tzinfo=UTC), "lat": 1, "lon": 2}
    assert tags(model, ["a"]) == expected
    assert tags(model, ["a"], embedding=np.eye(3)[0], **everything) == expected


def test_fitting_again_or_loading_gives_the_same_answers(name, model, topics, tmp_path):
    save(model, tmp_path / "model.npz")
    again = make_recommender(name).fit(History.of(topics))
    for other in (again, load(tmp_path / "model.npz", Recommender)):
        assert other.recommend(["taxi"], user="u2") == model.recommend(["taxi"], user="u2")


def test_misuse_is_explained(name, model, topics):
    with pytest.raises(KintagError, match="Fit the recommender"):
        make_recommender(name).recommend(["beach"])
    with pytest.raises(KintagError, match="at least 1"):
        model.recommend(["beach"], top=0)
    with pytest.raises(KintagError, match="120 photos need embeddings"):
        History.of(topics, np.ones((3, 2)))
