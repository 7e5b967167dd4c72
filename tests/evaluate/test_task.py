import numpy as np
import polars as pl
import pytest

from kintag.collection.splits import given_split
from kintag.collection.table import Collection
from kintag.errors import KintagError
from kintag.evaluate import task as tasks
from kintag.evaluate.task import Protocol, make_task, read_tags

PHOTOS = Collection(
    pl.DataFrame(
        [
            ("train", ["Dog", "nikon"], ["dog", "grass"]),
            ("train", ["sky", "nikon"], None),
            ("train", None, ["sky"]),
            ("train", [], []),
            ("test", None, ["dog", "sky", "grass"]),
            ("test", ["dog", "moon"], None),
            ("test", ["sky"], []),
        ],
        schema=["split", "tags", "concepts"],
        orient="row",
    )
)


def task_for(**choices):
    protocol = Protocol(**choices)
    return make_task(PHOTOS, read_tags(PHOTOS, protocol), given_split(PHOTOS), protocol)


def test_models_learn_one_column_and_are_scored_on_what_it_shares_with_another():
    task = task_for(truth="concepts")
    vocabulary, labels = task.labels()
    assert vocabulary.tags == ["dog", "nikon", "sky"]
    assert labels.toarray().tolist() == [[1, 1, 0], [0, 1, 1], [0, 0, 0]]
    assert task.scored.tags == ["dog", "sky"]
    assert task.truth().tolist() == [[True, True], [False, False]]


def test_unknown_tags_neither_train_nor_count_in_their_column():
    task = task_for(column="concepts", truth="tags")
    assert np.flatnonzero(task.train).tolist() == [0, 2, 3]
    assert np.flatnonzero(task.test).tolist() == [5, 6]


def test_listed_tags_are_scored_even_if_no_training_photo_has_them():
    task = task_for(truth="concepts", tags=["GRASS", "sky", "unicorn"])
    assert task.scored.tags == ["grass", "sky"]
    assert "grass" in task.labels()[0]


@pytest.mark.parametrize("size", [0, 1, 3])
def test_every_training_size_is_scored_on_the_same_tags(size):
    task = task_for(column="concepts", train_size=size)
    assert task.train.sum() == task.labels()[1].shape[0] == size
    assert task.scored.tags == ["dog", "grass", "sky"]


def test_a_photo_also_has_the_tags_above_its_own():
    tags = [["Animals|Dog"], ["Animals"], ["Plants|Oak"]]
    photos = Collection(pl.DataFrame({"split": ["train"] * 3 + ["test"] * 3, "tags": tags * 2}))
    task = make_task(photos, read_tags(photos, Protocol()), given_split(photos), Protocol())
    assert task.scored.tags == ["Animals", "Animals|Dog", "Plants|Oak"]
    expected = [[1, 1, 0], [1, 0, 0], [0, 0, 1]]
    assert task.truth().tolist() == task.labels()[1].toarray().tolist() == expected


def test_rare_tags_can_be_left_out_and_too_many_are_refused(monkeypatch):
    assert task_for(truth="concepts", tags=["dog"]).labels(2)[0].tags == ["dog", "nikon"]
    monkeypatch.setattr(tasks, "MOST_TAGS", 2)
    with pytest.raises(KintagError, match="--min-photos"):
        task_for()


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"train_size": 4}, "there are 3"),
        ({"tags": ["unicorn"]}, "that were listed"),
        ({"column": "split", "truth": "tags"}, "share no tag"),
        ({"min_photos": 3}, "common enough"),
        ({"truth": "labels"}, "no column 'labels'"),
    ],
)
def test_an_impossible_task_is_refused(choices, cause):
    with pytest.raises(KintagError, match=cause):
        task_for(**choices)


def test_a_collection_without_photos_is_refused():
    with pytest.raises(KintagError, match="no readable photos"):
        read_tags(PHOTOS[np.zeros(len(PHOTOS), bool)], Protocol())
