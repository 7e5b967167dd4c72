import json

import numpy as np
import polars as pl
import pytest
from PIL import Image
from sklearn.metrics import average_precision_score
from typer.testing import CliRunner

from kintag.cli.app import app
from kintag.errors import KintagError
from kintag.evaluate.choices import MODELS
from kintag.library.library import Library

COLOURS = {"red": (200, 30, 30), "green": (30, 200, 30), "blue": (30, 30, 200)}
MEASURES = ["mAP", "BEP", "iAP", "iBEP", "P@5", "R@5", "F1@5", "N+@5"]
SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:subject><rdf:Bag><rdf:li>{}</rdf:li></rdf:Bag></dc:subject>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


def run(*arguments):
    command = ["evaluate", "annotation", *map(str, arguments)]
    return CliRunner().invoke(app, command, catch_exceptions=False)


def report(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


@pytest.fixture
def benchmark(tmp_path):
    """INRIA's files for 90 photos, each with one of three words that its Gist gives away."""
    random = np.random.default_rng(0)
    (tmp_path / "toy_dictionary.txt").write_text("\n".join(COLOURS))
    for half, count in (("train", 60), ("test", 30)):
        labels = np.eye(3)[np.arange(count) % 3]
        (tmp_path / f"toy_{half}_list.txt").write_text(
            "\n".join(f"{half}{i}" for i in range(count))
        )
        np.insert(labels, 0, 3, axis=1).astype("<u2").tofile(tmp_path / f"toy_{half}_annot.hvecs")
        for name, signal in (("Gist", 1), ("Faint", 0.05)):
            values = (signal * labels + random.normal(0, 0.05, labels.shape)).astype("<f4")
            rows = np.insert(values.view("<u4"), 0, 3, axis=1)
            rows.tofile(tmp_path / f"toy_{half}_{name}.fvec")
    return tmp_path


@pytest.fixture
def scored(tmp_path):
    """A table without a split, and a good and a poor model's scores for 60 of its 80 photos."""
    random = np.random.default_rng(0)
    truth = random.random((80, 3)) < 0.4
    tags = [np.array(list(COLOURS))[row].tolist() for row in truth]
    pl.DataFrame({"id": range(80), "tags": tags}).write_ndjson(tmp_path / "photos.jsonl")
    expected = {}
    for name, skill in (("good", 2), ("poor", 0)):
        scores = skill * truth[:60] + random.normal(size=(60, 3))
        frame = pl.DataFrame(scores, list(COLOURS)).with_row_index("id")
        frame.write_csv(tmp_path / f"{name}.csv")
        expected[name] = average_precision_score(truth[:60], scores)
    files = ["--scores", tmp_path / "good.csv", "--scores", tmp_path / "poor.csv"]
    return [tmp_path / "photos.jsonl", *files], expected


@pytest.fixture
def photos(tmp_path):
    """A table of 12 users with a photo of each colour, and two files that cannot be read."""
    random = np.random.default_rng(0)
    rows = ["path,tags,user", "broken.jpg,red,u0", "gone.jpg,red,u1"]
    (tmp_path / "broken.jpg").write_text("not a photo")
    for number, (tag, colour) in enumerate([*COLOURS.items()] * 12):
        pixels = colour + random.integers(-30, 30, (32, 32, 3))
        Image.fromarray(pixels.astype(np.uint8)).save(tmp_path / f"{number}.png")
        rows.append(f"{number}.png,{tag},u{number // 3}")
    (tmp_path / "photos.csv").write_text("\n".join(rows))
    return tmp_path / "photos.csv"


def test_score_files_are_measured_and_compared(scored):
    arguments, expected = scored
    found = report(*arguments)
    assert {name: r["mAP"] for name, r in found["results"].items()} == pytest.approx(expected)
    assert list(found["results"]["good"]) == MEASURES
    assert found["counts"] == {"train": 0, "test": 60, "test_groups": 60, "tags": 3}
    for name, value in found["results"]["good"].items():
        low, high = found["intervals"]["good"][name]
        assert 0 <= low <= value <= high <= 1
    assert found["tests"][0]["measures"]["mAP"]["p"] < 0.01
    by_tag = [tag["AP"] for tag in found["per_tag"]["good"].values()]
    assert np.mean(by_tag) == pytest.approx(expected["good"])


def test_the_table_shows_percentages_the_leader_and_each_tag(scored):
    arguments, expected = scored
    lines = run(*arguments, "--per-tag", "--at", 1).stdout.splitlines()
    rows = {line.split()[0]: line for line in lines if line}
    assert rows["mAP"].split()[1::2] == [f"{100 * value:.1f}" for value in expected.values()]
    assert f"leads poor by {100 * (expected['good'] - expected['poor']):.1f} mAP" in rows["good"]
    assert {"F1@1", *COLOURS} <= set(rows)


def test_gaps_in_a_score_file_are_named(scored, tmp_path):
    arguments, _ = scored
    pl.read_csv(tmp_path / "poor.csv").head(50).drop("red").write_csv(tmp_path / "poor.csv")
    warnings = run(*arguments).stderr
    assert "poor.csv lacks 10 of the test photos" in warnings
    assert "poor.csv has no scores for 1 of the tags" in warnings


def test_misspelt_tags_and_photos_in_a_score_file_are_named(scored, tmp_path):
    table = scored[0][0]
    wide = pl.read_csv(tmp_path / "good.csv")
    wide.unpivot(index="id", variable_name="tag", value_name="score").write_csv(tmp_path / "a.csv")
    assert not run(table, "--scores", tmp_path / "a.csv").stderr
    with (tmp_path / "a.csv").open("a") as file:
        file.write("3,gren,0.5\nim4,red,0.5\n")
    wide.with_columns(gren=1, note=pl.lit("x")).write_csv(tmp_path / "b.csv")
    warnings = run(table, "--scores", tmp_path / "a.csv", "--scores", tmp_path / "b.csv").stderr
    ignored = "that are not in the collection, which are ignored"
    assert f"a.csv scores tags {ignored}: 'gren'." in warnings
    assert f"a.csv scores photos {ignored}: 'im4'." in warnings
    assert f"b.csv scores tags {ignored}: 'gren'." in warnings


def test_every_model_of_the_papers_finds_a_planted_pattern(benchmark):
    found = report(benchmark, *(f"--model={name}" for name in MODELS[1:]), "--at", 1)
    assert list(found["results"]) == list(MODELS[1:])
    assert set(found["features"].values()) == {"inria"}
    assert min(result["F1@1"] for result in found["results"].values()) > 0.9


@pytest.mark.parametrize("model", ["tagprop-rank", "jec", "2pknn", "svm"])
def test_a_model_scores_the_same_alone_as_in_company(benchmark, model):
    (benchmark / "toy_test_Gist.fvec").unlink()
    alone = report(benchmark, "--model", model)["results"][model]
    together = report(benchmark, "--model=tagprop", "--model", model)["results"][model]
    assert alone["mAP"] < 0.99
    assert together == pytest.approx(alone)


def test_a_tag_that_the_sample_lacks_scores_as_chance(benchmark):
    found = report(benchmark, "--model=jec", "--train-size=2")
    assert found["counts"]["train"] == 2
    assert min(tag["AP"] for tag in found["per_tag"]["jec"].values()) == pytest.approx(1 / 3)


def test_photos_are_split_by_user_and_unreadable_ones_are_named(photos):
    result = run(photos, "--model=tagprop", "--features=jec", "--json")
    found = json.loads(result.stdout)
    assert (found["split"], found["results"]["tagprop"]["mAP"]) == ("user", 1)
    assert found["counts"]["train"] + found["counts"]["test"] == 36
    assert found["counts"]["test"] == 3 * found["counts"]["test_groups"]
    assert "broken.jpg" in result.stderr and "gone.jpg" in result.stderr
    assert "too few for intervals" in result.stderr and not found["intervals"]


def test_the_default_model_is_scored_with_examples_and_from_names_alone(photos):
    taught = report(photos, "--quality=fast")
    untaught = report(photos, "--quality=fast", "--train-size=0")
    assert taught["features"] == {"default": "embedding-fast"}
    assert list(taught["results"]["default"]) == [*MEASURES, "confident-P", "confident-R"]
    assert (taught["counts"]["train"], untaught["counts"]["train"]) == (24, 0)
    assert taught["results"]["default"]["mAP"] > 0.9 < untaught["results"]["default"]["mAP"]
    assert len(taught["skipped"]) == 2


def test_a_folder_is_evaluated_at_its_own_quality_and_broken_files_are_named(tmp_path, mirflickr):
    for tag in "dog", "car":
        for number, image in enumerate(mirflickr(f"{tag}_r1", 12)):
            image.save(tmp_path / f"{tag}{number}.jpg")
            if number:
                (tmp_path / f"{tag}{number}.jpg.xmp").write_text(SIDECAR.format(tag))
    (tmp_path / "broken.jpg").write_text("not a photo")
    Library(tmp_path, "fast")
    found = report(tmp_path)
    assert found["features"] == {"default": "embedding-fast"}
    assert found["counts"]["train"] + found["counts"]["test"] == 22
    assert found["results"]["default"]["mAP"] > 0.9
    assert list(found["skipped"]) == [str(tmp_path / "broken.jpg")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "names none"),
        (["--model=jec", "--features=classic"], "names none"),
        (["--features=inria"], "No model would see the inria features"),
        (["--model=svm", "--train-size=0"], "svm needs at least two training photos"),
    ],
)
def test_a_model_without_what_it_needs_is_refused(benchmark, arguments, cause):
    with pytest.raises(KintagError, match=cause):
        run(benchmark, *arguments)


def test_an_unknown_model_is_wrong_usage(benchmark):
    result = run(benchmark, "--model=resnet")
    assert result.exit_code == 2 and "2pknn" in result.stderr
