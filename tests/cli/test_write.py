import json

import pytest
from library.writing.album import Album
from photos.samples import bag, packet, save
from typer.testing import CliRunner

from kintag.cli.app import app


@pytest.fixture
def album(tmp_path):
    for name in "ab":
        save(tmp_path / f"{name}.jpg")
    (tmp_path / "a.jpg.xmp").write_bytes(packet(bag("dc:subject", "Old")))
    album = Album(tmp_path)
    album.accept("Animals|Dog")
    album.reject("Old")
    return album


def kintag(command, album, *options):
    return CliRunner().invoke(app, [command, str(album.folder), *options])


def test_a_dry_run_shows_each_change(album):
    files = album.files()
    result = kintag("write", album, "--reviewed", "--dry-run", "--for", "Lightroom")
    assert result.stdout.splitlines() == [
        "a.jpg.xmp  +Animals|Dog; -Old",
        "b.xmp (new)  +Animals|Dog",
        "Would change 2 files (1 new) of 2 photos.",
        "Tags: 2 added, 1 removed.",
    ]
    assert "--embed" in result.stderr
    assert album.files() == files


def test_writes_and_undoes(album):
    files = album.files()
    written = json.loads(kintag("write", album, "--reviewed", "--json").stdout)
    assert [change["file"] for change in written["changes"]] == ["a.jpg.xmp", "b.jpg.xmp"]
    assert "Nothing to write" in kintag("write", album, "--reviewed").stdout
    assert "No tag is unreviewed" in kintag("undo", album, "--unreviewed").stdout
    assert "Changed 2 files (1 deleted)" in kintag("undo", album).stdout
    assert "Nothing to undo" in kintag("undo", album).stdout
    assert album.files() == files


def test_names_each_failure_and_fails_if_nothing_could_be_written(album):
    (album / "a.jpg.xmp").chmod(0o444)
    for status in (0, 1):
        result = kintag("write", album, "--reviewed")
        assert result.exit_code == status
        assert "Left a.jpg.xmp as it is: it is read-only" in result.stderr


def test_an_unknown_application_is_wrong_usage(album):
    assert kintag("write", album, "--for", "picasa").exit_code == 2
