"""How a library keeps up with its files. None of this needs the model."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from pictures import draw, save, write_sidecar

from kintag import KintagError, Library
from kintag.library import scan
from kintag.library.index import Entry, Index
from kintag.photos.metadata import Metadata


@pytest.fixture
def root(tmp_path):
    for number in range(6):
        path = tmp_path / "drive" / "photos" / f"202{number % 2}" / f"{number}.jpg"
        save(draw("ball", number), path, [f"Tag {number}"], hours=number)
    return tmp_path / "drive" / "photos"


@pytest.fixture
def opened(monkeypatch):
    names, read = [], scan.read_metadata
    monkeypatch.setattr(scan, "read_metadata", lambda path: names.append(path.name) or read(path))
    return names


def tags(folder):
    return {photo.path: list(photo.tags) for photo in Library(folder).photos().photos}


def test_a_second_run_opens_only_what_changed(root, opened):
    tags(root)
    opened.clear()
    write_sidecar(root / "2020/0.jpg", ["New"])
    save(draw("box", 9), root / "9.jpg")
    (root / "2021/1.jpg").unlink()
    found = tags(root)
    assert sorted(opened) == ["0.jpg.xmp", "9.jpg"]
    assert (found["2020/0.jpg"], found["9.jpg"], "2021/1.jpg" in found) == (["New"], [], False)


def test_reads_more_photos_than_fit_in_one_of_sqlites_values(tmp_path):
    index = Index(tmp_path / "index")
    entries = [Entry(f"{number}.jpg") for number in range(4500)]
    readings = [{".jpg": Metadata((entry.path,))} for entry in entries]
    index.store(zip(entries, readings, strict=True))
    with index.transaction() as db:
        db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 100_000)
        assert index.readings(entries) == readings


def test_sees_an_edit_that_keeps_the_size_and_the_time(root):
    tags(root)
    before = (root / "2020/0.jpg.xmp").stat()
    write_sidecar(root / "2020/0.jpg", ["Tag X"])
    os.utime(root / "2020/0.jpg.xmp", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert tags(root)["2020/0.jpg"] == ["Tag X"]


def test_a_keyword_embedded_later_shows_through_the_sidecar_even_after_a_move(root):
    tags(root)
    write_sidecar(root / "later", ["Embedded"])
    draw("ball", 0).save(root / "2020/0.jpg", xmp=(root / "later.xmp").read_bytes())
    assert sorted(tags(root)["2020/0.jpg"]) == ["Embedded", "Tag 0"]
    (root / "2020").rename(root / "old")
    assert sorted(tags(root)["old/0.jpg"]) == ["Embedded", "Tag 0"]


def test_a_sidecar_that_breaks_is_named_and_takes_no_tag_away(root):
    tags(root)
    (root / "2020/0.jpg.xmp").write_text("<rdf:RDF")
    (root / "text.jpg").write_text("no picture")
    for _ in range(2):
        listing = Library(root).photos()
        assert list(listing.skipped) == ["2020/0.jpg.xmp", "text.jpg"]
        assert (len(listing.photos), listing.photos[0].tags) == (6, ("Tag 0",))


def test_a_name_that_is_no_text_is_skipped(root):
    shutil.copy(root / "2020/0.jpg", root / os.fsdecode(b"caf\xe9.jpg"))
    assert list(Library(root).photos().skipped) == ["caf?.jpg"]


def test_shows_a_tag_in_its_commonest_spelling(root):
    for name, tag in (("2020/0.jpg", "dog"), ("2020/2.jpg", "Dog"), ("2020/4.jpg", "Dog")):
        write_sidecar(root / name, [tag])
    assert tags(root)["2020/0.jpg"] == ["Dog"]


def test_a_drive_mounted_elsewhere_is_the_same_library(root, opened):
    Library(root, "fast").photos()
    opened.clear()
    moved = root.parent.rename(root.parent.with_name("elsewhere")) / "photos"
    assert list(tags(moved / "2021")) == ["1.jpg", "3.jpg", "5.jpg"]
    assert (Library(moved).quality, opened) == ("fast", [])


def test_a_copy_beside_the_original_is_another_library(root):
    Library(root, "fast").photos()
    assert Library(shutil.copytree(root, root.with_name("copy"))).quality == "best"


def test_other_photos_under_the_same_names_are_another_library(root, tmp_path):
    Library(root, "fast").photos()
    for number in range(6):
        save(draw("tent", number), tmp_path / "card" / f"202{number % 2}" / f"{number}.jpg")
    shutil.rmtree(root)
    assert Library(tmp_path / "card").quality == "best"


def test_listing_a_parent_leaves_the_library_of_its_subfolder_alone(root):
    Library(root / "2020", "fast").photos()
    assert len(tags(root)) == 6
    assert (Library(root / "2020").root, Library(root / "2021").root) == (root / "2020", root)


def test_a_folder_whose_name_is_no_text_is_refused(root):
    with pytest.raises(KintagError, match="Rename it"):
        Library(root.rename(root.with_name(os.fsdecode(b"caf\xe9"))))


def test_says_what_to_do_about_a_home_that_cannot_be_written(root, monkeypatch):
    monkeypatch.setenv("KINTAG_HOME", str(root / "2020" / "0.jpg"))
    with pytest.raises(KintagError, match="Set KINTAG_HOME"):
        Library(root)


def test_a_hidden_subfolder_is_a_library_of_its_own(root):
    tags(root)
    save(draw("box", 0), root / ".private" / "a.jpg")
    assert tags(root / ".private") == {"a.jpg": []}


@pytest.mark.parametrize("fault", ["newer", "damaged"])
def test_leaves_an_index_that_it_cannot_use_untouched(root, kintag_home, tmp_path, fault):
    tags(root)
    (index,) = kintag_home.glob("libraries/*/index.sqlite")
    with closing(sqlite3.connect(index)) as db:
        db.execute("PRAGMA user_version = 99")
    if fault == "damaged":
        index.write_bytes(b"rubbish" * 999)
    before = index.read_bytes()
    with pytest.raises(KintagError, match=fault):
        Library(root)
    assert index.read_bytes() == before
    assert tags(save(draw("box", 0), tmp_path / "other" / "a.jpg").parent) == {"a.jpg": []}
