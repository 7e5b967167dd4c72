"""How far a study has come, and what its organiser should do next."""

import json
from collections import Counter
from dataclasses import dataclass
from sqlite3 import Connection

from kintag.fairness.aspects.dealing import PLACES_TAKEN, TO_GROUP, is_complete
from kintag.fairness.aspects.rules import HONEYPOTS_A_TASK, WORKERS_A_PHOTO
from kintag.fairness.aspects.study import Study

_TRIES_TO_DOUBT = 4


@dataclass(frozen=True)
class Honeypot:
    number: int
    groups: list[list[str]]
    answers: int
    failures: int


@dataclass(frozen=True)
class WorkerRow:
    number: int
    worker: str
    blocked: str | None
    """Why: `honeypot` or `english`."""
    working: bool
    tasks: int
    groupings: int
    """Accepted tasks, and valid groupings."""


@dataclass(frozen=True)
class Overview:
    simulated: bool
    complete: bool
    photos: list[int]
    """How many of the photos to group have 0, 1, 2 and 3 valid groupings."""
    tasks: dict[str, int]
    """How many are in each state."""
    workers: list[WorkerRow]
    honeypots: list[Honeypot]
    advice: list[str]


def overview(study: Study) -> Overview:
    with study.transaction(writing=False) as db:
        valid = f"""SELECT (SELECT count(*) FROM valid WHERE photo = photos.id)
            FROM photos WHERE {TO_GROUP}"""
        photos = Counter(count for (count,) in db.execute(valid))
        honeypots, complete = _honeypots(db), is_complete(db)
        return Overview(
            simulated=study.simulated,
            complete=complete,
            photos=[photos[count] for count in range(WORKERS_A_PHOTO + 1)],
            tasks=dict(db.execute("SELECT state, count(*) FROM tasks GROUP BY state").fetchall()),
            workers=_workers(db),
            honeypots=honeypots,
            advice=_advice(db, honeypots, complete),
        )


def _honeypots(db: Connection) -> list[Honeypot]:
    query = """SELECT id, photos.honeypot, count(passed), count(*) FILTER (WHERE passed = 0)
        FROM photos LEFT JOIN turns ON photo = id WHERE photos.honeypot NOT NULL GROUP BY id"""
    return [Honeypot(n, json.loads(groups), *counts) for n, groups, *counts in db.execute(query)]


def _workers(db: Connection) -> list[WorkerRow]:
    query = """SELECT id, name, blocked,
            (SELECT count(*) FROM tasks WHERE worker = workers.id AND state = 'open'),
            (SELECT count(*) FROM tasks WHERE worker = workers.id AND state = 'accepted'),
            (SELECT count(*) FROM valid WHERE worker = workers.id)
        FROM workers ORDER BY id DESC"""
    return [
        WorkerRow(n, name, why, bool(busy), *counts)
        for n, name, why, busy, *counts in db.execute(query)
    ]


def _advice(db: Connection, honeypots: list[Honeypot], complete: bool) -> list[str]:
    if complete:
        return ["Every photo has its three groupings. Run `kintag aspects merge`."]
    if (missing := HONEYPOTS_A_TASK - len(honeypots)) > 0:
        return [
            f"No worker can start until there are {HONEYPOTS_A_TASK} honeypots: make {missing} "
            f"more on the organiser's page. Each further {HONEYPOTS_A_TASK} let every worker do "
            "one more task."
        ]
    advice = []
    if idle := _out_of_honeypots(db):
        advice.append(
            f"Workers who have too few honeypots left to see for another task: {idle:,}. "
            "Make more honeypots, or invite new workers."
        )
    if stuck := _seen_by_everyone(db):
        advice.append(
            f"Photos that lack a grouping and that every worker so far has been given: {stuck:,}. "
            "Invite new workers."
        )
    if any(h.answers >= _TRIES_TO_DOUBT and 2 * h.failures > h.answers for h in honeypots):
        advice.append("Most workers fail one of the honeypots. If it is ambiguous, retire it.")
    return advice


def _out_of_honeypots(db: Connection) -> int:
    query = f"""SELECT count(*) FROM workers WHERE blocked IS NULL
        AND id NOT IN (SELECT worker FROM tasks WHERE state = 'open')
        AND (SELECT count(honeypot) FROM photos) - (
            SELECT count(photos.honeypot) FROM turns JOIN photos ON photos.id = photo
            WHERE worker = workers.id
        ) < {HONEYPOTS_A_TASK}"""
    return int(db.execute(query).fetchone()[0])


def _seen_by_everyone(db: Connection) -> int:
    query = f"""SELECT count(*) FROM photos WHERE {TO_GROUP} AND {PLACES_TAKEN} < {WORKERS_A_PHOTO}
        AND (SELECT max(1, count(*)) FROM workers WHERE blocked IS NULL) = (
            SELECT count(*) FROM turns JOIN workers ON workers.id = worker
            WHERE photo = photos.id AND blocked IS NULL
        )"""
    return int(db.execute(query).fetchone()[0])
