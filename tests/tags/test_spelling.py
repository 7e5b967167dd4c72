from hypothesis import given
from hypothesis import strategies as st

from kintag.tags.spelling import commonest_spellings, key, tidy


def test_tidying_composes_letters_and_drops_stray_spaces_and_levels():
    assert tidy(" Orte | |Fo\u0308hr\t Wyk|") == "Orte|Föhr Wyk"
    assert tidy(" | ") == ""


@given(st.text())
def test_a_tidy_tag_stays_as_it_is(text):
    assert tidy(tidy(text)) == tidy(text)


def test_letter_case_makes_no_new_tag_and_accents_do():
    assert key("STRASSE") == key("Straße")
    assert key("Bär") != key("Bar")


def test_the_commonest_spelling_wins_and_ties_go_by_sort_order():
    assert commonest_spellings(["Dog", "dog", "dog", "sea", "Sea"]) == {"dog": "dog", "sea": "Sea"}
