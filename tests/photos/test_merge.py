from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kintag.photos.find import File, PhotoFiles, find_photos
from kintag.photos.merge import merge
from kintag.photos.metadata import Metadata, read_metadata


def files_of(paths):
    """A photo whose files were changed in the order of `paths`."""
    files = [File(path, 1, time, time) for time, path in enumerate(paths)]
    images = tuple(file for file in files if not file.path.endswith(".xmp"))
    return PhotoFiles(images[0].path, images, tuple(file for file in files if file not in images))


def scans(*states):
    """The tags after a scan of each state. A file is its tags, a Metadata, or None: unreadable."""
    before, tags = {}, ()
    for state in states:
        readings = {
            path: Metadata(tuple(value.split())) if isinstance(value, str) else value
            for path, value in state.items()
            if value is not None
        }
        tags = merge(files_of(state), readings, before, tags).tags
        before = {path: old for path, old in before.items() if path in state} | readings
    return " ".join(tags)


@pytest.mark.parametrize(
    ("state", "tags"),
    [
        ({"a.jpg": "typo", "a.xmp": "fixed"}, "fixed"),
        ({"a.jpg": "dog", "a.xmp": ""}, "dog"),
        ({"a.jpg": "dog", "a.xmp": None}, "dog"),
        ({"a.jpg": "dog", "a.xmp": Metadata(machine_tags=("darktable|changed",))}, "dog"),
        ({"a.jpg": "dog sea", "a.xmp": Metadata(machine_tags=("Sea",))}, "dog"),
        ({"a.jpg": "", "a.jpg.xmp": "old", "a.xmp": "new"}, "new"),
        ({"a.jpg": "", "a.xmp": "old", "a.jpg.xmp": "new"}, "new"),
        ({"a.jpg": "dog", "a.dng": "hidden", "a.xmp": "sea"}, "dog sea"),
        ({"a.jpg": "hidden", "a.dng": "sea", "a.jpg.xmp": "dog"}, "dog sea"),
        ({"a.jpg": "Pets dog sea", "a.dng": "Pets|Dog"}, "Pets|Dog sea"),
        ({"a.jpg": "Pets Pets|Dog"}, "Pets Pets|Dog"),
    ],
)
def test_first_sight(state, tags):
    assert scans(state) == tags


@pytest.mark.parametrize(
    ("later", "tags"),
    [
        ({"a.jpg": "dog typo sea", "a.xmp": "dog fixed"}, "dog fixed sea"),
        ({"a.jpg": "typo", "a.xmp": "dog fixed"}, "fixed"),
        ({"a.jpg": "dog typo", "a.xmp": "Dog"}, "Dog"),
        ({"a.jpg": "dog typo", "a.xmp": ""}, ""),
        ({"a.jpg": "dog fixed", "a.xmp": "dog"}, "dog fixed"),
        ({"a.jpg": "dog typo", "a.xmp": None}, "dog fixed"),
        ({"a.jpg": Metadata(damage="its XMP is damaged"), "a.xmp": "dog fixed"}, "dog fixed"),
        ({"a.jpg": "dog typo"}, "dog typo"),
        ({"a.jpg": "dog typo", "a.xmp": "dog fixed", "a.jpg.xmp": "dog cat"}, "cat dog"),
        ({"a.jpg": "dog typo", "a.jpg.xmp": "older", "a.xmp": "dog fixed"}, "dog fixed"),
        ({"b.jpg": "dog typo", "b.xmp": "dog fixed"}, "dog fixed"),
    ],
)
def test_later_changes(later, tags):
    assert scans({"a.jpg": "dog typo", "a.xmp": "dog fixed"}, later) == tags


def test_a_new_sidecar_wins_over_the_embedded_keywords():
    assert scans({"a.jpg": "dog typo"}, {"a.jpg": "dog typo", "a.xmp": "dog fixed"}) == "dog fixed"


def test_a_twin_brings_its_tags_and_takes_them_away():
    alone, pair = {"a.jpg": "dog"}, {"a.jpg": "dog", "a.nef": "", "a.xmp": "sea"}
    assert scans(alone, pair) == "dog sea"
    assert scans(alone, pair, alone) == "dog"


def test_a_sidecar_that_is_readable_again_hides_nothing_that_was_embedded_since():
    states = [("", "dog"), ("sea", "dog"), ("sea", None), ("sea", "cat dog")]
    assert scans(*({"a.jpg": image, "a.xmp": text} for image, text in states)) == "cat dog sea"


def test_a_reviewed_tag_becomes_the_users_own():
    unreviewed = Metadata(("dog",), ("sea",))
    assert scans({"a.jpg": "", "a.xmp": unreviewed}, {"a.jpg": "", "a.xmp": "dog sea"}) == "dog sea"


words = st.sets(st.sampled_from(["a", "b", "c", "a|b"])).map(lambda tags: " ".join(sorted(tags)))
states = st.fixed_dictionaries(
    {"a.jpg": words}, optional={"a.nef": words, "a.xmp": words, "a.jpg.xmp": words}
)


@given(states, states)
def test_a_scan_that_finds_no_change_changes_nothing(first, second):
    assert scans(first, second, second) == scans(first, second)


@given(st.lists(words, min_size=1, max_size=4))
def test_a_lone_file_always_has_its_own_tags(history):
    assert set(scans(*({"a.jpg": tags} for tags in history)).split()) == set(history[-1].split())


def test_circumstances_come_from_the_sidecar_and_else_from_the_image():
    noon = datetime(2020, 5, 6, 12)
    readings = {
        "a.jpg": Metadata(people=("Guest",), taken=noon, lat=1, lon=2, creator="Studio"),
        "a.xmp": Metadata(people=("Host",), taken=datetime(2020, 5, 6), lat=3, lon=4),
    }
    expected = Metadata(people=("Guest", "Host"), taken=noon, lat=3, lon=4, creator="Studio")
    assert merge(files_of(readings), readings) == expected


def test_real_sidecars_win(shared):
    root, tags = shared / "photo-files", {}
    for photo in find_photos(root).photos:
        files = photo.images + photo.sidecars
        readings = {file.path: read_metadata(root / file.path) for file in files}
        tags[photo.path] = merge(photo, readings).tags
    assert tags["photoshop.jpg"] == ("coffee", "computer", "desk")
    assert tags["digikam8_conflict.JPG"] == ("Travel",)
    assert tags["made_darktable.jpg"] == ("AC/DC", "Nature|Flowers|Anemone", "Orte|Föhr")
