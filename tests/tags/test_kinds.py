import pytest

from kintag.tags.kinds import unseen_kind

EXPECTED = {
    None: "flower, sunset, park, home, red, bear, turkey, Palm Trees, old red car, Paris|Bridge",
    "place": "europe, newyork, nyc, Kraków, Nile, north, madridbynight, geo:lat=1, Trips|Kenya",
    "time": "2010, 1980s, 2019-07-14, june2015, tuesday, winter, morning",
    "camera": "d60, Canon, nikond7000, 85mm, f/2.8, iso400",
    "award": "excellentphotograph, goldmedalwinner, top20",
    "group": "5photosaday, project52, flickrfriday",
    "not a noun": "beautiful, explore, Italian, Einstein",
    "unknown word": "Geburtstag, 日本, zzxq",
}


@pytest.mark.parametrize(
    ("tag", "kind"), [(tag, kind) for kind, tags in EXPECTED.items() for tag in tags.split(", ")]
)
def test_the_kind_of_a_tag(tag, kind):
    assert unseen_kind(tag) == kind


@pytest.mark.parametrize(
    "tag",
    [
        *("pyramid", "jungle", "jersey", "bikini", "cheddar", "stage", "night", "F-16", "C-130"),
        *("football jersey", "penalty kick", "prize pig"),
    ],
)
def test_a_thing_is_kept_though_it_shares_its_name_with_something_unseen(tag):
    assert unseen_kind(tag) is None


@pytest.mark.parametrize("tag", ["cologne", "fez", "seine", "New Jersey", "cologneatnight"])
def test_a_well_known_place_outweighs_a_thing(tag):
    assert unseen_kind(tag) == "place"


def test_the_levels_above_a_tag_choose_its_meaning():
    assert (unseen_kind("Dates"), unseen_kind("Food|Fruit|Dates")) == ("time", None)
    assert (unseen_kind("Chihuahua"), unseen_kind("Dogs|Chihuahua")) == ("place", None)
    assert (unseen_kind("Birds|Turkey"), unseen_kind("Places|Turkey")) == (None, "place")


def test_best_inside_a_foreign_word_is_no_award():
    assert (unseen_kind("Bestellung"), unseen_kind("bestofcats")) == ("unknown word", "award")
