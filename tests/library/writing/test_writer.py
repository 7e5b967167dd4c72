"""What a write puts where, and what an undo takes back."""

import os
import random
import shutil

import pytest
from library.writing.album import Album, exiftool_reads, keywords
from photos.samples import SUFFIXES, bag, exiftool, noise, packet, save

from kintag.errors import KintagError
from kintag.library.locate import take_over
from kintag.library.writing import run, steps
from kintag.library.writing.results import Change

DARKTABLE = '<dt:xmp_version xmlns:dt="http://darktable.sf.net/">5</dt:xmp_version>'
LIGHTROOM = '<crs:Version xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/">9</crs:Version>'


def raw(path):
    """A TIFF under a RAW's name, whose metadata reads as a RAW's does."""
    return save(path, noise(16, 16), format="TIFF")


def test_writes_the_complete_set_to_three_fields_and_marks_suggestions(album):
    album.accept("Animals|Dog", photos=["a.jpg"])
    writing = album.write("Beach")
    assert keywords(album / "a.jpg.xmp") == [
        {"Old", "Dog", "Beach"},
        {"Old", "Animals|Dog", "Beach"},
        {"Old", "Animals/Dog", "Beach"},
        {"Beach"},
    ]
    assert writing.changes[:2] == [
        Change("a.jpg", "a.jpg.xmp", False, ("Animals|Dog",), ("Beach",), ()),
        Change("b.jpg", "b.jpg.xmp", True, (), ("Beach",), ()),
    ]


def test_touches_no_photo_without_news(album):
    album.accept("New", photos=["c.jpg"])
    assert [change.file for change in album.write().changes] == ["c.jpg.xmp"]


@pytest.mark.parametrize("embed", [False, True])
def test_a_dry_run_foretells_the_write_and_a_second_write_does_nothing(album, embed):
    album.accept("New")
    album.reject("Inside", "Old")
    files = album.files()
    foretold = album.write("Beach", embed=embed, dry_run=True)
    assert album.files() == files
    assert album.write("Beach", embed=embed).changes == foretold.changes != []
    assert album.write("Beach", embed=embed).changes == album.write("Beach").changes == []
    foretold = album.undo(dry_run=True)
    assert album.undo().changes == foretold.changes != []


@pytest.mark.parametrize("seed", range(6))
def test_a_dry_run_foretells_any_write(album, seed):
    chance, tags = random.Random(seed), ["Old", "Inside", "Sea", "Sea|Wave", "Wave", "AC/DC"]
    raw(album / "b.NEF"), save(album / "d.jpg"), save(album / "d.png")
    (album / "b.xmp").write_bytes(packet(bag("dc:subject", "Raw", "st|cat")))
    (album / "d.xmp").write_bytes(packet(bag("lr:hierarchicalSubject", "Sea|Wave")))
    application = chance.choice([None, "lightroom", "digikam"])
    for _ in range(5):
        for photo in album.entries():
            album.accept(chance.choice(tags), photos=[photo], has=chance.random() < 0.6)
        suggested = chance.sample(tags, 2)
        foretold = album.write(*suggested, application=application, dry_run=True)
        writing = album.write(*suggested, application=application)
        assert (writing.changes, writing.failed) == (foretold.changes, {})


@pytest.mark.parametrize("embed", [False, True])
def test_a_dry_run_opens_no_file_whose_tags_plainly_change(album, monkeypatch, embed):
    monkeypatch.delattr(steps, "content")
    assert len(album.write("Beach", embed=embed, dry_run=True).changes) == 3 + embed


def test_a_dry_run_foretells_that_a_photos_fields_come_into_step(album):
    album.accept("Inside", photos=["b.jpg"])
    assert album.write(embed=True, dry_run=True).changes == album.write(embed=True).changes != []


def test_a_second_process_writes_the_same_and_names_its_failures(album, tmp_path, monkeypatch):
    (album / "c.jpg.xmp").write_bytes(b"<!DOCTYPE x>" + packet().partition(b"?>")[2])
    copy = Album(shutil.copytree(album.folder, tmp_path / "copy"))
    writing = album.write("Beach")
    monkeypatch.setattr(run, "_MANY_PHOTOS", 0)
    monkeypatch.setattr(run, "_PHOTOS_AT_ONCE", 1)
    assert copy.write("Beach") == writing and list(writing.failed) == ["c.jpg.xmp"]
    assert copy.files() == album.files()


def test_seeds_a_new_sidecar_with_the_embedded_keywords_and_rating(album):
    exiftool(album / "b.jpg", "-XMP:Rating=4", "-XMP:Label=Red", "-XMP:Subject+=st|cat")
    exiftool(album / "c.jpg", "-EXIF:Rating=2")
    album.write("Beach")
    found = exiftool_reads(album.folder)
    assert set(found["b.jpg.xmp"]["XMP-lr:HierarchicalSubject"]) == {"Inside", "Beach", "st|cat"}
    assert [found[f"{name}.jpg.xmp"]["XMP-xmp:Rating"] for name in "bc"] == ["4", "2"]
    assert found["b.jpg.xmp"]["XMP-xmp:Label"] == "Red"


def test_writes_a_tag_in_its_commonest_spelling(album):
    album.accept("Old", photos=["b.jpg"])
    album.accept("OLD", photos=["c.jpg"])
    album.write()
    assert keywords(album / "c.jpg.xmp")[0] == {"Old"}


@pytest.mark.parametrize("embed", [False, True])
def test_reviewing_takes_the_mark_or_the_tag_away(album, embed):
    album.write("Beach", "Sea|Wave", "Sky", embed=embed)
    album.accept("Beach")
    album.reject("Sea|Wave")
    album.write(embed=embed)
    assert keywords(album / ("c.jpg" if embed else "c.jpg.xmp")) == [{"Beach", "Sky"}] * 3 + [
        {"Sky"}
    ]


def test_says_when_a_decision_needs_embedding(album):
    album.write("Beach", embed=True)
    album.accept("Beach", photos=["c.jpg"])
    assert any("--embed" in note for note in album.write().notes)


def test_unreviewed_tags_teach_nothing_even_in_a_copy_without_the_index(album, tmp_path):
    album.write("Beach", "Animals|Dog")
    copy = Album(shutil.copytree(album.folder, tmp_path / "copy"))
    assert album.tags("a.jpg") == copy.tags("a.jpg") == {"Old"}
    copy.undo(unreviewed=True)
    assert keywords(copy / "a.jpg.xmp") == [{"Old"}] * 3 + [set()]


def test_undo_goes_back_one_write_at_a_time_and_keeps_the_decisions(album):
    states = [album.files()]
    for tag, embed in (("One", False), ("Two", True), ("Three", False)):
        album.accept(tag)
        album.write(embed=embed)
        states.append(album.files())
    for state in reversed(states[:-1]):
        album.undo()
        assert album.files() == state
    assert album.undo().changes == []
    assert (album.tags("b.jpg"), album.rejected("b.jpg")) == (
        {"Inside", "One", "Two", "Three"},
        set(),
    )
    assert len(album.write().changes) == 3


def test_undo_leaves_the_photo_the_tags_that_were_copied_to_its_sidecar(album):
    (album / "b.jpg.xmp").write_bytes(packet())
    album.write("Beach")
    album.undo()
    assert album.tags("b.jpg") == {"Inside"}


@pytest.mark.parametrize("name", ["a.jpg.xmp", "a.jpg"])
def test_undo_keeps_what_another_application_did_since(album, name):
    album.accept("Animals|Dog")
    album.write("Beach", embed=True)
    exiftool(album / name, "-XMP:Rating=5", "-XMP:Subject+=Theirs", "-XMP:Subject+=Animals")
    assert album.undo().failed == {}
    assert keywords(album / name) == [{"Old", "Theirs"}, {"Old"}, {"Old"}, set()]
    assert exiftool_reads(album / name)[name]["XMP-xmp:Rating"] == "5"
    assert album.tags("a.jpg") == {"Old", "Theirs", "Animals|Dog"}


def test_undo_brings_back_a_removed_tag_and_a_mark_after_an_outside_edit(album):
    album.write("Beach")
    album.accept("Beach")
    album.reject("Old")
    album.write()
    exiftool(album / "a.jpg.xmp", "-XMP:Rating=5")
    album.undo()
    assert keywords(album / "a.jpg.xmp") == [{"Old", "Beach"}] * 3 + [{"Beach"}]


@pytest.mark.parametrize("embed", [False, True])
def test_undoing_the_unreviewed_spares_decisions_and_restores_what_it_can(album, embed):
    files = album.files()
    album.accept("Mine", photos=["b.jpg"])
    album.write("Beach", embed=embed)
    album.write("Beach", "Sky", embed=embed)
    album.accept("Sky", photos=["b.jpg"])
    written = album.files()
    album.undo(unreviewed=True)
    changed = {name for name, data in album.files().items() if files.get(name) != data}
    assert changed == {"b.jpg" if embed else "b.jpg.xmp"}
    assert keywords(album / changed.pop())[0] == {"Inside", "Mine", "Sky"}
    assert album.rejected("a.jpg") == set()
    album.undo()
    assert album.files() == written


@pytest.mark.parametrize("deleted", [["c.jpg.xmp"], ["c.jpg", "c.jpg.xmp"]])
def test_undo_says_when_it_passes_over_a_write_of_which_nothing_is_left(album, deleted):
    for photo in ("a.jpg", "c.jpg"):
        album.accept("New", photos=[photo])
        album.write()
    for name in deleted:
        (album / name).unlink()
    foretold = album.undo(dry_run=True)
    assert [change.file for change in foretold.changes] == ["a.jpg.xmp"]
    assert "earlier" in foretold.notes[0] and album.undo() == foretold


def test_names_what_stands_in_a_new_sidecars_way(album):
    (album / "c.jpg.xmp").symlink_to("gone.xmp")
    assert "broken link" in album.write("Beach").failed["c.jpg.xmp"]


def test_undo_follows_a_renamed_photo(album):
    before = (album / "a.jpg.xmp").read_bytes()
    album.write("Beach")
    (album / "new").mkdir()
    for ending in (".jpg", ".jpg.xmp"):
        (album / f"a{ending}").rename(album / f"new/z.1{ending}")
    album.undo()
    assert (album / "new/z.1.jpg.xmp").read_bytes() == before


def test_undo_and_decisions_follow_a_photo_that_was_moved_and_edited(album):
    album.reject("Wrong", photos=["a.jpg"])
    album.write("Beach")
    for ending in (".jpg", ".jpg.xmp"):
        (album / f"a{ending}").rename(album / f"z{ending}")
    exiftool(album / "z.jpg.xmp", "-XMP:Rating=3")
    album.undo()
    assert (keywords(album / "z.jpg.xmp")[0], album.rejected("z.jpg")) == ({"Old"}, {"Wrong"})


def test_undo_and_decisions_stay_with_a_raw_whose_jpeg_comes_and_goes(album):
    raw(album / "d.NEF")
    album.reject("Wrong", photos=["d.NEF"])
    files = album.files()
    album.write("Beach")
    save(album / "d.jpg")
    assert album.rejected("d.jpg") == {"Wrong"}
    album.write("Beach")
    for name in ("d.jpg", "d.jpg.xmp"):
        (album / name).unlink()
    album.undo()
    assert (album.files(), album.rejected("d.NEF")) == (files, {"Wrong"})


def test_a_subfolder_writes_and_undoes_its_own_photos_only(album):
    (album / "sub").mkdir()
    save(album / "sub/d.jpg")
    album.accept("New")
    sub = Album(album / "sub")
    assert [change.file for change in sub.write().changes] == ["d.jpg.xmp"]
    album.write()
    assert [change.file for change in sub.undo().changes] == ["d.jpg.xmp"]
    assert (album / "c.jpg.xmp").exists()


def test_a_library_that_takes_over_another_can_undo_its_writes(album):
    files = album.files()
    outer = Album(album.folder.parent)
    outer.accept("Outer", photos=["photos/c.jpg"])
    album.accept("Inner")
    album.write("Beach")
    take_over(outer.location, outer.folder)
    assert outer.tags("photos/c.jpg") == {"Inner", "Outer"}
    outer.undo()
    assert album.files() == files


@pytest.mark.parametrize(
    ("sign", "application", "names"),
    [
        (DARKTABLE + LIGHTROOM, "darktable", {"d.CR2.xmp", "e.jpg.xmp", "e.NEF.xmp"}),
        (LIGHTROOM, "lightroom", {"d.xmp", "e.xmp"}),
        ("", None, {"d.CR2.xmp", "e.jpg.xmp", "e.NEF.xmp"}),
    ],
)
def test_names_sidecars_for_the_application_that_made_the_others(album, sign, application, names):
    (album / "a.jpg.xmp").write_bytes(packet(sign))
    raw(album / "d.CR2"), raw(album / "e.NEF"), save(album / "e.jpg")
    album.accept("New", photos=["d.CR2", "e.jpg"])
    writing = album.write()
    assert ({change.file for change in writing.changes}, writing.application) == (
        names,
        application,
    )
    assert not any("--embed" in note for note in writing.notes)


def test_tells_a_user_of_lightroom_to_save_first_and_to_embed(album):
    (album / "Catalog.lrcat").touch()
    notes = " ".join(album.write("Beach", dry_run=True).notes)
    assert "Save Metadata" in notes and "--embed" in notes
    assert "--embed" not in " ".join(album.write("Beach", embed=True).notes)


def test_a_named_application_gets_a_sidecar_that_it_can_read_and_is_remembered(album):
    raw(album / "d.CR2")
    (album / "d.CR2.xmp").write_bytes(packet(bag("dc:subject", "Raw"), DARKTABLE))
    album.accept("New", photos=["d.CR2"])
    album.write()
    assert [change.file for change in album.write(application="lightroom").changes] == ["d.xmp"]
    assert keywords(album / "d.xmp")[1] == {"Raw", "New"}
    assert (album.write().application, album.write().changes) == ("lightroom", [])
    with pytest.raises(KintagError, match="darktable"):
        album.write(application="picasa")


def test_namesakes_never_get_each_others_tags(album):
    save(album / "c.png"), save(album / "d.jpg"), save(album / "d.png")
    shared = packet(bag("dc:subject", "Both"))
    (album / "d.xmp").write_bytes(shared)
    album.accept("New", photos=["c.jpg", "d.jpg"])
    album.write(application="lightroom")
    assert (album / "d.xmp").read_bytes() == shared
    assert [album.tags(name) for name in ("c.png", "d.png")] == [set(), {"Both"}]
    assert keywords(album / "d.jpg.xmp")[0] == {"Both", "New"}


def test_of_two_sidecars_both_are_updated_and_the_newer_still_wins(album, tmp_path):
    (album / "a.XMP").write_bytes(packet(bag("dc:subject", "Newer")))
    os.utime(album / "a.jpg.xmp", (0, 0))
    album.accept("New", photos=["a.jpg"])
    assert {change.file for change in album.write().changes} == {"a.XMP", "a.jpg.xmp"}
    copy = Album(shutil.copytree(album.folder, tmp_path / "copy"))
    assert copy.tags("a.jpg") == album.tags("a.jpg") == {"Newer", "New"}


def test_never_embeds_in_a_camera_makers_raw(album):
    before = raw(album / "d.CR2").read_bytes()
    album.accept("New", photos=["d.CR2"])
    assert [change.file for change in album.write(embed=True).changes] == ["d.CR2.xmp"]
    assert (album / "d.CR2").read_bytes() == before


def test_embedding_keeps_a_small_journal_and_the_embeddings(album):
    for suffix in SUFFIXES:
        save(album / f"large.{suffix}", noise(400, 300), quality=100)
    files, entries = album.files(), album.entries().values()
    for entry in entries:
        entry.digest = b"digest"
    album.index.update(entries)
    assert album.write("Beach", embed=True).failed == {}
    with album.index.transaction() as db:
        assert db.execute("SELECT max(length(difference)) FROM revisions").fetchone()[0] < 1000
    assert {entry.digest for entry in album.entries().values()} == {b"digest"}
    album.undo()
    assert album.files() == files


def test_embedding_says_how_to_get_exiftool(album, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(KintagError, match="Install it"):
        album.write("Beach", embed=True)


def test_keeps_permissions_and_links(album, tmp_path):
    real, twin = tmp_path / "real.xmp", tmp_path / "twin.xmp"
    for path, mode in ((real, 0o640), (twin, 0o604)):
        path.write_bytes(packet())
        path.chmod(mode)
    (album / "b.jpg.xmp").symlink_to(real)
    (album / "c.jpg.xmp").hardlink_to(twin)
    for has_it, act in ((True, lambda: album.write("Beach")), (False, album.undo)):
        assert act().failed == {}
        assert (album / "b.jpg.xmp").is_symlink() and (album / "c.jpg.xmp").samefile(twin)
        assert [path.stat().st_mode & 0o777 for path in (real, twin)] == [0o640, 0o604]
        assert [b"Beach" in path.read_bytes() for path in (real, twin)] == [has_it] * 2


def test_does_not_part_a_photo_from_its_hard_links(album, tmp_path):
    (tmp_path / "backup.jpg").hardlink_to(album / "c.jpg")
    assert "hard links" in album.write("Beach", embed=True).failed["c.jpg"]
    assert (album / "c.jpg").samefile(tmp_path / "backup.jpg")
