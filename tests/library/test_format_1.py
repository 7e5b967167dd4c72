"""An index of format 1, which had no decisions and no journal, opens whole."""

from pathlib import Path

from library.stored import restore
from photos.samples import bag, packet

from kintag import Library
from kintag.library.decisions import decide
from kintag.library.locate import locate


def test_keeps_its_settings_its_absent_photos_and_what_earlier_scans_saw(tmp_path, kintag_home):
    for name in "ab":
        (tmp_path / f"{name}.jpg").write_bytes(b"\xff\xd8\xff\xda\0\2")
    (tmp_path / "a.jpg.xmp").write_bytes(packet(bag("dc:subject", "São Paulo")))
    (tmp_path / "a.xmp").write_bytes(packet(bag("dc:subject", "Hidden", "Later")))
    restore(Path(__file__).with_name("format-1.sql"), kintag_home, tmp_path)

    library, index = Library(tmp_path), locate(tmp_path).index()
    # A new index would take the tags of one sidecar alone.
    assert [photo.tags for photo in library.photos().photos] == [("Later", "São Paulo"), ()]
    assert (library.quality, index.setting("never")) == ("fast", ["Private"])
    assert index.setting("extras")["tags"] == ["Boat"]
    entries = index.entries()
    assert (entries["c.jpg"].present, entries["c.jpg"].tags) == (False, ("Away",))

    decide(index, [(entries["b.jpg"], "Dog", True)])
    assert "b.jpg" in [change.photo for change in library.write(reviewed=True).changes]
    library.undo()
    assert not list(tmp_path.glob("b*.xmp"))
