import json

import pytest
from typer.testing import CliRunner

from kintag.cli.app import app
from kintag.errors import KintagError
from kintag.evaluate.recommendation.aspects import Aspects, write_aspects
from kintag.fairness.audit.findings import Finding
from kintag.fairness.audit.run import audit_subjects, open_subjects
from kintag.progress import silent
from kintag.reproduce.fair_collections.results import results
from kintag.reproduce.fair_collections.run import reproduce_fair_collections


@pytest.fixture
def city(tmp_path):
    tags = ["newyork,nyc", "newyork,nyc,taxi", "newyork,ny", "newyork", "nyc,taxi,cab"]
    rows = [f"p{n};{cell};{'test' if n > 2 else 'train'};4" for n, cell in enumerate(tags)]
    (tmp_path / "city.csv").write_text("\n".join(["id;tags;split;license", *rows]))
    return tmp_path / "city.csv"


def test_synonyms_used_together_stand_beside_the_papers_rates(city, tmp_path):
    rows = reproduce_fair_collections([city], tmp_path / "out")["together"]
    rates = [(row["Also have"], row["Ours"], row["Paper"]) for row in rows[:2]]
    assert rates == [("nyc", 2 / 4, 0.52), ("ny", 1 / 4, 0.43)]


def test_table_3_and_the_aspects_summary(city, tmp_path):
    aspects = {"p3": Aspects([["newyork"]]), "p4": Aspects([["nyc"], ["taxi", "cab"]])}
    write_aspects(tmp_path / "aspects.jsonl", aspects)
    found = reproduce_fair_collections([city], tmp_path / "out", aspects=tmp_path / "aspects.jsonl")
    assert list(found["table3"][0].values()) == ["city", 3, 2, 5, "yes", "clustered tags (crowd)"]
    assert list(found["aspects"][0].values()) == ["city", 2, "2.00", "1.50", "1.33", 0.25]
    assert found["aspects"][1]["aspects a photo"] == "9.87"


def test_another_collections_aspects_are_refused(city, tmp_path):
    write_aspects(tmp_path / "aspects.jsonl", {"other": Aspects([["dog"]])})
    with pytest.raises(KintagError, match="names no test photo"):
        reproduce_fair_collections([city], tmp_path / "out", aspects=tmp_path / "aspects.jsonl")


def test_the_command_writes_the_report_and_its_json(city, tmp_path):
    out = tmp_path / "out"
    result = CliRunner().invoke(
        app, ["reproduce", "fair-collections", str(city), "--out", str(out)]
    )
    assert "paper: Flickr-AIA" in result.stdout and "city: not measured" in result.stdout
    assert json.loads((out / "results.json").read_text("utf-8"))["table1"][0]["Images"] == 5
    assert "data:image/svg+xml" in (out / "report.html").read_text("utf-8")


def test_most_of_the_papers_pairs_are_merged_or_offered(shared, tmp_path):
    tables = [shared / "labels" / f"{name}.jsonl" for name in ("corel5k", "espgame", "iaprtc12")]
    found = reproduce_fair_collections(tables, tmp_path)
    fates = {row["Pair"]: row["Here"] for row in found["paper_pairs"]}
    assert len(fates) == 13 and sum(fate != "missed" for fate in fates.values()) >= 10
    assert [row["Collection"] for row in found["table1"][:2]] == ["corel5k", "paper: Corel"]


@pytest.mark.parametrize(
    ("interval", "verdict"),
    [((0.1, 0.2), "held"), ((-0.1, 0.2), "undecided"), ((-0.2, -0.1), "did not hold")],
)
def test_too_few_photos_do_not_refute_the_paper(tmp_path, interval, verdict):
    (tmp_path / "a.csv").write_text("id,tags\na,dog\n")
    subjects = open_subjects([tmp_path / "a.csv"], "tags", silent)
    (audit,) = audit_subjects(subjects, None, 0, silent)
    figures = {"leads": {"popular over entire": {"interval": interval}}, "held": interval[0] > 0}
    audit.checks["popularity"]["thirds"] = Finding("clean", "", figures=figures)
    assert results(subjects, [audit], {})["verdicts"]["a"]["verdict"] == verdict
