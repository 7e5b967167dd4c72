"""The expected values are those of WordNet 3.0's own files."""

from importlib import resources

import pytest

from kintag.tags.wordnet import popular_nouns, wordnet


def test_senses_come_in_order_with_their_category_and_uses():
    senses = wordnet().senses("sea")
    assert [(sense.category, sense.uses) for sense in senses] == [
        ("object", 37),
        ("quantity", 3),
        ("phenomenon", 0),
    ]
    assert set(wordnet().words(senses[1].synset)) == {"ocean", "sea"}


@pytest.mark.parametrize("spelling", ["newyork", "New York", "new_york", "NEW-YORK"])
def test_a_name_is_found_in_any_spelling(spelling):
    city = wordnet().senses(spelling)[0]
    assert city.category == "location"
    assert city.is_proper
    assert city.is_instance
    assert wordnet().spelling(spelling) == "new york"


@pytest.mark.parametrize(
    ("plural", "base"),
    [("mice", "mouse"), ("churches", "church"), ("poppies", "poppy"), ("firemen", "fireman")],
)
def test_plurals_lead_to_their_base_forms(plural, base):
    assert wordnet().base_forms(plural)[0] == base


def test_words_that_are_no_plurals_or_no_nouns():
    assert wordnet().base_forms("grass") == []
    assert wordnet().senses("beautiful") == []
    assert wordnet().other_uses("beautiful") > 0
    assert wordnet().other_uses("giraffe") is None


def test_parents_and_ancestors():
    poodle, dog, animal = (wordnet().senses(w)[0].synset for w in ("poodle", "dog", "animal"))
    assert wordnet().parents(poodle) == [dog]
    assert animal in wordnet().ancestors(poodle)


def test_popular_nouns_are_familiar_words_of_their_categories():
    nouns = popular_nouns(["animal", "food"], 200)
    firsts = [wordnet().senses(noun)[0] for noun in nouns]
    assert len(set(nouns)) == 200
    assert {"horse", "dog", "bread"} <= set(nouns)
    assert {sense.category for sense in firsts} == {"animal", "food"}
    assert nouns[:50] == popular_nouns(["animal", "food"], 50)


def test_popular_nouns_leave_out_the_jargon_of_the_corpus():
    nouns = set(popular_nouns(["animal", "artifact", "body", "food", "plant", "substance"], 2000))
    assert {"umbrella", "camel", "carrot", "guitar", "lion", "banana"} <= nouns
    assert not {"alkylbenzenesulfonate", "arcus senilis", "pseudophloem", "radiochlorine"} & nouns


def test_princetons_notice_ships_with_the_table():
    notice = resources.files("kintag.tags").joinpath("WORDNET_LICENSE").read_text()
    assert "WordNet 3.0 Copyright 2006 by Princeton University" in notice
