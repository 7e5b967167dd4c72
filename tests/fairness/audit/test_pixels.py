"""The checks that read the photo files."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter

from kintag.annotate.jec import JEC
from kintag.collection.read import read_collection
from kintag.evaluate.measures import measure
from kintag.fairness.audit import audit_collections, pixels
from kintag.fairness.audit.findings import verdict_of
from kintag.fairness.audit.flaws import look_at
from kintag.features.classic import jec_features

TAGS = [f"w{letter}x" for letter in "abcdefghijkl"]


@pytest.fixture
def copied(table, tmp_path, mosaic):
    """30 photos with tags that their pixels do not tell, each tested by a copy of it."""
    rows = []
    for n in range(30):
        tags = np.random.default_rng(n).choice(TAGS, 5, replace=False).tolist()
        mosaic(n, 96).save(tmp_path / f"{n}.png")
        mosaic(n, 96).resize((80, 80)).save(tmp_path / f"{n}.jpg", quality=90)
        for suffix, split in (("png", "train"), ("jpg", "test")):
            rows.append(
                {"path": f"{n}.{suffix}", "tags": tags, "split": split, "user": f"u{n // 2}"}
            )
    return table(rows)


def test_each_flaw_is_found_and_an_unreadable_file_is_named(audit, tmp_path, mosaic):
    mosaic(0).save(tmp_path / "good.jpg", quality=90)
    mosaic(1).filter(ImageFilter.GaussianBlur(4)).save(tmp_path / "blurred.png")
    mosaic(2).save(tmp_path / "heavily compressed.jpg", quality=15)
    Image.new("RGB", (100, 60), "grey").save(tmp_path / "nearly blank.png")
    (tmp_path / "broken.jpg").write_text("no photo")
    found = audit([{"path": file.name, "tags": ["dog"]} for file in sorted(tmp_path.iterdir())])
    size, flaws = found.checks["quality"].values()
    assert {row["flaw"]: Path(row["photo"]).stem for row in flaws.rows} == {
        name: name for name in ("blurred", "heavily compressed", "nearly blank")
    }
    assert flaws.figures["flawed"] == 4 / 5
    assert (size.figures["mean_side"], size.figures["small"]) == ((3 * 240 + 80) / 4, 1 / 4)
    assert list(found.skipped) == [str(tmp_path / "broken.jpg")]


def test_the_size_is_the_files_and_not_the_decoded_copys(tmp_path, mosaic):
    mosaic(0).resize((3000, 2000)).save(tmp_path / "large.jpg")
    assert look_at(tmp_path / "large.jpg")[:2] == (3000, 2000)


def test_a_sample_is_owned_up_to_and_is_never_clean(audit, tmp_path, mosaic):
    for n in range(6):
        mosaic(n).save(tmp_path / f"{n}.png")
    rows = [{"path": f"{n}.png", "tags": ["dog"]} for n in range(6)]
    verdicts = [verdict_of(audit(rows, sample=n).checks["quality"]) for n in (None, 3, 0)]
    assert verdicts == ["clean", "partly measured", "not measured"]
    found = audit(rows, sample=3).checks["diversity"]["near_duplicates"]
    assert "a sample of 3 photos (of 6)" in found.evidence and found.verdict == "partly measured"


def test_missing_files_are_not_measured(audit):
    found = audit([{"path": "gone.jpg", "tags": ["dog"]}])
    assert "can be read" in found.checks["quality"]["size"].evidence
    assert verdict_of(found.checks["diversity"]) == "not measured"


def test_copies_across_the_split_inflate_jec(copied):
    (found,) = audit_collections([copied])
    diversity = found.checks["diversity"]
    assert sorted(diversity["near_duplicates"].figures["groups"]) == sorted(
        [f"p{n}", f"p{n + 1}"] for n in range(0, 60, 2)
    )
    for name in ("shared_near_duplicates", "shared_users"):
        assert diversity[name].figures["test_photos"] == 1
        jec = diversity[name].rows[-1]
        assert jec["model"].startswith("JEC")
        assert jec["as split"] == 1 and jec["kept apart"] < 0.6 and jec["95% from"] > 0.2
    assert json.dumps(found.as_json(), allow_nan=False)


def test_each_third_scores_as_jec_trained_on_it_alone(copied):
    collection = read_collection(copied)
    labels = collection.labels()[1].toarray()
    features = jec_features([Path(path) for path in collection.photos["path"]])
    ranked = np.argsort(-labels.sum(axis=0), kind="stable")
    rows = audit_collections([copied])[0].checks["popularity"]["thirds"].rows
    for row, tags in zip(rows, [ranked, ranked[:4], ranked[4:8], ranked[8:]], strict=True):
        given = JEC().fit(features[::2], labels[::2, tags]).predict(features[1::2])
        expected = measure(labels[1::2, tags], np.where(given, 1.0, -np.inf)).averages
        assert row["F1@5"] == pytest.approx(expected["F1@5"].value)


def test_without_the_research_extra_only_jec_is_missing(copied, monkeypatch):
    monkeypatch.setattr(pixels, "find_spec", lambda name: None)
    checks = audit_collections([copied])[0].checks
    assert "research extra" in checks["popularity"]["thirds"].evidence
    shared = checks["diversity"]["shared_near_duplicates"]
    assert [row["model"] for row in shared.rows] == ["tag co-occurrence"]
