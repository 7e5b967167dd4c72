"""The checks that need no pixels."""

import json
import subprocess
import sys

import numpy as np
import pytest

from kintag.collection.read import read_collection
from kintag.errors import KintagError
from kintag.evaluate.measures import measure
from kintag.fairness.audit import audit_collections
from kintag.fairness.audit.findings import verdict_of
from kintag.fairness.audit.tables import summary_row
from kintag.fairness.build.aia import build_aia
from kintag.fairness.build.folder import write_folder

SEASIDE = [["sea", "dog"], ["sea", "ocean"], ["ocean", "cat"], ["sea"], ["cat", "dog"], None]
THINGS = [
    "dog",
    "cat",
    "car",
    "tree",
    "boat",
    "bread",
    "chair",
    "clock",
    "piano",
    "tiger",
    "shoe",
    "apple",
]


def test_ambiguity_is_a_share_of_tags_annotations_and_tagged_photos(audit):
    found = audit(SEASIDE).checks["ambiguity"]["synonyms"]
    assert found.figures == {
        "tags": 2 / 4,
        "annotations": 5 / 9,
        "photos": 4 / 5,
        "ambiguous_tags": 2,
    }
    assert [list(row.values()) for row in found.rows] == [["ocean", "sea", "synonym", 2, 3, 1]]
    assert found.verdict == "problem" and found.remedy


def test_the_review_file_overrules_merges_and_removals(audit, tmp_path):
    review = tmp_path / "review.csv"
    review.write_text("verdict,tag,into\nkeep,ocean,sea\nmerge,cat,dog\nkeep,europe,\ndrop,sea,\n")
    checks = audit([*SEASIDE, ["europe"]], review=review).checks
    assert [(r["tag"], r["same as"]) for r in checks["ambiguity"]["synonyms"].rows] == [
        ("cat", "dog")
    ]
    assert [row["tag"] for row in checks["unseen"]["unseen"].rows] == ["sea"]


def test_one_new_review_file_proposes_for_all_collections(table, tmp_path):
    tables = [table(SEASIDE, "a"), table([["rock"], ["stone"], ["rock"]], "b")]
    audits = audit_collections(tables, review=tmp_path / "review.csv")
    proposed = (tmp_path / "review.csv").read_text("utf-8")
    assert "merge,ocean,sea" in proposed and "merge,stone,rock" in proposed
    assert [a.figure("ambiguity", "synonyms", "ambiguous_tags") for a in audits] == [2, 2]


def test_capitals_are_one_tag_but_are_named(audit):
    found = audit([["Dog"], ["Dog"], ["dog"], ["cat"]])
    assert found.tags == 2
    rows = found.checks["ambiguity"]["letter_case"].rows
    assert rows == [{"tag": "dog", "same as": "Dog", "photos": 1}]


def test_unseen_tags_are_counted_by_kind(audit):
    found = audit([["europe", "dog"], ["europe", "2010"], ["d60", "sunset"]]).checks["unseen"]
    assert found["unseen"].figures["kinds"] == {"place": 1, "time": 1, "camera": 1}
    assert found["unseen"].figures["annotations"] == 4 / 6


def test_guessing_scores_what_evaluate_would_give_it(audit):
    truth = np.random.default_rng(0).random((300, len(THINGS))) < np.geomspace(
        0.8, 0.01, len(THINGS)
    )
    rows = [
        {"tags": np.compress(has, THINGS).tolist(), "split": "test" if n < 100 else "train"}
        for n, has in enumerate(truth)
    ]
    found = audit(rows).checks["popularity"]
    expected = measure(truth[:100], np.tile(truth[100:].mean(axis=0), (100, 1))).averages
    for name in ("P@5", "R@5"):
        assert found["guessing"].figures[name] == pytest.approx(expected[name].value)
    assert found["guessing"].figures["precision"] == pytest.approx(truth[:100, :5].mean())
    assert found["long_tail"].figures["popular"] == pytest.approx(truth[:, :4].sum() / truth.sum())
    assert found["guessing"].verdict == found["long_tail"].verdict == "problem"


def test_even_tags_have_no_popularity_bias(audit):
    found = audit([[tag] for tag in THINGS] * 30).checks["popularity"]
    assert found["guessing"].verdict == found["long_tail"].verdict == "clean"
    assert verdict_of(found) == "partly measured"


def test_what_cannot_be_measured_is_never_clean(audit):
    found = audit(SEASIDE)
    for name in ("quality", "diversity", "licenses"):
        assert verdict_of(found.checks[name]) == "not measured"
    assert summary_row(found)["Size"] is summary_row(found)["Free"] is None


@pytest.mark.parametrize("tags", [None, []])
def test_a_collection_without_tags_is_not_called_unambiguous(audit, tags):
    found = audit([{"tags": tags, "user": "a"}] * 3)
    for name in ("ambiguity", "popularity", "unseen"):
        assert verdict_of(found.checks[name]) == "not measured"
    assert json.dumps(found.as_json(), allow_nan=False)


def test_photos_a_user_and_bulk_tagging(audit):
    rows = [{"user": "a", "tags": ["dog", "cat"]}] * 25 + [
        {"user": "a", "tags": ["dog", "car"]},
        {"user": "b", "tags": ["cat", "dog"]},
        {"user": "b", "tags": ["car"]},
        {"user": "b", "tags": ["car"]},
    ]
    found = audit(rows).checks["diversity"]
    assert found["photos_a_user"].rows == [{"user": "a", "photos": 26}]
    assert found["photos_a_user"].figures["photos_over_limit"] == 6 / 29
    assert found["bulk_tagging"].figures == {"repeated": 24 / 29, "batches": 1}


@pytest.mark.parametrize(
    ("tested", "share", "verdict"),
    [("ab", 0.5, "problem"), ("bc", 0, "clean"), (["b", None], 0, "partly measured")],
)
def test_photographers_on_both_sides(audit, tested, share, verdict):
    rows = [{"user": user, "split": "test", "tags": ["dog"]} for user in tested]
    rows += [{"user": user, "split": "train", "tags": ["dog"]} for user in "az"]
    found = audit(rows).checks["diversity"]["shared_users"]
    assert (found.figures["test_photos"], found.verdict) == (share, verdict)


@pytest.mark.parametrize(
    ("licenses", "verdict"),
    [
        ([4, "CC BY-SA 2.0", "Attribution-NoDerivs License", "CC0"], "clean"),
        ([4, 0], "problem"),
        (["CC BY", "All rights reserved"], "problem"),
        (["CC BY", None], "partly measured"),
    ],
)
def test_licences(audit, licenses, verdict):
    found = audit([{"tags": ["dog"], "license": name} for name in licenses])
    assert verdict_of(found.checks["licenses"]) == verdict


def test_metadata_needs_both_coordinates(audit):
    rows = [{"user": "a", "taken": "2020-01-01", "lat": 1, "lon": 2}, {"user": "b", "lat": 1}]
    found = audit(rows).checks["metadata"]["coverage"]
    assert found.figures == {"user": 1, "time": 0.5, "place": 0.5}
    assert "taken, lat, lon" in found.remedy and "user" not in found.remedy


def test_a_missing_column_is_named_with_its_file(audit):
    with pytest.raises(KintagError, match=r"table\.jsonl: There is no column 'concepts'"):
        audit(SEASIDE, column="concepts")


def test_labels_need_no_slow_library(table):
    rows = [{"user": f"u{n % 12}", "tags": THINGS[n % 5 :][:5]} for n in range(120)]
    script = (
        "import sys; from kintag.fairness.audit import audit_collections;"
        f"audit_collections([{str(table(rows))!r}]); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"sklearn", "numba", "matplotlib", "cv2", "onnxruntime"} & set(loaded.stdout.split())


def test_the_benchmarks_have_their_known_sizes(shared):
    tables = [shared / "labels" / f"{name}.jsonl" for name in ("corel5k", "espgame", "iaprtc12")]
    rows = map(summary_row, audit_collections(tables))
    assert [(row["Tags"], row["I/T"]) for row in rows] == [(374, 47), (268, 363), (291, 386)]


@pytest.mark.parametrize(("last", "verdict"), [("train", "clean"), ("test", "problem")])
def test_bulk_tagging_matters_where_it_spans_the_split(audit, last, verdict):
    rows = [{"user": "a", "tags": ["dog", "cat"], "split": s} for s in ("train", "train", last)]
    rows.append({"user": "b", "tags": ["dog", "cat"], "split": "test"})
    assert audit(rows).checks["diversity"]["bulk_tagging"].verdict == verdict


def test_a_built_collection_passes(shared, tmp_path):
    write_folder(build_aia(read_collection(shared / "labels" / "div400.jsonl")), tmp_path / "aia")
    checks = audit_collections([tmp_path / "aia"])[0].checks
    for name in ("ambiguity", "metadata", "unseen", "licenses"):
        assert verdict_of(checks[name]) == "clean"
    for name in ("photos_a_user", "bulk_tagging", "shared_users"):
        assert checks["diversity"][name].verdict == "clean"
