"""`kintag suggest` and `kintag evaluate recommendation`."""

import json
import subprocess
import sys
from datetime import datetime, timedelta

import polars as pl
import pytest
from pictures import SHAPES, draw, save, write_sidecar
from typer.testing import CliRunner

import kintag
from kintag.cli.app import app
from kintag.errors import KintagError
from kintag.evaluate.recommendation.run import evaluate_recommendation
from kintag.evaluate.recommendation.task import Protocol
from kintag.library import decisions
from kintag.library.locate import locate
from kintag.library.sources import open_collection
from kintag.recommend import DefaultRecommender, Popular

CITIES = [["newyork", "nyc", "taxi", "street"], ["paris", "louvre", "seine", "cafe"]]


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


def suggested(*arguments):
    answer = json.loads(run("suggest", *arguments, "--json").stdout)
    return [each["tag"] for each in answer["suggestions"]]


def evaluated(*arguments):
    return json.loads(run("evaluate", "recommendation", *arguments, "--json").stdout)


@pytest.fixture
def table(tmp_path):
    """Twenty users with six photos each, who all add a tag of their own."""
    rows = [
        {
            "id": f"p{row}",
            "tags": ", ".join([*CITIES[row % 2], f"own{row // 6}"]),
            "user": f"u{row // 6}",
            "taken": datetime(2020, 1, 1) + timedelta(days=row),
        }
        for row in range(120)
    ]
    pl.DataFrame(rows).write_csv(tmp_path / "photos.csv")
    return tmp_path / "photos.csv"


def test_suggests_what_is_new_and_whose_own(table):
    mine = suggested(table, "--given", "NewYork", "--user", "u3", "--top", 3)
    assert set(mine) == {"taxi", "street", "own3"}
    assert "nyc" in suggested(table, "--given", "newyork", "--model", "SUM+")
    assert suggested(table, "--given", "paris", "--prefix", "S") == ["seine", "street"]


def test_says_what_it_does_not_know(table):
    result = run("suggest", table, "--given", "oslo", "--user", "zoe", "--model", "popular")
    assert result.stdout.startswith("0.50  cafe\n")
    assert result.stderr == "No photo has the tag 'oslo'.\nNo photo is by the user 'zoe'.\n"
    with pytest.raises(KintagError, match="There is no photo"):
        kintag.suggest(table, photo=table.with_name("gone.jpg"))
    assert CliRunner().invoke(app, ["suggest", str(table), "--model", "svm"]).exit_code == 2


def test_a_model_is_kept_until_the_collection_changes(table, kintag_home, monkeypatch):
    fits, fit = [], DefaultRecommender.fit
    monkeypatch.setattr(DefaultRecommender, "fit", lambda *a: fits.append(1) or fit(*a))
    assert kintag.suggest(table, "paris") == kintag.suggest(table, ["paris"])
    assert len(fits) == 1
    table.write_text(table.read_text().replace("seine", "metro"))
    assert "metro" in suggested(table, "--given", "paris")
    (kept,) = (kintag_home / "recommenders").iterdir()
    kept.write_bytes(kept.read_bytes()[:100])
    assert "metro" in suggested(table, "--given", "paris")
    assert len(fits) == 3


def test_a_kept_model_answers_without_the_slow_imports(table):
    kintag.suggest(table, "paris")
    script = f"import sys, kintag; kintag.suggest({str(table)!r}, 'paris'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "kintag.recommend" in modules
    assert {"sklearn", "numba", "PIL", "onnxruntime"}.isdisjoint(modules)


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "photos"
    for n in range(18):
        shape = list(SHAPES)[n % 3]
        save(draw(shape, n), root / "old" / f"{n}.jpg", [f"Shapes|{shape}", "Drawn"], hours=24 * n)
    return root


def test_a_folder_is_learned_with_its_pixels(root):
    new = save(draw("tent", 99), root / "new" / "a.jpg")
    assert suggested(root, "--prefix", "t") == ["Shapes|tent"]
    assert suggested(new.parent, "--given", "ball", "--top", 1) == ["Drawn"]
    write_sidecar(new, ["Drawn"])
    assert suggested(root, "--photo", new, "--quality", "fast", "--top", 1) == ["Shapes|tent"]


def test_a_rejected_tag_does_not_come_back_under_a_longer_name(root):
    new = save(draw("tent", 99), root / "new.jpg")
    options = "--photo", new, "--model", "popular"
    assert len(suggested(root, *options)) == 4
    index = locate(root.resolve()).index()
    decisions.decide(index, [(index.entries()["new.jpg"], "Shapes", False)])
    assert suggested(root, *options) == ["Drawn"]
    index.remember("never", ["drawn", "TENT"])
    assert len(suggested(root)) == 2


def test_a_folders_unreadable_files_are_named(root):
    (root / "broken.jpg").write_text("no photo")
    report = evaluated(root, "--model", "sum", "--given", 1, "--min-hidden", 1)
    assert list(report["unread"]) == [str(root / "broken.jpg")]


def test_a_model_of_ones_own_can_ask_for_pixels(root):
    class Seeing(Popular):
        uses_pixels = True

    options = {"protocol": Protocol(given=1, min_hidden=1), "quality": "fast"}
    for model in (Seeing(), Popular()):
        evaluation = evaluate_recommendation(open_collection(root), {"mine": model}, **options)
        assert ("pixels" in evaluation.signals) == model.uses_pixels


def test_photographers_are_kept_apart_and_a_random_split_claims_more(table):
    report = evaluated(table, "--model", "default", "--model", "sum", "--compare-random")
    assert (report["split"], report["aspects"]) == ("user", "automatic")
    assert report["counts"]["train"] + report["counts"]["test"] == 120
    assert "favour" in report["warnings"][0]
    assert report["tests"][0]["models"] == ["default", "sum"]
    honest, random = (each["results"]["default"] for each in (report, report["random"]))
    assert random["subtopic-recall@5"] > 0.95 > 0.8 > honest["subtopic-recall@5"]


def test_personal_models_are_split_by_time(table):
    report = evaluated(table, "--model", "personal", "--given", 1, "--first", "--at", 4)
    assert (report["split"], report["counts"]["test"]) == ("time", 40)
    assert report["results"]["personal"]["P@4"] == 1
    blind = evaluated(table, "--model", "personal", "--without", "user")
    assert blind["signals"] == ["time"]
    assert blind["results"]["personal"]["P@5"] < 0.4
    assert not report["warnings"]
    assert "--split time" in evaluated(table, "--model", "hybrid", "--split", "user")["warnings"][0]


def test_only_photos_with_aspects_are_tested(table):
    aspects = table.with_name("aspects.jsonl")
    aspects.write_text(json.dumps({"id": "p0", "aspects": [["newyork", "nyc", "street"]]}))
    options = "--aspects", aspects, "--model", "sum", "--given", 1, "--first"
    report = evaluated(table, *options)
    assert report["counts"] == {"train": 114, "test": 1, "test_with_aspects": 1, "test_groups": 1}
    # Of nyc, street and taxi, only taxi is new. The other open aspect is the user's own tag.
    assert report["results"]["sum"]["P@5"] == 3 / 5
    assert report["results"]["sum"]["subtopic-recall@5"] == 1 / 2
    assert "The aspects are crowd." in run("evaluate", "recommendation", table, *options).stdout
    aspects.write_text(json.dumps({"id": "other", "aspects": []}))
    with pytest.raises(KintagError, match="ids like 'p0'"):
        evaluated(table, *options)


def test_aspects_that_do_not_fit_the_collection_are_noticed(table):
    def report(*lines):
        aspects = table.with_name("aspects.jsonl")
        aspects.write_text("\n".join(json.dumps({"id": id, "aspects": a}) for id, a in lines))
        return evaluated(table, "--aspects", aspects, "--model", "sum", "--given", 1, "--first")

    clean = report(("p0", [["newyork", "nyc"]]))
    stale = report(("p0", [["newyork", "nyc"], ["gone"]]), ("lost", [["a"]]))
    assert (stale["results"], clean["warnings"]) == (clean["results"], [])
    assert [warning.split()[-1] for warning in stale["warnings"]] == ["'lost'.", "'p0'."]
    with pytest.raises(KintagError, match="'p0' hold none of its tags"):
        report(("p0", [["paris", "seine"]]))


def test_too_few_tags_are_explained(table):
    with pytest.raises(KintagError, match="Lower --given"):
        evaluated(table, "--given", 4)
