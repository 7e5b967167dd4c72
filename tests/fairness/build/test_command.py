import hashlib
import json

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
