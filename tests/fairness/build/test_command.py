import hashlib
import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kintag.cli.app import app
from kintag.collection.read import read_collection
from kintag.errors import KintagError


def kintag(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("kind", ["aia", "ptr"])
def test_the_same_seed_gives_the_same_bytes(table, rows, tmp_path, kind):
    for out, seed in (("a", 0), ("a", 0), ("deep/b", 0), ("c", 1)):
        kintag("build", kind, table(rows), "--out", tmp_path / out, "--seed", seed)
    assert files(tmp_path / "a") == files(tmp_path / "deep/b")
    assert files(tmp_path / "a")["photos.jsonl"] != files(tmp_path / "c")["photos.jsonl"]


def test_the_folder_has_attribution_a_datasheet_and_checksums(table, rows, tmp_path):
    source = table([row | {"title": "=HYPERLINK(1)"} for row in rows])
    printed = json.loads(kintag("build", "aia", source, "--out", tmp_path / "out", "--json"))
    written = files(tmp_path / "out")
    sums = dict(line.split()[::-1] for line in written.pop("SHA256SUMS").decode().splitlines())
    del written["review.csv"]
    assert sums == {name: hashlib.sha256(data).hexdigest() for name, data in written.items()}
    assert printed == json.loads(written["datasheet.json"])
    assert printed["train"] + printed["test"] == len(read_collection(tmp_path / "out")) == 374
    assert "| Keep at most 20 photos a user | 374 | 66 |" in written["datasheet.md"].decode()
    assert b"p1,'=HYPERLINK(1),u1,CC BY 2.0" in written["attribution.csv"]


def test_evaluate_scores_both_ground_truths(table, rows, tmp_path):
    kintag("build", "aia", table(rows), "--out", tmp_path / "out")
    test = read_collection(tmp_path / "out").photos.filter(split="test")
    tags = set(test["tags"].explode())
    perfect = [{"id": i} | {t: int(t in own) for t in tags} for i, own in test["id", "tags"].rows()]
    command = "evaluate", "annotation", tmp_path / "out", "--scores", table(perfect)
    full = json.loads(kintag(*command, "--json"))
    for found, scored in ((full, 8), (full["normalised"], 3)):
        assert found["counts"]["tags"] == scored
        assert found["results"]["source"]["mAP"] == pytest.approx(1)
    assert kintag(*command).count("mAP") == 2
    assert "normalised" not in json.loads(kintag(*command, "--truth", "normalised", "--json"))


@pytest.mark.parametrize("name", ["photos.jsonl", "datasheet.md"])
def test_other_files_are_never_replaced(table, rows, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(KintagError, match="would be replaced"):
        kintag("build", "aia", table(rows), "--out", tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_a_build_does_not_replace_its_source(table, rows, tmp_path):
    kintag("build", "ptr", table(rows), "--out", tmp_path / "out")
    with pytest.raises(KintagError, match="to build from"):
        kintag("build", "aia", tmp_path / "out", "--out", tmp_path / "out")


@pytest.mark.parametrize("kind", ["aia", "ptr"])
def test_a_failed_build_leaves_nothing_behind(table, rows, tmp_path, kind):
    source = table([row | {"tags": ["Hund", "Katze"]} for row in rows])
    with pytest.raises(KintagError, match=r"only English|6 tags"):
        kintag("build", kind, source, "--out", tmp_path / "new" / "out")
    assert list(tmp_path.iterdir()) == [source]


def test_a_mistyped_review_file_stops_a_build_of_raw_tags(table, rows, tmp_path):
    with pytest.raises(KintagError, match="no review file"):
        kintag("build", "ptr", table(rows), "--out", tmp_path / "a", "--review", tmp_path / "x.csv")


@pytest.fixture
def album(table, rows, tmp_path):
    """A table without ids, whose absolute paths lead to files that hold their own names."""
    for row in rows:
        file = tmp_path / "home" / "private" / row["user"] / f"{row.pop('id')}.jpg"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(file.name)
        row["SourceFile"] = str(file)
    return table(rows)


def build_with_files(source, out, *options):
    kintag("build", "aia", source, "--out", out, "--random-split", *options)


def holds_its_photos(folder):
    paths = list(map(Path, read_collection(folder).photos["path"]))
    same = set(paths) == set(folder.rglob("*.jpg"))
    return same and all(path.read_text() == path.name for path in paths)


def test_a_build_names_no_folder_of_the_builders_and_moves_with_the_photos(album, tmp_path):
    build_with_files(album, tmp_path / "home" / "a")
    build_with_files(album, tmp_path / "far" / "away" / "b", "--copy-photos")
    (tmp_path / "home").rename(tmp_path / "moved")
    linked, copied = tmp_path / "moved" / "a", tmp_path / "far" / "away" / "b"
    assert (linked / "SHA256SUMS").read_text() == (copied / "SHA256SUMS").read_text()
    assert not any(b"private" in file.read_bytes() for file in linked.glob("*.*"))
    assert holds_its_photos(linked)
    shutil.rmtree(tmp_path / "moved")
    assert holds_its_photos(copied)


def test_a_new_build_removes_only_the_old_ones_photos(album, tmp_path):
    out = tmp_path / "out"
    build_with_files(album, out, "--copy-photos")
    (out / "files" / "notes.txt").write_text("mine")
    build_with_files(album, out, "--photos-per-user", 1)
    assert holds_its_photos(out)
    assert (out / "files" / "notes.txt").exists()
    assert len(list((tmp_path / "home").rglob("*.jpg"))) == 440


def test_a_build_replaces_no_photo_of_the_users(album, tmp_path):
    shutil.copytree(tmp_path / "home" / "private", tmp_path / "out" / "files")
    with pytest.raises(KintagError, match="would be replaced"):
        build_with_files(album, tmp_path / "out")


def test_a_build_keeps_the_copies_that_it_is_built_from(album, tmp_path):
    out = tmp_path / "out"
    build_with_files(album, out, "--copy-photos")
    with pytest.raises(KintagError, match="photos to build from"):
        build_with_files(shutil.copy(out / "photos.jsonl", out / "edited.jsonl"), out)
    assert holds_its_photos(out)
