from datetime import datetime, timedelta

import numpy as np
import pytest

from kintag.recommend import DefaultRecommender, History
from kintag.recommend.variants import variant_groups

NEW_YORK = [["newyork", "nyc", "ny", "newyorkcity", "taxi", "taxis"]] * 6 + [
    ["newyork", "street"],
    ["newyork", "centralpark", "taxi"],
]


def same(collection, first, second, names=None):
    history = History.of(collection)
    vectors = names and np.array([names[history.vocabulary.tags[c]] for c in history.commonest])
    numbers = variant_groups(history, vectors)
    return numbers[history.vocabulary.column(first)] == numbers[history.vocabulary.column(second)]


@pytest.mark.parametrize(
    ("common", "rare", "expected"),
    [
        ("flower", "Flowers", True),
        ("São Paulo", "saopaulo", True),
        ("autumn", "fall", True),
        ("gray", "grey", True),
        ("blackandwhite", "bw", True),
        ("london", "londres", True),
        ("dog", "perro", True),
        ("Animals|Dog", "dogs", True),
        ("sky", "clouds", False),
        ("sunset", "sun", False),
        ("london", "shoreditch", False),
        ("nikond40", "nikond80", False),
        ("dog", "dogpark", False),
        ("Plants|Rose", "People|Rose", False),
    ],
)
def test_tags_that_several_people_use_together(collection_of, common, rare, expected):
    photos = collection_of([[common, rare]] * 4 + [[common]] * 4, user=list("abcdefgh"))
    assert same(photos, common, rare) == expected


@pytest.mark.parametrize(
    ("other", "expected"), [("Animals|Pets|Dogs", True), ("Food|Dog", False), ("Food|Perro", False)]
)
def test_branches_part_variants_unless_one_lies_in_the_other(collection_of, other, expected):
    photos = collection_of([["Animals|Dog", other]] * 4 + [["Animals|Dog"]], user=list("abcde"))
    assert same(photos, "Animals|Dog", other) == expected


def test_a_new_tag_does_not_stand_for_its_namesake_in_another_branch(collection_of):
    model = DefaultRecommender().fit(History.of(collection_of([["Plants|Rose", "thorn"]] * 3)))
    assert model.knows("Garden|Plants|Roses")
    assert not model.knows("People|Rose")
    assert "Plants|Rose" in dict(model.recommend(["People|Rose"]))


def test_a_barred_tag_holds_back_no_variant(collection_of):
    history = History.of(collection_of([["dogs"], ["dogs"], ["dog"]]))
    assert [*dict(DefaultRecommender().fit(history).recommend(barred=["dogs"]))] == ["dog"]


def test_likeness_alone_is_not_enough(collection_of):
    assert not same(collection_of([["blackandwhite"], ["bw"]] * 4), "blackandwhite", "bw")


@pytest.mark.parametrize("user", [None, "ann"])
def test_one_persons_dog_is_not_a_translation(collection_of, user):
    taken = [datetime(2020, 1, 1) + timedelta(days=day) for day in range(8)]
    tags = [["Dog", "Bello"]] * 6 + [["Dog"]] * 2
    assert not same(collection_of(tags, user=[user] * 8, taken=taken), "Dog", "Bello")


def test_embedded_names_find_one_persons_translations(collection_of):
    photos = collection_of([["dog", "hund", "bello"]] * 3 + [["dog"]], user=["ann"] * 4)
    names = {"dog": [1, 0], "hund": [0.96, 0.28], "bello": [0.8, -0.6]}
    assert same(photos, "dog", "hund", names)
    assert not same(photos, "dog", "bello", names)


@pytest.fixture(scope="module")
def new_york(collection_of):
    return History.of(collection_of(NEW_YORK))


@pytest.mark.parametrize("given", ["newyork", "NY", "New York", "Greater New York"])
def test_default_offers_each_thing_once(new_york, given):
    found = [tag for tag, _ in DefaultRecommender().fit(new_york).recommend([given])]
    assert found[0] == "taxi"
    assert sorted(found) == ["centralpark", "street", "taxi"]


def test_synonyms_can_be_let_through(new_york):
    found = DefaultRecommender(synonyms=True).fit(new_york).recommend(["newyork"])
    assert {tag for tag, _ in found} == {"nyc", "ny", "newyorkcity", "taxi", "taxis"}


def test_a_synonym_that_is_being_typed_comes_last(collection_of):
    history = History.of(collection_of([*NEW_YORK, ["night"]]))
    found = [tag for tag, _ in DefaultRecommender().fit(history).recommend(["ny"], prefix="n")]
    assert found[0] == "night"
    assert set(found[1:]) == {"newyork", "nyc", "newyorkcity"}
