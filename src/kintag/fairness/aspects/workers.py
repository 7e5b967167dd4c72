"""All that a worker can do, and all that a worker is told.

A worker's id is no secret: a crowd platform puts it in the address. So every call but the first
takes the key that registering gave out.
"""

import hashlib
import json
import secrets
from dataclasses import asdict, dataclass, replace
from sqlite3 import Connection, Row
from typing import Literal

from kintag.errors import KintagError
from kintag.fairness.aspects import tasks
from kintag.fairness.aspects.dealing import deal, is_complete
from kintag.fairness.aspects.merging import Grouping
from kintag.fairness.aspects.questionnaire import FLUENT, Questionnaire, plain_text
from kintag.fairness.aspects.rules import HONEYPOTS_A_TASK, SKIPS_A_TASK
from kintag.fairness.aspects.study import Study

Status = Literal[
    "new", "working", "completed", "expired", "failed", "not fluent", "early", "waiting", "over"
]


class UnknownWorkerError(KintagError):
    """The key belongs to no worker."""


@dataclass(frozen=True)
class Turn:
    """One photo of a task. It holds nothing that belongs to the photo but its shuffled tags."""

    task: str
    position: int
    length: int
    tags: list[str]
    has_image: bool
    skips_left: int
    seconds_left: int


@dataclass(frozen=True)
class Standing:
    """Where a worker stands."""

    worker: str
    status: Status
    """The last three say why `start` gave no task: not yet open, none for now, none any more."""
    turn: Turn | None
    codes: list[str]
    """The completion codes, newest first."""


def new_key() -> tuple[str, str]:
    """A worker's key, and the digest that the study keeps of it."""
    key = secrets.token_urlsafe(18)
    return key, _digest(key)


@dataclass(frozen=True)
class Workers:
    """The workers' side of a study. Each method is one transaction."""

    study: Study

    def register(self, worker: str, answers: Questionnaire, simulated: bool = False) -> str:
        """Admit a worker, blocked if not fluent, and give out their key."""
        if simulated and not self.study.simulated:
            raise KintagError("This study is for people, and takes no simulated workers.")
        worker = plain_text(worker, "worker id")
        answers.check()
        key, digest = new_key()
        blocked = None if answers.english in FLUENT else "english"
        with self.study.transaction() as db:
            row = worker, digest, json.dumps(asdict(answers)), blocked
            if not db.execute(
                "INSERT OR IGNORE INTO workers VALUES (NULL, ?, ?, ?, ?)", row
            ).rowcount:
                raise KintagError(
                    "This worker id has already joined. Open your return link, or ask the "
                    "organiser for a new one."
                )
        return key

    def standing(self, key: str) -> Standing:
        with self.study.transaction() as db:
            return self._standing(db, _worker(db, key))

    def start(self, key: str) -> Standing:
        """Begin a task, unless the worker is in one or is blocked."""
        with self.study.transaction() as db:
            worker = _worker(db, key)
            standing = self._standing(db, worker)
            if worker["blocked"] or standing.turn:
                return standing
            if deal(db, worker["id"], self.study.clock()):
                return self._standing(db, worker)
            if is_complete(db):
                return replace(standing, status="over")
            honeypots = db.execute("SELECT count(honeypot) FROM photos").fetchone()[0]
            return replace(standing, status="early" if honeypots < HONEYPOTS_A_TASK else "waiting")

    def answer(self, key: str, task: str, position: int, grouping: Grouping | None) -> Standing:
        """Group the current photo, or skip it with None.

        An answer to any other photo changes nothing, so one that is sent twice counts once.
        """
        with self.study.transaction() as db:
            if turn := _turn(db, _worker(db, key), task, position):
                tasks.answer(db, turn, grouping, self.study.clock())
            return self._standing(db, _worker(db, key))

    def image(self, key: str, task: str, position: int) -> bytes | None:
        """The current photo as a JPEG. No other is to be had."""
        with self.study.transaction() as db:
            turn = _turn(db, _worker(db, key), task, position)
        return self.study.image(turn["name"]) if turn else None

    def _standing(self, db: Connection, worker: Row) -> Standing:
        query = "SELECT state, code FROM tasks WHERE worker = ? ORDER BY rowid DESC"
        past = db.execute(query, [worker["id"]]).fetchall()
        turn = tasks.current_turn(db, worker["id"])
        status: Status = "new"
        if worker["blocked"]:
            status = "not fluent" if worker["blocked"] == "english" else "failed"
        elif turn:
            status = "working"
        elif past and past[0]["state"] != "failed":
            status = "completed" if past[0]["code"] else "expired"
        codes = [code for _, code in past if code]
        return Standing(worker["name"], status, self._shown(turn) if turn else None, codes)

    def _shown(self, turn: Row) -> Turn:
        return Turn(
            task=turn["task"],
            position=turn["position"],
            length=turn["length"],
            tags=json.loads(turn["tags"]),
            has_image=turn["name"] in self.study.images,
            skips_left=SKIPS_A_TASK - turn["skips"],
            seconds_left=round(turn["started"] + tasks.SECONDS_A_TASK - self.study.clock()),
        )


def _worker(db: Connection, key: str) -> Row:
    query = "SELECT id, name, blocked FROM workers WHERE key_digest = ?"
    worker: Row | None = db.execute(query, [_digest(key)]).fetchone()
    if worker is None:
        raise UnknownWorkerError("We do not know you yet. Join, or open your newest return link.")
    return worker


def _turn(db: Connection, worker: Row, task: str, position: int) -> Row | None:
    turn = tasks.current_turn(db, worker["id"])
    return turn if turn and (turn["task"], turn["position"]) == (task, position) else None


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
