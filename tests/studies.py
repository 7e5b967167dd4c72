"""Small grouping studies whose right answers are known: tags with one first word go together."""

import json
from itertools import groupby

from kintag.collection.read import read_collection
from kintag.fairness.aspects.organiser import Organiser
from kintag.fairness.aspects.study import Study


def tags_of(number):
    return [f"dog {number}", f"dog {number}s", f"sea {number}", "holidays"]


def number_of(tags):
    return int(next(tag for tag in tags if tag.startswith("sea"))[4:])


def right(tags):
    return [list(group) for _, group in groupby(sorted(tags), lambda tag: tag.split()[0])]


def write_photos(folder, wanted, spare, tags=tags_of, **more):
    """A table whose first `wanted` photos are the test photos."""
    rows = [
        {"id": f"p{n}", "tags": tags(n), "split": "test" if n < wanted else "train", **more}
        for n in range(wanted + spare)
    ]
    (folder / "photos.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder / "photos.jsonl"


def make_honeypots(study, count):
    """Returns the numbers in their tags."""
    organiser, photo, numbers = Organiser(study), None, set()
    for _ in range(count):
        photo = organiser.candidate(photo.number if photo else 0)
        organiser.make_honeypot(photo.number, right(photo.tags))
        numbers.add(number_of(photo.tags))
    return numbers


def begin(folder, wanted, spare, **more):
    table = write_photos(folder, wanted, spare, **more)
    study = Study.of(read_collection(table), folder / "photos.study")
    with study.transaction() as db:
        pass
    # Waiting for the disk would take most of the tests' time.
    db.execute("PRAGMA synchronous = OFF")
    return study


def valid_groupings(study):
    """For each photo to group, the workers whose groupings of it count."""
    with study.transaction() as db:
        photos = db.execute("SELECT id, name FROM photos WHERE wanted AND honeypot IS NULL")
        query = "SELECT name FROM valid JOIN workers ON id = worker WHERE photo = ?"
        return {
            name: [worker for (worker,) in db.execute(query, [photo])]
            for photo, name in photos.fetchall()
        }
