import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from studies import right, tags_of, write_photos

from kintag.collection.read import read_collection
from kintag.errors import KintagError
from kintag.fairness.aspects.organiser import Organiser
from kintag.fairness.aspects.overview import overview
from kintag.fairness.aspects.results import merge_study
from kintag.fairness.aspects.study import Study, default_study
from kintag.fairness.aspects.workers import Workers


@pytest.fixture
def stored(tmp_path):
    """Two photos, grouped by a and b. c is at work, d failed a honeypot and e is not fluent."""
    with closing(sqlite3.connect(tmp_path / "old.study")) as db:
        db.executescript(Path(__file__).with_name("format-1.sql").read_text())
    return tmp_path / "old.study"


def test_a_study_of_format_1_opens_whole_and_goes_on(stored):
    with closing(Study(stored, clock=lambda: 2400)) as study:
        found, workers = overview(study), Workers(study)
        assert (found.photos, len(found.honeypots)) == ([0, 0, 2, 0], 3)
        assert [workers.standing(f"key-{worker}").status for worker in "abcde"] == [
            "completed",
            "completed",
            "working",
            "failed",
            "not fluent",
        ]
        assert Organiser(study).verify(workers.standing("key-b").codes[0])[0].worker == "b"
        turn = workers.standing("key-c").turn
        assert (turn.position, turn.seconds_left) == (3, 35 * 60)
        while turn:
            turn = workers.answer("key-c", turn.task, turn.position, right(turn.tags)).turn

    merged = merge_study(stored)
    assert merged.source == "crowd"
    assert {p: sorted(g) for p, g in merged.groups.items()} == {
        f"p{n}": right(tags_of(n)) for n in range(2)
    }
    # b put all four tags of p0 together, and so disputes 5 of the 12 pairs with two others.
    assert merged.agreement.pairs == pytest.approx(1 - 5 * 2 / (12 * 3))
    assert merged.agreement.unanimous == 0.5
    assert merged.as_json()["workers"] == {
        "joined": 5,
        "failed_honeypot": 1,
        "not_fluent": 1,
        "accepted": 3,
        "tasks": 3,
        "minutes_a_task": pytest.approx((10 + 20 + 10) / 3),
        "first_language": pytest.approx(1 / 3),
        "female": 0.5,
        "male": 0.5,
        "mean_age": 35,
        "college_or_higher": 0.5,
        "occupations": {"archivist": 1},
    }


def newer(data):
    return data[:60] + (2).to_bytes(4) + data[64:]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (newer, "format 2, from a newer Kintag"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:-4096] + bytes(4096), "damaged"),
        (lambda data: b"id,tags\n" * 100, "not a study"),
        (lambda data: data[:68] + bytes(4) + data[72:], "not a study"),
        (lambda data: b"", "not a study"),
    ],
)
def test_a_newer_or_damaged_study_is_named_and_left_untouched(stored, spoil, message):
    collection = read_collection(write_photos(stored.parent, 2, 3))
    stored.write_bytes(spoilt := spoil(stored.read_bytes()))
    for use in (merge_study, lambda path: Study.of(collection, path)):
        with pytest.raises(KintagError, match=message):
            use(stored)
    assert stored.read_bytes() == spoilt
    assert {file.name for file in stored.parent.iterdir()} == {"old.study", "photos.jsonl"}


@pytest.mark.parametrize(
    ("wanted", "simulated", "message"), [(1, False, "other photos"), (2, True, "for people")]
)
def test_a_study_refuses_other_photos_and_simulated_workers(stored, wanted, simulated, message):
    with pytest.raises(KintagError, match=message):
        Study.of(read_collection(write_photos(stored.parent, wanted, 3)), stored, simulated)


def test_a_study_goes_on_with_its_own_photos_when_the_collection_changes_a_little(tmp_path):
    path = tmp_path / "photos.study"
    Study.of(read_collection(write_photos(tmp_path, 5, 0)), path).close()
    table = write_photos(tmp_path, 6, 0, tags=lambda n: [*tags_of(n), *["new"] * (n == 0)])
    with closing(Study.of(read_collection(table), path)) as study:
        assert (study.changed, sum(overview(study).photos)) == (2, 5)
        assert Organiser(study).candidate().tags == tags_of(0)


def test_folders_that_differ_after_a_dot_have_studies_of_their_own(tmp_path):
    (tmp_path / "2019.05").mkdir()
    assert default_study(tmp_path / "2019.05").name == "2019.05.study"
