import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from lxml import html
from sklearn.metrics import average_precision_score
from typer.testing import CliRunner

from kintag.annotate.tagprop import TagProp
from kintag.cli.app import app
from kintag.features.classic import classic_features
from kintag.reproduce.tagprop import paper
from kintag.reproduce.tagprop.report import report
from kintag.reproduce.tagprop.run import reproduce_tagprop


@pytest.fixture(scope="module")
def run(small_benchmark, tmp_path_factory):
    """One finished run, in which the last photo was unreadable."""
    folder = tmp_path_factory.mktemp("run")
    table = shutil.copytree(small_benchmark.parent, folder / "photos") / small_benchmark.name
    table.with_name("95.png").write_text("not a photo")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KINTAG_HOME", str(folder / "home"))
        results = reproduce_tagprop(table, folder / "out", folds=2)
    photos = [json.loads(line) for line in table.read_text().splitlines()][:95]
    return SimpleNamespace(table=table, out=folder / "out", results=results, photos=photos)


@pytest.fixture(autouse=True)
def features_of_the_run(run, kintag_home, monkeypatch):
    monkeypatch.setenv("KINTAG_HOME", str(run.out.with_name("home")))


def test_tables_have_the_papers_models_and_numbers_beside_ours(run):
    assert list(run.results["table1"]) == ["distance", "rank", "svm", "random"]
    assert list(run.results["table2"]) == list(paper.SOURCES)
    assert list(run.results["table3"]) == ["distance", "rank", *paper.SOURCES, "random"]
    assert list(run.results["table1"]["svm"]["AP"]) == ["dog", "dog*", "plant", "sky"]
    assert list(run.results["table3"]["v"]["AP"]) == ["dog", "sky"]
    assert run.results["table1"]["svm"]["AP"]["dog*"]["paper"] == 0.336
    assert run.results["table3"]["p+t"]["iAP"]["paper"] == 0.425


def test_models_find_the_planted_concepts_and_chance_is_their_share(run):
    table = run.results["table1"]
    assert min(table[model]["mAP"]["ours"] for model in ("distance", "rank", "svm")) > 0.8
    share = np.mean(["sky" in photo["concepts"] for photo in run.photos[1::2]])
    assert table["random"]["AP"]["sky"]["ours"] == pytest.approx(share)


def test_a_tag_helps_as_a_feature_but_never_predicts_itself(run):
    def lead_over_chance(table):
        chance = run.results["table3"]["random"]["AP"]["sky"]["ours"]
        return run.results[table]["t"]["AP"]["sky"]["ours"] - chance

    assert lead_over_chance("table2") > 0.2
    assert lead_over_chance("table3") < 0.1


@pytest.mark.parametrize(
    ("table", "column", "names"),
    [
        ("table1", "concepts", ["dog", "dog_r1", "plant_life", "sky"]),
        ("table3", "tags", ["dog", "nikon", "sky"]),
    ],
)
def test_tagprop_scores_as_it_does_when_used_directly(run, table, column, names):
    train = np.arange(95) % 2 == 0
    features = classic_features([run.table.with_name(p["path"]) for p in run.photos], train)
    labels = np.array([[name in (p[column] or []) for name in names] for p in run.photos])
    scores = TagProp().fit(features[train], labels[train]).decision_function(features[~train])
    expected = average_precision_score(
        ["dog" in p["concepts"] for p in run.photos[1::2]], scores[:, 0]
    )
    assert run.results[table]["distance"]["AP"]["dog"]["ours"] == pytest.approx(expected)


def test_the_report_is_one_file_with_every_table_figure_and_caveat(run):
    page = html.fromstring((run.out / "report.html").read_text("utf-8"))
    headings = {heading.partition(".")[0] for heading in page.xpath("//h2/text()")}
    assert headings >= {f"Table {n}" for n in (1, 2, 3)} | {f"Figure {n}" for n in range(1, 6)}
    addresses = page.xpath("//@src | //@href")
    assert len(addresses) == 6 + 3 + 2
    assert all(address.startswith("data:image/") for address in addresses)
    for caveat in ("32 × 32 pixel crops", "has 95 photos", "left out: 1", "of 3 photos", "2 folds"):
        assert caveat in page.find_class("caveats")[0].text_content()


def test_markup_in_a_concept_stays_text(run):
    hostile = json.loads(json.dumps(run.results).replace('"plant"', '"<script>x</script>"'))
    page = html.fromstring(report(hostile))
    assert "<script>x</script>" in page.text_content()
    assert not page.xpath("//script")


def test_the_command_resumes_without_fitting_again(run):
    def receipts():
        return {file: file.stat().st_mtime_ns for file in run.out.rglob("cost.json")}

    before = receipts()
    command = ["reproduce", "tagprop", str(run.table), "--out", str(run.out), "--folds", "2"]
    result = CliRunner().invoke(app, [*command, "--json"])
    printed = json.loads(result.stdout)
    assert printed == json.loads((run.out / "results.json").read_text("utf-8"))
    assert printed["table2"] == run.results["table2"]
    assert "95.png" in result.stderr
    assert receipts() == before
    assert "Tags as features help." in CliRunner().invoke(app, command).stdout
