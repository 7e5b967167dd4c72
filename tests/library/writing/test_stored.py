"""An index of format 2, as users have it stored, keeps opening and undoing."""

import shutil
from pathlib import Path

import pytest
from library.stored import execute, restore
from library.writing.album import Album
from photos.samples import bag, packet

from kintag.errors import KintagError

STORED = Path(__file__).with_name("format_2")


@pytest.fixture
def index(tmp_path, kintag_home):
    """The stored index, for the photos and sidecars in `tmp_path`."""
    for name in "ab":
        (tmp_path / f"{name}.jpg").write_bytes(b"\xff\xd8\xff\xda\0\2")
        shutil.copy(STORED / f"{name}.jpg.xmp", tmp_path)
    return restore(STORED / "index.sql", kintag_home, tmp_path)


def test_opens_whole_and_undoes_both_of_its_writes(index, tmp_path):
    album = Album(tmp_path)
    assert (album.tags("a.jpg"), album.rejected("a.jpg")) == ({"Old", "Animals|Dog"}, {"Wrong"})
    nothing = album.write("Beach")
    assert (nothing.changes, nothing.application) == ([], "darktable")
    assert [change.removed for change in album.undo().changes] == [("Beach",)] * 2
    assert not (tmp_path / "b.jpg.xmp").exists()
    album.undo()
    assert (tmp_path / "a.jpg.xmp").read_bytes() == packet(bag("dc:subject", "Old", "Wrong"))


@pytest.mark.parametrize("fault", ["newer", "damaged"])
def test_one_that_cannot_be_used_is_left_untouched_as_are_the_files(index, tmp_path, fault):
    if fault == "newer":
        execute(index, "PRAGMA user_version = 3")
    else:
        index.write_bytes(index.read_bytes()[:20_000])
    files = [index, *tmp_path.iterdir()]
    before = [path.read_bytes() for path in files]
    with pytest.raises(KintagError, match=fault):
        Album(tmp_path).undo()
    assert [path.read_bytes() for path in files] == before


def test_a_damaged_difference_never_reaches_a_file(index, tmp_path):
    execute(index, "UPDATE revisions SET difference = X'00' WHERE difference IS NOT NULL")
    assert "damaged" in Album(tmp_path).undo().failed["a.jpg.xmp"]
    assert (tmp_path / "a.jpg.xmp").read_bytes() == (STORED / "a.jpg.xmp").read_bytes()
