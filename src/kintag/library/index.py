"""The SQLite file that remembers a library's photos, settings, decisions and journal."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from kintag.errors import KintagError
from kintag.photos.metadata import Metadata
from kintag.progress import Progress, silent
from kintag.tags.spelling import key

FORMAT = 2

_BATCH = 1000

# Each format so far only adds tables, so the same script creates an index and migrates one.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS photos (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    present INTEGER NOT NULL,
    files TEXT NOT NULL,
    metadata TEXT NOT NULL,
    readings TEXT NOT NULL,
    digest BLOB,
    damage TEXT
);
CREATE TABLE IF NOT EXISTS steps (id INTEGER PRIMARY KEY AUTOINCREMENT, at TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS decisions (
    id INTEGER PRIMARY KEY,
    step INTEGER NOT NULL REFERENCES steps,
    photo INTEGER NOT NULL REFERENCES photos,
    tag TEXT NOT NULL,
    has INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS decisions_by_photo ON decisions (photo);
CREATE TABLE IF NOT EXISTS writes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    finished INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS revisions (
    id INTEGER PRIMARY KEY,
    write INTEGER NOT NULL REFERENCES writes,
    photo INTEGER NOT NULL REFERENCES photos,
    ending TEXT NOT NULL,
    before BLOB,
    after BLOB,
    difference BLOB,
    tags TEXT NOT NULL,
    path TEXT,
    draft TEXT,
    undoes INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS revisions_by_photo ON revisions (photo);
CREATE INDEX IF NOT EXISTS revisions_under_way ON revisions (draft) WHERE draft IS NOT NULL;
CREATE TABLE IF NOT EXISTS written (
    photo INTEGER NOT NULL REFERENCES photos,
    ending TEXT NOT NULL,
    tags TEXT NOT NULL,
    brought TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (photo, ending)
) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
COMMIT;
"""

Stamp = list[int]
"""A file's size, and when it was last modified and last changed in any way."""


def stamp_of(status: os.stat_result) -> Stamp:
    """The stamp of a file with this status."""
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def ending_of(file: str, photo: str) -> str:
    """The name of a photo's file less what they all share, which a move or a new name changes."""
    return "." + file.split(".", photo.count("."))[-1]


@dataclass(slots=True)
class Entry:
    """What the index knows of one photo. Its files go by their endings, such as `.jpg.xmp`."""

    path: str
    files: dict[str, Stamp] = field(default_factory=dict)
    """The files that have been read, as they were then. The image to decode comes first."""
    metadata: Metadata = field(default_factory=Metadata)
    digest: bytes | None = None
    """The key of its features, once it has been decoded."""
    damage: str | None = None
    """What decoding found wrong."""
    present: bool = True
    id: int | None = None
    decided: dict[str, tuple[str, bool]] = field(default_factory=dict)
    """By its key, each tag that the user decided on, and whether the photo has it."""

    @property
    def tags(self) -> tuple[str, ...]:
        """The tags in its files, with the decisions applied, in the order of their keys."""
        if not self.decided:
            return self.metadata.tags
        verdicts = {key(tag): (tag, True) for tag in self.metadata.tags} | self.decided
        return tuple(tag for _, (tag, has) in sorted(verdicts.items()) if has)

    @property
    def accepted(self) -> tuple[str, ...]:
        """The tags that the user accepted or added."""
        return tuple(tag for tag, has in self.decided.values() if has)

    @property
    def rejected(self) -> tuple[str, ...]:
        """The tags that the user rejected or removed."""
        return tuple(tag for tag, has in self.decided.values() if not has)

    def decide(self, tag: str, has: bool) -> None:
        """Apply a decision, in memory only."""
        # A new dictionary, as other threads may be reading the old one.
        self.decided = self.decided | {key(tag): (tag, has)}


def ids_of(entries: Iterable[Entry]) -> str:
    """Photos as one parameter of a query, for `json_each`."""
    return json.dumps([entry.id for entry in entries if entry.id])


class Index:
    """Each method is one transaction, so a kill leaves the index as it was before or after it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._thread = threading.local()
        with self.transaction() as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise KintagError(
                    f"The index {path} has format {version}, from a newer Kintag. "
                    "Upgrade to open it."
                )
            if version < FORMAT:
                db.executescript(_SCHEMA)

    def setting(self, name: str, default: Any = None) -> Any:
        """The value last given to `remember`."""
        with self.transaction() as db:
            row = db.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def remember(self, name: str, value: Any) -> None:
        """Keep a setting that JSON can hold."""
        with self.transaction() as db:
            db.execute("REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])

    def entries(self) -> dict[str, Entry]:
        """Every photo by its path, the absent ones included."""
        with self.transaction() as db:
            rows = db.execute(
                """SELECT '[' || files || ',' || metadata || ']', id, path, digest, damage, present
                FROM photos"""
            )
            entries = {}
            while batch := rows.fetchmany(_BATCH):
                # One long text parses three times as fast as many short ones.
                parsed = json.loads(f"[{','.join(row[0] for row in batch)}]")
                for (files, said), row in zip(parsed, batch, strict=True):
                    _, id, path, digest, damage, present = row
                    metadata = _metadata(said)
                    entries[id] = Entry(path, files, metadata, digest, damage, bool(present), id)
            for id, tag, has in db.execute("SELECT photo, tag, has FROM decisions ORDER BY id"):
                entries[id].decide(tag, bool(has))
        return {entry.path: entry for entry in entries.values()}

    def sample(self, count: int) -> dict[str, int]:
        """The sizes of up to `count` present images, by path, from all over the library."""
        with self.transaction() as db:
            query = """SELECT path, files FROM photos WHERE present AND files != '{}'
                ORDER BY id * 2654435761 % 65521 LIMIT ?"""
            rows = db.execute(query, [count]).fetchall()
        return {path: next(iter(json.loads(files).values()))[0] for path, files in rows}

    def readings(self, entries: Sequence[Entry]) -> list[dict[str, Metadata]]:
        """For each photo, what each of its files said when it was last read."""
        with self.transaction() as db:
            # One row a batch, since each hands the interpreter to other threads and waits for it.
            # One for all could pass SQLite's limit of 1 GB.
            query = """SELECT json_group_object(CAST(id AS TEXT), json(readings)) FROM photos
                WHERE id IN (SELECT value FROM json_each(?))"""
            stored: dict[str, Any] = {}
            for start in range(0, len(entries), _BATCH):
                ids = ids_of(entries[start : start + _BATCH])
                stored |= json.loads(db.execute(query, [ids]).fetchone()[0])
        each = (stored.get(str(entry.id), {}) for entry in entries)
        return [{end: _metadata(said) for end, said in files.items()} for files in each]

    def store(self, photos: Iterable[tuple[Entry, dict[str, Metadata]]]) -> None:
        """Add or replace photos, each with its files' readings. New entries get their `id`."""
        with self.transaction() as db:
            for entry, readings in photos:
                texts = map(_json, (entry.files, entry.metadata, readings))
                row = entry.id, entry.path, entry.present, *texts, entry.digest, entry.damage
                entry.id = db.execute(
                    "REPLACE INTO photos VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row
                ).lastrowid

    def update(self, entries: Iterable[Entry]) -> None:
        """Save whether photos are present, and what decoding them gave."""
        with self.transaction() as db:
            db.executemany(
                "UPDATE photos SET present = ?, digest = ?, damage = ? WHERE id = ?",
                [(entry.present, entry.digest, entry.damage, entry.id) for entry in entries],
            )

    @contextmanager
    def exclusive(self, progress: Progress = silent) -> Iterator[None]:
        """Keep other processes and threads from scanning or changing the files. Blocks may nest."""
        lock = FileLock(self.path.with_name("files.lock"), is_singleton=True)
        try:
            held, waited = lock.acquire(timeout=0), False
        except Timeout:
            progress("Waiting for another Kintag", 0, 1)
            held, waited = lock.acquire(), True
        with held:
            if waited:
                progress("Waiting for another Kintag", 1, 1)
            yield

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """A connection whose changes are all saved at the end of the block, or none is.

        A block inside another is part of the outer one.
        """
        if outer := getattr(self._thread, "db", None):
            yield outer
            return
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as db, db:
                self._thread.db = db
                try:
                    yield db
                finally:
                    self._thread.db = None
        except sqlite3.OperationalError as error:
            raise KintagError(f"Cannot use the index {self.path}: {error}.") from error
        except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
            raise KintagError(
                f"The index {self.path} is damaged ({error}) and was left as it is. "
                "Restore it from a backup, or move its folder away to start afresh."
            ) from error


def _plain(part: Metadata | datetime) -> object:
    if isinstance(part, datetime):
        return part.isoformat()
    return {name: said for name, said in vars(part).items() if said not in (None, ())}


_json = json.JSONEncoder(default=_plain, separators=(",", ":")).encode


def _metadata(said: dict[str, Any]) -> Metadata:
    for name, value in said.items():
        if isinstance(value, list):
            said[name] = tuple(value)
    if "taken" in said:
        said["taken"] = datetime.fromisoformat(said["taken"])
    return Metadata(**said)
