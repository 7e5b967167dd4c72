"""Kills, full disks, permissions and races leave no damaged file and lose no decision."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from ast import literal_eval
from pathlib import Path

import pytest
from library.writing.album import Album, keywords
from photos.samples import bag, packet

from kintag.library.writing import commit
from kintag.photos.writing import swap

TESTS = Path(__file__).parents[2]
NOBODY = 65534
PREAMBLE = """
import json, os, resource, sys
from pathlib import Path
from library.writing.album import Album
album = Album(Path(sys.argv[1]))
"""

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def python(*arguments):
    environment = os.environ | {"PYTHONPATH": str(TESTS)}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def output(process):
    said = process.communicate()[0]
    assert process.returncode == 0
    return said


def failures(album, setup):
    """What a write reports in another process, after some lines of `setup`."""
    script = f"{PREAMBLE}\n{setup}\nprint(json.dumps(album.write().failed))"
    return json.loads(output(python("-c", script, album.folder)))


def test_kills_at_random_moments():
    tally = literal_eval(output(python(Path(__file__).with_name("kills.py"), 12)))
    assert tally["kills"] == 12 and tally["with changes under way"] > 0


def test_a_sidecar_torn_in_place_is_completed_from_its_draft(album, tmp_path):
    (tmp_path / "twin.xmp").hardlink_to(album / "a.jpg.xmp")
    album.accept("New", photos=["a.jpg"])
    files = album.files()
    tear = """
from kintag.photos.writing import swap
def half(path, data):
    os.write(os.open(path, os.O_WRONLY), data[:-99])
    os._exit(0)
swap.overwrite = half
album.write()"""
    output(python("-c", PREAMBLE + tear, album.folder))
    assert album.tags("a.jpg") == {"Old", "New"}
    assert keywords(tmp_path / "twin.xmp")[2] == {"Old", "New"}
    album.undo()
    assert album.files() == files


def test_a_write_cut_short_by_unplugging_is_cleared_up_when_the_drive_is_back(album, tmp_path):
    album.accept("New")
    files = album.files()
    unplug = """
from kintag.library.writing import records
records.Record.absorb = lambda *_: os._exit(0)
album.write()"""
    output(python("-c", PREAMBLE + unplug, album.folder))
    album.folder.rename(tmp_path / "away")
    album.folder.mkdir()
    assert album.entries() == {}
    (tmp_path / "away").replace(album.folder)
    assert len(album.undo().changes) == 3
    assert album.files() == files


def test_a_file_that_does_not_fit_is_named_and_the_others_are_written(album):
    (album / "a.jpg.xmp").write_bytes(packet(bag("dc:subject", "Old"), " " * 2_000_000))
    album.accept("New")
    files = album.files()
    failed = failures(album, "resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))")
    assert failed == {"a.jpg.xmp": "file too large"}
    assert files.items() < album.files().items()
    assert set(album.files()) - set(files) == {"b.jpg.xmp", "c.jpg.xmp"}
    assert [change.file for change in album.write().changes] == ["a.jpg.xmp"]


def test_nothing_is_written_when_the_journal_does_not_fit(album):
    album.accept("New")
    files = album.files()
    script = """
from kintag.errors import KintagError
resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))
try:
    album.write()
except KintagError as error:
    print(error)"""
    assert "Cannot use the index" in output(python("-c", PREAMBLE + script, album.folder))
    assert (album.files(), album.tags("c.jpg")) == (files, {"New"})


def test_a_read_only_folder_is_found_before_writing_and_the_decisions_wait(album, monkeypatch):
    # The superuser may write anywhere, and pytest's own folders are closed to all other users.
    with tempfile.TemporaryDirectory() as scratch:
        monkeypatch.setenv("KINTAG_HOME", f"{scratch}/home")
        album = Album(shutil.copytree(album.folder, Path(scratch).resolve() / "photos"))
        album.accept("New")
        files, setup = album.files(), ""
        album.folder.chmod(0o555)
        if os.geteuid() == 0:
            for path in (scratch, *Path(scratch).rglob("*")):
                os.chown(path, NOBODY, NOBODY)
            setup = f"album.write(dry_run=True); os.setuid({NOBODY})"
        failed = failures(album, setup)
        assert failed == {f"{name}.jpg.xmp": "its folder is read-only" for name in "abc"}
        assert album.files() == files
        album.folder.chmod(0o755)
        assert len(album.write().changes) == 3


def test_a_read_only_sidecar_stays_as_it_is(album):
    (album / "a.jpg.xmp").chmod(0o444)
    assert album.write("Beach").failed == {"a.jpg.xmp": "it is read-only"}


def test_a_sidecar_that_does_not_parse_is_never_replaced(album):
    (album / "a.jpg.xmp").write_text("<rdf:RDF")
    assert "damaged" in album.write("Beach").failed["a.jpg.xmp"]
    assert (album / "a.jpg.xmp").read_text() == "<rdf:RDF"


def test_a_photo_that_cannot_be_read_is_named_if_it_has_decisions(album):
    album.accept("New", photos=["b.jpg"])
    for name in ("b.jpg", "c.jpg"):
        (album / name).write_bytes(b"")
    assert album.write().failed == {"b.jpg": "the file is empty"}


@pytest.mark.parametrize("moment", ["after the scan", "after the journal"])
def test_sidecars_edited_or_made_meanwhile_are_left_alone(album, monkeypatch, moment):
    theirs = packet(bag("dc:subject", "Own"))

    def meddle():
        for name in ("a.jpg.xmp", "c.jpg.xmp"):
            (album / name).write_bytes(theirs)

    album.accept("New")
    with monkeypatch.context() as patched:
        if moment == "after the scan":
            writing = album.write(progress=lambda stage, done, total: done or meddle())
        else:
            patched.setattr(commit, "swap_all", lambda swaps: meddle() or swap.swap_all(swaps))
            writing = album.write()
    assert writing.failed == dict.fromkeys(["a.jpg.xmp", "c.jpg.xmp"], swap.CHANGED)
    assert (album / "a.jpg.xmp").read_bytes() == (album / "c.jpg.xmp").read_bytes() == theirs
    album.write()
    assert keywords(album / "a.jpg.xmp")[1] == {"Own", "New"}


def test_two_kintags_at_once_lose_nothing(album):
    files = album.files()
    script = """
print(flush=True)
while not (album.folder.parent / "go").exists():
    pass
for number in range(5):
    album.accept(f"{sys.argv[2]} {number}")
    assert not album.write().failed"""
    processes = [python("-c", PREAMBLE + script, album.folder, name) for name in "XY"]
    for process in processes:
        process.stdout.readline()
    (album.folder.parent / "go").touch()
    for process in processes:
        output(process)
    expected = {"Old", *(f"{name} {number}" for name in "XY" for number in range(5))}
    assert keywords(album / "a.jpg.xmp")[:3] == [expected] * 3
    while album.undo().changes:
        pass
    assert (album.files(), album.tags("a.jpg")) == (files, expected)
