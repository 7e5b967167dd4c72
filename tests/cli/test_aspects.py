import json

import pytest
from studies import begin, write_photos
from typer.testing import CliRunner

from kintag.cli.app import app
from kintag.errors import KintagError
from kintag.evaluate.recommendation.aspects import Aspects, read_aspects


def run(*arguments):
    return CliRunner().invoke(app, ["aspects", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def table(tmp_path):
    return write_photos(tmp_path, 5, 9, lambda n: ["tree", "trees", "sky", f"{n}"])


def test_a_rehearsal_is_called_simulated_wherever_it_is_reported(table, tmp_path):
    study, out = tmp_path / "rehearsal.study", tmp_path / "aspects.jsonl"
    assert "has finished 5 of 5" in run("serve", table, "--study", study, "--simulate", 3).stderr
    report = run("merge", table, "--study", study, "--out", out).stdout
    titles = [line for line in report.splitlines() if line[:1].isalpha()]
    assert len(titles) == 3 and all("simulated workers" in title.lower() for title in titles)
    assert read_aspects(out)["p1"] == Aspects([["tree", "trees"], ["sky"], ["1"]], "simulated")
    assert json.loads(run("merge", table, "--study", study, "--json").stdout)["summary"] == {
        "photos": 5,
        "tags_a_photo": 4,
        "aspects_a_photo": 3,
        "tags_an_aspect": 4 / 3,
        "redundancy": 0.25,
    }


def test_without_a_study_automatic_aspects_stand_in_and_say_so(table, tmp_path):
    result = run("merge", table, "--out", tmp_path / "aspects.jsonl")
    assert "automatic aspects stand in" in result.stderr
    assert result.stdout.startswith("Automatic aspects")
    aspects = read_aspects(tmp_path / "aspects.jsonl")
    assert len(aspects) == 5
    assert aspects["p1"] == Aspects([["tree", "trees"], ["sky"], ["1"]], "automatic")


def test_automatic_aspects_never_stand_in_for_an_unfinished_or_misspelt_study(tmp_path):
    begin(tmp_path, 5, 5).close()
    table = tmp_path / "photos.jsonl"
    with pytest.raises(KintagError, match="3 valid groupings yet"):
        run("merge", table)
    with pytest.raises(KintagError, match="no study"):
        run("merge", table, "--study", tmp_path / "fotos.study")
    assert json.loads(run("merge", table, "--automatic", "--json").stdout)["source"] == "automatic"


def test_usage_that_would_spoil_something_is_refused(table):
    assert run("merge", table, "--out", table).exit_code == 2
    assert run("serve", table, "--simulate", 3).exit_code == 2
    assert run("serve", table, "--url", "example.org/tags").exit_code == 2
    assert list(table.parent.iterdir()) == [table]
