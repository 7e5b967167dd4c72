"""Giving a worker a task.

A photo has three places. A turn takes one when it is dealt, and gives it back if the worker skips
it or the task does not count. So a photo never collects a fourth grouping.
"""

import json
import secrets
from sqlite3 import Connection

from kintag.fairness.aspects.rules import HONEYPOTS_A_TASK, PHOTOS_A_TASK, WORKERS_A_PHOTO

TO_GROUP = "wanted AND honeypot IS NULL"
PLACES_TAKEN = "(SELECT count(*) FROM turns WHERE photo = photos.id AND counts)"

_ORDINARY = PHOTOS_A_TASK - HONEYPOTS_A_TASK
_RANDOM = secrets.SystemRandom()

_Photo = tuple[int, list[str], str | None]


def deal(db: Connection, worker: int, now: float) -> bool:
    """Open a task of photos that `worker` has never seen, if there are enough of them."""
    honeypots = _unseen(db, worker, HONEYPOTS_A_TASK, "honeypot IS NOT NULL")
    if len(honeypots) < HONEYPOTS_A_TASK:
        return False
    # Photos that are begun come first, so that a study which stops early has finished ones.
    short = f"{TO_GROUP} AND {PLACES_TAKEN} < {WORKERS_A_PHOTO}"
    needed = _unseen(db, worker, _ORDINARY, short, first=f"{PLACES_TAKEN} DESC,")
    if not needed:
        return False
    # The last tasks are filled up: in a short one, the honeypots would be easy to guess.
    filling = _unseen(
        db, worker, _ORDINARY - len(needed), f"honeypot IS NULL AND NOT ({short})", first="wanted,"
    )
    task = secrets.token_urlsafe(16)
    db.execute("INSERT INTO tasks VALUES (?, ?, 'open', ?, NULL, NULL)", [task, worker, now])
    turns = [(*photo, photo in needed) for photo in needed + honeypots + filling]
    _RANDOM.shuffle(turns)
    db.executemany(
        """INSERT INTO turns (task, position, worker, photo, tags, honeypot, counts)
        VALUES (?, ?, ?, ?, ?, ?, ?)""",
        [
            (task, position, worker, photo, json.dumps(_RANDOM.sample(tags, len(tags))), *rest)
            for position, (photo, tags, *rest) in enumerate(turns, 1)
        ],
    )
    return True


def is_complete(db: Connection) -> bool:
    """Whether every photo has its three valid groupings, and no open task could undo that."""
    missing = f"""SELECT {WORKERS_A_PHOTO} * (SELECT count(*) FROM photos WHERE {TO_GROUP})
        - (SELECT count(*) FROM valid) + (SELECT count(*) FROM tasks WHERE state = 'open')"""
    return not db.execute(missing).fetchone()[0]


def _unseen(db: Connection, worker: int, count: int, where: str, first: str = "") -> list[_Photo]:
    """Random photos, each with the tags to show and its known answer."""
    query = f"""SELECT id, tags, honeypot FROM photos
        WHERE id NOT IN (SELECT photo FROM turns WHERE worker = ?) AND {where}
        ORDER BY {first} random() LIMIT ?"""
    return [
        (
            photo,
            [tag for group in json.loads(known) for tag in group] if known else json.loads(tags),
            known,
        )
        for photo, tags, known in db.execute(query, [worker, count])
    ]
