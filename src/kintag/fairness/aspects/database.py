"""The SQLite file that holds a study. A kill leaves it as it was before a transaction or after."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from kintag.drafts import drafting
from kintag.errors import KintagError

FORMAT = 1
_APPLICATION = int.from_bytes(b"KtAs")

# Tags, groups and questionnaires are JSON. Times are seconds since 1970.
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE study (simulated INTEGER NOT NULL);
CREATE TABLE photos (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    tags TEXT NOT NULL,
    wanted INTEGER NOT NULL, -- 0 for a spare photo, which serves as a honeypot or fills up a task
    honeypot TEXT
);
CREATE TABLE workers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    key_digest TEXT NOT NULL UNIQUE,
    questionnaire TEXT NOT NULL,
    blocked TEXT -- honeypot or english
);
CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    worker INTEGER NOT NULL REFERENCES workers,
    state TEXT NOT NULL, -- open, accepted, unchecked, expired, failed or discarded
    started REAL NOT NULL,
    ended REAL,
    code TEXT UNIQUE
);
CREATE INDEX tasks_by_worker ON tasks (worker, state);
CREATE INDEX tasks_by_state ON tasks (state, started);
CREATE TABLE turns (
    task TEXT NOT NULL REFERENCES tasks,
    position INTEGER NOT NULL,
    worker INTEGER NOT NULL REFERENCES workers,
    photo INTEGER NOT NULL REFERENCES photos,
    tags TEXT NOT NULL, -- as shown
    honeypot TEXT,
    counts INTEGER NOT NULL, -- 1 while it holds one of the photo's three places
    done INTEGER NOT NULL DEFAULT 0,
    groups TEXT, -- null if skipped
    passed INTEGER, -- null unless it answers a honeypot
    PRIMARY KEY (task, position),
    UNIQUE (worker, photo)
);
CREATE INDEX turns_by_photo ON turns (photo, counts);
CREATE VIEW valid AS
    SELECT photo, turns.worker, groups FROM turns JOIN tasks ON tasks.id = task
    WHERE counts AND state = 'accepted';
"""

PhotoRow = tuple[str, list[str], bool]
"""A photo's id in its collection, its tags, and whether the study is to group them."""


def create(path: Path, photos: Iterable[PhotoRow], simulated: bool) -> None:
    """Write a study that no worker has joined yet."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with drafting(path) as draft:
        # It will hold workers' personal details and the honeypots' answers.
        draft.touch(mode=0o600)
        with closing(sqlite3.connect(draft)) as db, db:
            db.executescript(_SCHEMA)
            db.execute("INSERT INTO study VALUES (?)", [simulated])
            db.executemany(
                "INSERT INTO photos (name, tags, wanted) VALUES (?, ?, ?)",
                [(name, json.dumps(tags), wanted) for name, tags, wanted in photos],
            )


class Database:
    """An existing study's file. Threads and processes may share it."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise KintagError(f"There is no study {path}. `kintag aspects serve` starts one.")
        self.path = path
        # SQLite makes waiting writers sleep and poll; a lock hands over at once.
        self._lock = threading.Lock()
        with self._explained():
            self._db = sqlite3.connect(path, 60, isolation_level=None, check_same_thread=False)
        self._db.row_factory = sqlite3.Row
        try:
            self._check()
        except KintagError:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def transaction(self, writing: bool = True) -> Iterator[sqlite3.Connection]:
        """All that is done in the block happens at once, or not at all if it raises."""
        with self._lock, self._explained(), self._db as db:
            db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield db

    def _check(self) -> None:
        with self.transaction(writing=False) as db:
            if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                raise KintagError(f"{self.path} is not a study, and was left as it is.")
            if (version := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise KintagError(
                    f"The study {self.path} has format {version}, from a newer Kintag. "
                    "Upgrade to open it."
                )
            if (verdict := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise StorageError(f"Cannot use the study {self.path}: {error}.") from error
        except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
            raise StorageError(
                f"{self.path} is damaged or is not a study ({error}), and was left as it is. "
                "Restore it from a backup, or name another file with --study."
            ) from error


class StorageError(KintagError):
    """The file cannot be used. The message is for the organiser: it names the file."""
