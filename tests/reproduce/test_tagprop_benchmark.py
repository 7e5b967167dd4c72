import json

import pytest

from kintag.collection.read import read_collection
from kintag.errors import KintagError
from kintag.reproduce.tagprop import paper
from kintag.reproduce.tagprop.benchmark import as_benchmark


def changed(table, folder, change):
    photos = [change(json.loads(line)) for line in table.read_text().splitlines()]
    (folder / "photos.jsonl").write_text("\n".join(map(json.dumps, photos)))
    return as_benchmark(read_collection(folder / "photos.jsonl"))


def test_the_real_table_gives_the_papers_concepts_and_chance_levels(shared):
    benchmark = as_benchmark(read_collection(shared / "mirflickr" / "photos.jsonl"))
    chance = dict(zip(benchmark.concepts, benchmark.truth[~benchmark.train].mean(0), strict=True))
    published = {row: v for (row, model), v in paper.published(1).items() if model == "random"}
    assert chance | {"mAP": published["mAP"]} == pytest.approx(published, abs=0.00051)
    assert len(benchmark.tags) == 457
    rows = {row for row, _ in paper.published(3)} - set(paper.MEASURES)
    assert {benchmark.tags[column] for column in benchmark.shared().values()} == rows


def test_the_published_folder_is_read_with_the_papers_names(tmp_path):
    (tags := tmp_path / "mirflickr" / "meta" / "tags").mkdir(parents=True)
    for number in range(1, 51):
        (tags / f"tags{number}.txt").write_bytes(b"Dog\r\nnikon\r\n" if number < 9 else b"")
    for name, last in {"dog": 30, "dog_r1": 20, "plant_life": 40}.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(map(str, range(1, last + 1))))
    benchmark = as_benchmark(read_collection(tmp_path))
    assert benchmark.concepts == ["dog", "dog*", "plant"]
    assert benchmark.truth.sum(axis=0).tolist() == [30, 20, 40]
    assert (benchmark.train.sum(), benchmark.shared()) == (25, {0: 0})


def test_unknown_concepts_leave_a_photo_out_but_unknown_tags_do_not(small_benchmark, tmp_path):
    benchmark = changed(
        small_benchmark, tmp_path, lambda p: p | {"concepts": None} if p["path"] == "0.png" else p
    )
    assert (len(benchmark.paths), benchmark.tags_unknown.sum()) == (95, 2)
    assert not benchmark.tagged[benchmark.tags_unknown].any()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"concepts": None}, "have no concepts"),
        ({"split": None}, "have no split"),
        ({"split": "test"}, "at least 20 training photos"),
        ({"split": "train"}, "test photos with concepts"),
        ({"tags": ["nikon"]}, "tags that name a concept"),
    ],
)
def test_a_table_that_cannot_serve_says_why(small_benchmark, tmp_path, change, message):
    with pytest.raises(KintagError, match=message):
        changed(small_benchmark, tmp_path, lambda photo: photo | change)
