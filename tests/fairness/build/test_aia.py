from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from kintag.collection.read import read_collection
from kintag.errors import KintagError
from kintag.fairness.build.aia import build_aia
from kintag.fairness.build.recipes import AiaRecipe
from kintag.tags.kinds import unseen_kind
from kintag.tags.synonyms import synonym_pairs


@pytest.fixture
def build(table):
    def run(rows, review=None, **settings):
        return build_aia(read_collection(table(rows)), AiaRecipe(**settings), review=review)

    return run


def users(built, split):
    return set(built.collection.photos.filter(split=split)["user"])


def step(built, words):
    return next(step for step in built.steps if words in step.name)


def test_only_visible_classes_are_left_and_synonyms_are_merged(build, rows):
    built = build(rows)
    classes = set(built.details["classes"])
    assert len(classes) == 8
    assert {"dog", "boat", "tree", "bridge", "horse", "tower"} < classes
    [water] = classes & {"sea", "ocean"}
    wet = {row["id"] for row in rows if {"sea", "ocean"} & set(row["tags"])}
    for photo in built.collection.photos.to_dicts():
        assert (water in photo["tags"]) == (photo["id"] in wet)


def test_no_user_has_over_20_photos_or_is_on_both_sides(build, rows):
    built = build(rows)
    assert max(Counter(built.collection.photos["user"]).values()) == 20
    assert users(built, "train").isdisjoint(users(built, "test"))
    assert built.count("test") == pytest.approx(len(built.collection) / 5, abs=6)


def test_that_holds_for_three_users_too(build, rows):
    built = build([row | {"user": f"u{n % 3}"} for n, row in enumerate(rows)])
    assert (built.count("train"), built.count("test")) == (40, 20)
    assert users(built, "train").isdisjoint(users(built, "test"))


def test_the_papers_random_split_is_an_option(build, rows):
    built = build(rows, random_split=True, test_photos=101)
    assert built.count("test") == 101
    assert users(built, "train") & users(built, "test")


def test_tags_are_ranked_by_users_not_photos(build):
    rows = [{"id": f"a{n}", "user": f"u{n}", "tags": ["dog"]} for n in range(30)]
    rows += [{"id": f"b{n}", "user": f"u{n % 4}", "tags": ["cat"]} for n in range(60)]
    assert list(build(rows, top_tags=1).details["classes"]) == ["dog"]


def test_the_normalised_truth_is_the_middle_third(build):
    tags = ["dog", "boat", "tree", "bridge", "horse", "tower"]
    rows = [{"id": n, "tags": tags[: n % 6 + 1]} for n in range(120)]
    for photo in build(rows).collection.photos.to_dicts():
        assert set(photo["normalised"]) == set(photo["tags"]) & {"tree", "bridge"}


def test_each_step_counts_what_it_removed(build, rows):
    for row, fault in zip(rows, [{"license": 0}] * 3 + [{"lat": None}] * 2, strict=False):
        row.update(fault)
    built = build(rows)
    assert step(built, "Creative Commons").photos_removed == 3
    assert step(built, "with a place").photos_removed == 2
    assert step(built, "camera").tags_removed == 2
    assert step(built, "top 500").tags_removed == 60
    assert step(built, "20 photos").photos_removed == 65
    assert all(a.photos - b.photos_removed == b.photos for a, b in pairwise(built.steps))
    assert built.steps[-1].photos == len(built.collection)


def test_filters_without_a_column_are_skipped_and_say_so(build, rows):
    built = build([{"id": row["id"], "tags": row["tags"]} for row in rows])
    assert len(built.collection) == len(rows)
    assert step(built, "Creative Commons").skipped == "no photo names a licence"
    assert sum(bool(step.skipped) for step in built.steps) == 5


def test_a_tag_from_one_spot_is_a_place_unless_the_whole_collection_is_there(build, rows):
    for row in rows[:8]:
        row.update(tags=["dog", "sphinx"], lat=30, lon=31)
    assert build(rows).details["dropped"]["sphinx"] == "place"
    assert "sphinx" in build([row | {"lat": 30, "lon": 31} for row in rows]).details["classes"]


def test_the_review_file_is_obeyed(build, rows, tmp_path):
    rows[1]["tags"] = ["pooch"]
    review = tmp_path / "review.csv"
    review.write_text("verdict,tag,into\nkeep,paris\nkeep,sea,ocean\ndrop,boat\nmerge,pooch,dog")
    built = build(rows, review)
    assert {"paris", "sea", "ocean"} <= set(built.details["classes"])
    assert "boat" not in built.details["classes"]
    assert built.collection.photos.filter(id="p1")["tags"].to_list() == [["dog"]]
    assert "default verdicts hold" in built.warnings[0]


def test_copies_stay_on_one_side(build, tmp_path):
    rng, rows = np.random.default_rng(0), []
    for number in range(30):
        picture = Image.fromarray(rng.integers(256, size=(8, 8), dtype=np.uint8))
        for side in (128, 96):
            name = f"{number}-{side}.jpg"
            picture.resize((side, side), Image.Resampling.BICUBIC).save(tmp_path / name)
            rows.append({"path": name, "user": name, "tags": ["dog"], "scene": number})
    photos = build(rows).collection.photos
    assert photos.n_unique(["scene", "split"]) == 30
    assert photos["split"].n_unique() == 2


@pytest.mark.parametrize(
    ("change", "settings", "remedy"),
    [
        ({"license": 0}, {}, "--any-license"),
        ({"tags": []}, {}, "--column"),
        ({"tags": ["Geburtstag"]}, {}, "review file"),
        ({}, {"min_users": 99}, "--min-users"),
        ({}, {"test_photos": 999}, "Cannot test on 999"),
        ({"user": "me"}, {}, "--random-split"),
    ],
)
def test_an_impossible_build_names_the_remedy(build, rows, change, settings, remedy):
    with pytest.raises(KintagError, match=remedy):
        build([row | change for row in rows], **settings)


def test_div400_comes_out_fair(shared):
    built = build_aia(read_collection(shared / "labels" / "div400.jsonl"))
    classes = list(built.details["classes"])
    assert len(classes) > 100
    assert not {"italy", "london", "europa", "bigben", "2010", "summer", "canon"} & set(classes)
    assert not any(map(unseen_kind, classes))
    assert not any(pair.merge for pair in synonym_pairs(classes))
    assert max(Counter(built.collection.photos["user"]).values()) == 20
    assert users(built, "train").isdisjoint(users(built, "test"))
