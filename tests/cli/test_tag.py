"""`kintag tag`, `list`, `search` and `explain`, as real processes."""

import json
import signal
import subprocess
import sys

import pytest
from pictures import SHAPES, draw, save

COMMAND = [sys.executable, "-m", "kintag"]


def kintag(*arguments, status=0):
    run = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)
    assert run.returncode == status, run.stderr
    assert "Traceback" not in run.stderr
    return run


@pytest.fixture
def root(tmp_path):
    for n in range(48):
        shape = list(SHAPES)[n % 3]
        tags = [f"Set {n % 3}"] if n < 39 else []
        save(draw(shape, n), tmp_path / "my photos" / f"{shape}-{n}.jpg", tags, hours=24 * n)
    (tmp_path / "my photos" / "broken.jpg").write_text("no picture")
    return tmp_path / "my photos"


def test_tags_a_folder_and_sums_up(root, tmp_path):
    run = kintag("tag", root, "--quality", "fast", "--out", tmp_path / "out.jsonl")
    assert "Learned 3 tags from 39 tagged photos." in run.stdout
    assert f"kintag search '{root}' 'Set " in run.stdout
    assert "Skipped broken.jpg: " in run.stderr
    records = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert {tuple(record) for record in records} == {("path", "tags", "suggestions")}
    found = {r["path"]: [s["tag"] for s in r["suggestions"]] for r in records if r["suggestions"]}
    assert found == {f"{list(SHAPES)[n % 3]}-{n}.jpg": [f"Set {n % 3}"] for n in range(39, 48)}

    again = json.loads(kintag("tag", root, "--json").stdout)
    assert (again["photos"], again["embedded"]) == (records, 0)
    hits = json.loads(kintag("search", root, "a blue square", "--top", 4, "--json").stdout)
    assert [hit["path"][:3] for hit in hits["results"]] == ["box"] * 4
    assert "like tent-" in kintag("explain", root, "tent-47.jpg").stdout


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_keeps_its_work(root, kintag_home, stop):
    command = [*COMMAND, "tag", root, "--quality", "fast"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        while not any(file.stat().st_size for file in kintag_home.glob("features/*-fast.v1")):
            with pytest.raises(subprocess.TimeoutExpired):
                run.wait(0.02)
        run.send_signal(stop)
        assert b"Traceback" not in run.communicate()[1]
    assert run.returncode != 0
    again = json.loads(kintag("tag", root, "--json").stdout)
    assert len(again["photos"]) == 48
    assert again["embedded"] < 48


def test_list_needs_no_model_and_prints_no_control_characters(root, monkeypatch):
    monkeypatch.setenv("KINTAG_MODEL", str(root))
    save(draw("box", 0), root / "a\x1b[2J.jpg")
    lines = kintag("list", root).stdout.splitlines()
    assert lines[:2] == ["a\ufffd[2J.jpg", "ball-0.jpg  Set 0  (2020-01-01 00:00)"]


def test_an_untagged_library_is_told_how_to_save_its_tags(tmp_path):
    save(draw("box", 0), tmp_path / "a.jpg")
    assert "Save Metadata to Files" in kintag("list", tmp_path).stderr


def test_failures_and_wrong_usage_have_their_own_status(root, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "does not exist" in kintag("tag", tmp_path / "gone", status=1).stderr
    assert "no photos" in kintag("tag", tmp_path / "empty", status=1).stderr
    assert ".jsonl" in kintag("tag", root, "--out", "x.doc", status=2).stderr
    assert "--top" in kintag("tag", root, "--top", 0, status=2).stderr


def test_help_loads_none_of_the_heavy_libraries():
    code = "import sys, kintag.cli.app; print(*{'numpy', 'polars', 'PIL'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_the_next_command_repeats_the_options_and_an_empty_list_clears_never(root, tmp_path):
    (tmp_path / "list").write_text("Set 0")
    run = kintag("tag", root, "--quality", "fast", "--never", tmp_path / "list", "--top", 2)
    assert "as you asked: Set 0" in run.stdout
    assert f"kintag tag '{root}' --top 2 --out" in run.stdout
    (tmp_path / "list").write_text("")
    assert "as you asked" not in kintag("tag", root, "--never", tmp_path / "list").stdout
