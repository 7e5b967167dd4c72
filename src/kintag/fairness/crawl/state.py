"""The SQLite file from which a crawl resumes."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Literal

from kintag.errors import KintagError
from kintag.fairness.crawl.records import Row
from kintag.fairness.crawl.windows import Window

FORMAT = 1
Image = Literal["wanted", "failed", "saved", "gone"]
"""What has become of a photo's image."""

_FLICKR_OPENED = 1_072_915_200
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE nouns (noun TEXT PRIMARY KEY);
CREATE TABLE windows (
    noun TEXT NOT NULL REFERENCES nouns,
    since INTEGER NOT NULL,
    until INTEGER NOT NULL,
    page INTEGER NOT NULL,
    whole INTEGER NOT NULL,
    PRIMARY KEY (noun, since, until)
);
CREATE TABLE photos (
    id TEXT PRIMARY KEY,
    image TEXT NOT NULL,
    tries INTEGER NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX photos_by_image ON photos (image);
CREATE TABLE results (
    noun TEXT REFERENCES nouns,
    photo TEXT REFERENCES photos,
    PRIMARY KEY (noun, photo)
) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class State:
    """The pages still to read and the photos found. Each change is one transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def next_window(self, noun: str) -> Window | None:
        """The page to read next. First pages come first, so that no period crowds out the rest."""
        with self._db as db:
            if db.execute("INSERT OR IGNORE INTO nouns VALUES (?)", [noun]).rowcount:
                self._queue([Window(noun, _FLICKR_OPENED, int(time.time()))])
        query = "SELECT * FROM windows WHERE noun = ? ORDER BY page, rowid LIMIT 1"
        found = self._db.execute(query, [noun]).fetchone()
        return Window(*found) if found else None

    def results(self, noun: str) -> int:
        """How many photos the noun has found, whether or not another found them first."""
        query = "SELECT count(*) FROM results WHERE noun = ?"
        return int(self._db.execute(query, [noun]).fetchone()[0])

    def record(
        self, window: Window, rows: Sequence[Row], following: Sequence[Window], room: int
    ) -> None:
        """Keep up to `room` new results and, unless some were left, go on to `following`."""
        with self._db as db:
            for row in rows:
                if not room:
                    return
                db.execute(
                    "INSERT OR IGNORE INTO photos VALUES (?, 'wanted', 0, ?)",
                    [row["id"], json.dumps(row | {"noun": window.noun})],
                )
                result = window.noun, row["id"]
                room -= db.execute("INSERT OR IGNORE INTO results VALUES (?, ?)", result).rowcount
            span = window.noun, window.start, window.end
            db.execute("DELETE FROM windows WHERE (noun, since, until) = (?, ?, ?)", span)
            self._queue(following)

    def photos(self, *images: Image) -> Iterator[tuple[Row, Image]]:
        """The photos whose image is in one of some states, in the order they were found."""
        marks = ", ".join("?" * len(images))
        query = f"SELECT record, image FROM photos WHERE image IN ({marks}) ORDER BY rowid"
        return ((json.loads(record), image) for record, image in self._db.execute(query, images))

    def ids(self, image: Image) -> list[str]:
        """The photos whose image is in that state, those that failed least often first."""
        query = "SELECT id FROM photos WHERE image = ? ORDER BY tries, rowid"
        return [photo for (photo,) in self._db.execute(query, [image])]

    def url(self, photo: str) -> str:
        (record,) = self._db.execute("SELECT record FROM photos WHERE id = ?", [photo]).fetchone()
        return str(json.loads(record)["url"])

    def count(self, image: Image) -> int:
        query = "SELECT count(*) FROM photos WHERE image = ?"
        return int(self._db.execute(query, [image]).fetchone()[0])

    def mark(self, photo: str, image: Image) -> None:
        with self._db as db:
            db.execute(
                "UPDATE photos SET image = ?, tries = tries + 1 WHERE id = ?", [image, photo]
            )

    def _queue(self, windows: Sequence[Window]) -> None:
        self._db.executemany("INSERT INTO windows VALUES (?, ?, ?, ?, ?)", map(astuple, windows))


@contextmanager
def opened(path: Path) -> Iterator[State]:
    """The state at `path`, which is made if there is none."""
    try:
        with closing(sqlite3.connect(path)) as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise KintagError(
                    f"The crawl {path} has format {version}, from a newer Kintag. "
                    "Upgrade to go on with it."
                )
            if not version:
                db.executescript(_SCHEMA)
            yield State(db)
    except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
        raise KintagError(
            f"Cannot use {path} ({error}). If it is damaged, restore it from a backup "
            "or crawl into another folder."
        ) from error
