"""What other applications do to the files that Kintag wrote."""

import os
from itertools import product

import pytest
from library.writing.album import keywords
from photos.samples import bag, exiftool, packet

SUBJECT, HIERARCHY, TAGS_LIST = "XMP:Subject", "XMP:HierarchicalSubject", "XMP:TagsList"
# The fields that each application edits. It keeps the others as they are.
DIGIKAM, LIGHTROOM, IMMICH = (SUBJECT, HIERARCHY, TAGS_LIST), (SUBJECT, HIERARCHY), (TAGS_LIST,)
DARKTABLE = '<dt:xmp_version xmlns:dt="http://darktable.sf.net/">5</dt:xmp_version>'


def edit(path, fields, sign, *tags):
    exiftool(path, *(f"-{field}{sign}={tag}" for field in fields for tag in tags))


@pytest.mark.parametrize("fields", [DIGIKAM, LIGHTROOM, IMMICH, (SUBJECT,)])
def test_a_removed_tag_is_rejected_and_does_not_come_back(album, fields):
    album.accept("Mine")
    album.write("Beach", "Sky")
    edit(album / "a.jpg.xmp", fields, "-", "Beach", "Mine")
    assert (album.rejected("a.jpg"), album.tags("a.jpg")) == ({"Beach", "Mine"}, {"Old"})
    album.write("Beach", "Sky")
    assert keywords(album / "a.jpg.xmp") == [{"Old", "Sky"}] * 3 + [{"Sky"}]


@pytest.mark.parametrize(("fields", "name"), [(DIGIKAM, "c.jpg"), (LIGHTROOM, "a.jpg")])
def test_removing_the_only_suggestion_is_a_rejection_too(album, fields, name):
    album.write("Beach", embed=True)
    edit(album / name, fields, "-", "Beach")
    assert album.rejected(name) == {"Beach"}


@pytest.mark.parametrize(
    ("fields", "photo", "accepted"),
    [
        *product([DIGIKAM, LIGHTROOM], ["a.jpg", "c.jpg"], [False, True]),
        (IMMICH, "a.jpg", True),
        (IMMICH, "c.jpg", False),
    ],
)
def test_removing_the_only_new_tag_from_a_sidecar_rejects_it(album, fields, photo, accepted):
    if accepted:
        album.accept("Beach")
    album.write("Beach")
    edit(album / f"{photo}.xmp", fields, "-", "Beach")
    assert album.rejected(photo) == {"Beach"}
    album.write("Beach")
    assert not any("Beach" in field for field in keywords(album / f"{photo}.xmp"))


@pytest.mark.parametrize("older", [False, True])
def test_a_sidecar_that_is_put_back_does_not_reject_the_only_new_tag(album, older):
    path = album / "a.jpg.xmp"
    if older:
        edit(path, (HIERARCHY, TAGS_LIST), "+", "Old")
    backup, status = path.read_bytes(), path.stat()
    album.accept("Mine")
    album.write()
    path.write_bytes(backup)
    if older:
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert album.tags("a.jpg") == {"Old", "Mine"}


@pytest.mark.parametrize("accepted", [False, True])
def test_suggestions_that_all_vanish_a_second_time_are_rejected(album, accepted):
    if accepted:
        album.accept("Beach")
    for _ in range(2):
        assert album.rejected("a.jpg") == set()
        album.write("Beach", "Sky")
        edit(album / "a.jpg.xmp", LIGHTROOM, "-", "Beach", "Sky")
    assert album.rejected("a.jpg") == (set() if accepted else {"Beach", "Sky"})


@pytest.mark.parametrize("new", [("Mine", "Ours"), ()])
def test_an_application_that_missed_only_the_last_write_rejects_nothing(album, new):
    album.write("Beach")
    first = (album / "a.jpg.xmp").read_bytes()
    album.accept(*new)
    album.write("Beach", "Sky")
    (album / "a.jpg.xmp").write_bytes(first)
    assert (album.rejected("a.jpg"), album.tags("a.jpg")) == (set(), {"Old", *new})
    album.write("Beach", "Sky")
    assert keywords(album / "a.jpg.xmp")[1] == {"Old", "Beach", "Sky", *new}


def test_an_old_tag_does_not_live_on_in_the_field_that_kintag_added(album):
    album.write("Beach")
    edit(album / "a.jpg.xmp", LIGHTROOM, "-", "Old")
    assert album.tags("a.jpg") == set()


@pytest.mark.parametrize("written_again", [False, True])
def test_a_rejected_tag_that_the_user_adds_is_theirs(album, written_again):
    album.write("Beach", "Sky")
    edit(album / "a.jpg.xmp", LIGHTROOM, "-", "Beach")
    assert album.rejected("a.jpg") == {"Beach"}
    if written_again:
        album.write()
    edit(album / "a.jpg.xmp", LIGHTROOM, "+", "Beach")
    assert (album.rejected("a.jpg"), album.tags("a.jpg")) == (set(), {"Old", "Beach"})


def test_edits_count_in_a_file_that_kintag_never_wrote(album):
    album.reject("Beach")
    edit(album / "a.jpg.xmp", [SUBJECT], "+", "Beach")
    assert album.tags("a.jpg") == {"Old", "Beach"}
    edit(album / "a.jpg.xmp", [SUBJECT], "-", "Beach")
    assert album.rejected("a.jpg") == {"Beach"}


def test_saving_a_file_does_not_overturn_a_rejection_that_is_not_written_yet(album):
    album.write("Beach")
    album.reject("Beach", "Old")
    exiftool(album / "a.jpg.xmp", "-XMP:Rating=3")
    edit(album / "a.jpg", DIGIKAM, "+", "Old")
    assert album.rejected("a.jpg") == {"Beach", "Old"}


@pytest.mark.parametrize(
    "overwrite",
    [
        lambda path: path.write_bytes(packet(bag("dc:subject", "Inside"))),
        lambda path: path.write_bytes(packet()),
        lambda path: path.unlink(),
        lambda path: edit(path, LIGHTROOM, "-", "Mine", "Beach"),
    ],
)
def test_everything_vanishing_at_once_is_offered_again(album, overwrite):
    album.accept("Mine")
    album.write("Beach")
    overwrite(album / "b.jpg.xmp")
    assert (album.rejected("b.jpg"), album.tags("b.jpg")) == (set(), {"Inside", "Mine"})
    writing = album.write("Beach")
    (change,) = writing.changes
    assert "Mine" in change.added and change.unreviewed == ("Beach",)
    assert any("overwrote" in note for note in writing.notes)
    assert keywords(album / "b.jpg.xmp") == [{"Inside", "Mine", "Beach"}] * 3 + [{"Beach"}]


@pytest.mark.parametrize("has_read_them", [False, True])
def test_darktable_rejects_only_what_it_has_read(album, has_read_them):
    (album / "a.jpg.xmp").write_bytes(packet(bag("dc:subject", "Old"), DARKTABLE))
    album.write("Beach")
    if has_read_them:
        exiftool(album / "a.jpg.xmp", "-XMP:Rating=3")
        album.entries()
    edit(album / "a.jpg.xmp", LIGHTROOM, "-", "Beach")
    assert album.rejected("a.jpg") == ({"Beach"} if has_read_them else set())


def test_a_suggestion_stays_unreviewed_when_its_mark_is_dropped_or_left_behind(album):
    album.write("Beach")
    (album / "a.jpg.xmp").write_bytes(packet(bag("dc:subject", "Old", "Beach")))
    edit(album / "c.jpg", DIGIKAM, "+", "Beach")
    assert (album.tags("a.jpg"), album.tags("c.jpg")) == ({"Old"}, set())
    album.undo(unreviewed=True)
    assert not any(b"Beach" in data for data in album.files().values())


def test_a_sidecar_that_breaks_rejects_nothing(album):
    album.write("Beach", "Sky")
    sound = (album / "a.jpg.xmp").read_bytes()
    (album / "a.jpg.xmp").write_bytes(sound[:-30])
    assert list(album.undo().failed) == ["a.jpg.xmp"]
    (album / "a.jpg.xmp").write_bytes(sound)
    assert album.rejected("a.jpg") == set()
    assert [change.file for change in album.undo().changes] == ["a.jpg.xmp"]
