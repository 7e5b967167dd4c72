import pytest

from kintag.tags.kinds import unseen_kind

EXPECTED = {
    None: "flower, sunset, park, home, red, bear, turkey, Palm Trees, old red car, Paris|Bridge",
    "place": "europe, newyork, nyc, Kraków, Nile, north, madridbynight, geo:lat=1, Trips|Kenya",
    "time": "2010, 1980s, 2019-07-14, june2015, tuesday, winter, night",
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
