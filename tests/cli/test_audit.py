import json
import subprocess
import sys

import pytest
from lxml import html
from pictures import draw, save
from typer.testing import CliRunner

from kintag.cli.app import app

_WITHOUT_EXTRAS = (
    "import sys; sys.modules.update(cv2=None, matplotlib=None);"
    "from kintag.cli.app import main; main()"
)


def run(*arguments):
    result = CliRunner().invoke(app, ["audit", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


@pytest.fixture
def library(tmp_path):
    tags = [["Flower", "Sea"], ["Flower", "Ocean"], ["Flowers", "Sea"], ["flower", "<b>Paris</b>"]]
    tags += [["New York", "Dog"], ["New York", "Car"], ["NewYork", "Tree"]]
    for n, names in enumerate(tags):
        save(draw("ball", n), tmp_path / "photos" / f"{n}.jpg", names)
    (tmp_path / "photos" / "broken.jpg").write_text("no photo")
    return tmp_path / "photos"


def test_a_photographer_without_extras_learns_which_tags_to_fix(library, tmp_path):
    command = [sys.executable, "-c", _WITHOUT_EXTRAS, "audit", library]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    for fix in (
        "Flowers Flower plural",
        "Ocean Sea synonym",
        "NewYork New York spelling",
        "flower Flower",
    ):
        assert any(line.startswith(fix) for line in lines)
    assert "broken.jpg" in done.stderr

    done = subprocess.run([*command, "--html", tmp_path / "a.html"], capture_output=True, text=True)
    assert done.returncode == 1 and "[research]" in done.stderr and not done.stdout


def test_the_report_is_one_file_in_which_tags_stay_text(library, tmp_path):
    run(library, "--html", tmp_path / "audit.html")
    page = html.fromstring((tmp_path / "audit.html").read_text("utf-8"))
    kinds = {source.partition(";")[0] for source in page.xpath("//@src")}
    assert kinds == {"data:image/svg+xml", "data:image/jpeg"}
    assert len(page.xpath("//h3")) == 7 and not page.xpath("//b | //script | //link")
    assert "<b>Paris</b>" in page.text_content()


def test_several_collections_stand_side_by_side(tmp_path):
    (tmp_path / "one.csv").write_text("id,tags\na,sea\nb,ocean\nc,dog\nd,cat\n")
    (tmp_path / "two.csv").write_text("id,tags\na,dog\nb,dog\n")
    tables = tmp_path / "one.csv", tmp_path / "two.csv"
    rows = [line.split()[:4] for line in run(*tables, tables[0]).stdout.splitlines()[-2:]]
    assert rows == [["one", "4", "4", "50.0%"], ["two", "2", "1", "0.0%"]]
    audits = json.loads(run(*tables, "--json").stdout)["audits"]
    assert [a["checks"]["ambiguity"]["verdict"] for a in audits] == ["problem", "clean"]


def test_a_review_file_is_written_once_and_then_obeyed(tmp_path):
    table, review = tmp_path / "one.csv", tmp_path / "review.csv"
    table.write_text("id,tags\na,sea\nb,ocean\nc,sea\n")
    first = run(table, "--review", review)
    assert "Ambiguous tags: problem" in first.stdout and "Wrote proposals" in first.stderr
    review.write_text(review.read_text("utf-8").replace("merge,ocean", "keep,ocean"), "utf-8")
    second = run(table, "--review", review)
    assert "Ambiguous tags: clean" in second.stdout and not second.stderr


def test_another_language_is_not_called_clean(tmp_path):
    (tmp_path / "de.csv").write_text("id,tags\na,Hund\nb,Hunde\nc,Urlaub\nd,Auto\n")
    result = CliRunner().invoke(app, ["audit", str(tmp_path / "de.csv"), "--json"])
    checks = json.loads(result.stdout)["audits"][0]["checks"]
    assert checks["ambiguity"]["verdict"] == checks["unseen"]["verdict"] == "partly measured"
    assert "only English" in checks["ambiguity"]["findings"]["synonyms"]["evidence"]


def test_a_table_without_its_photos_names_only_the_first(tmp_path):
    (tmp_path / "a.csv").write_text("path,tags\n" + "".join(f"{n}.jpg,dog\n" for n in range(25)))
    warnings = CliRunner().invoke(app, ["audit", str(tmp_path / "a.csv")]).stderr.splitlines()
    assert len(warnings) == 11
    assert "15 more" in warnings[-1]


def test_a_lucky_stand_in_split_is_not_called_clean(tmp_path):
    verdicts = set()
    for twin in range(1, 6):
        rows = "".join(f"{n},dog,u{0 if n == twin else n}\n" for n in range(6))
        (tmp_path / "a.csv").write_text("id,tags,user\n" + rows)
        result = CliRunner().invoke(app, ["audit", str(tmp_path / "a.csv"), "--json"])
        findings = json.loads(result.stdout)["audits"][0]["checks"]["diversity"]["findings"]
        verdicts.add(findings["shared_users"]["verdict"])
    assert verdicts == {"problem", "partly measured"}
