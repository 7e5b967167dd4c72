import pytest

from kintag.collection.read import read_collection
from kintag.errors import KintagError
from kintag.fairness.build.ptr import build_ptr
from kintag.fairness.build.recipes import PtrRecipe


def test_tags_stay_raw_and_test_photographers_stay_out_of_training(table, rows):
    for row in rows[::2]:
        row["tags"] = row["tags"][:2]
    photos = build_ptr(read_collection(table(rows)), PtrRecipe(test_photos=25)).collection.photos
    train, test = photos.filter(split="train"), photos.filter(split="test")
    assert len(test) == 25
    assert test["tags"].list.len().min() >= 6
    assert set(train["user"]).isdisjoint(test["user"])
    assert set(train["id"]) == {row["id"] for row in rows if row["user"] not in test["user"]}
    raw = {row["id"]: set(row["tags"]) for row in rows}
    assert all(set(tags) == raw[name] for name, tags in photos["id", "tags"].rows())


def test_a_bulk_tagger_is_tested_once(table, rows):
    rows = [row | {"tags": [*"abcdef", row["user"]]} for row in rows]
    test = build_ptr(read_collection(table(rows))).collection.photos.filter(split="test")
    assert len(test) == test["user"].n_unique() > 1


def test_only_a_review_files_own_rows_change_tags(table, rows, tmp_path):
    (tmp_path / "review.csv").write_text("verdict,tag,into\ndrop,nikon\nmerge,boat,ship")
    built = build_ptr(read_collection(table(rows)), review=tmp_path / "review.csv")
    vocabulary, _ = built.collection.labels()
    assert {"paris", "sea", "ocean", "ship"} <= set(vocabulary)
    assert not {"nikon", "boat"} & set(vocabulary)


def test_too_few_tags_name_the_remedy(table, rows):
    with pytest.raises(KintagError, match="--min-tags"):
        build_ptr(read_collection(table(rows)), PtrRecipe(min_tags=30))


def test_div400_gives_the_papers_1000_test_photos(shared):
    assert build_ptr(read_collection(shared / "labels" / "div400.jsonl")).count("test") == 1000
