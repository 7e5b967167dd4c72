"""A task from its first answer to its verdict.

Honeypots are judged only when a task ends, so nothing that a worker sees before then depends on
which photos they were.
"""

import json
import secrets
from sqlite3 import Connection, Row

from kintag.errors import KintagError
from kintag.fairness.aspects.merging import Grouping, joined_pairs
from kintag.fairness.aspects.rules import MINUTES_A_TASK, SKIPS_A_TASK, check_grouping

SECONDS_A_TASK = 60 * MINUTES_A_TASK
_CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


def current_turn(db: Connection, worker: int) -> Row | None:
    """The photo that `worker` has to answer next, with its task's counts."""
    query = """SELECT turns.*, started, photos.name,
            (SELECT count(*) FROM turns WHERE task = tasks.id) AS length,
            (SELECT count(*) FROM turns WHERE task = tasks.id AND done AND groups IS NULL) AS skips
        FROM tasks JOIN turns ON task = tasks.id JOIN photos ON photos.id = photo
        WHERE tasks.worker = ? AND state = 'open' AND NOT done ORDER BY position LIMIT 1"""
    turn: Row | None = db.execute(query, [worker]).fetchone()
    return turn


def answer(db: Connection, turn: Row, grouping: Grouping | None, now: float) -> None:
    """Record the grouping of the current turn, or its skip. The last one ends the task."""
    stored, passed = None, None
    if grouping is not None:
        check_grouping(grouping, json.loads(turn["tags"]))
        stored, pairs = json.dumps(grouping), joined_pairs(grouping)
        if turn["honeypot"]:
            passed = pairs == joined_pairs(json.loads(turn["honeypot"]))
    elif turn["skips"] >= SKIPS_A_TASK:
        raise KintagError(f"You have used this task's {SKIPS_A_TASK} skips.")
    db.execute(
        """UPDATE turns SET done = 1, groups = ?, passed = ?, counts = counts AND ?
        WHERE task = ? AND position = ?""",
        [stored, passed, grouping is not None, turn["task"], turn["position"]],
    )
    if turn["position"] == turn["length"]:
        _end(db, turn["task"], turn["worker"], now, finished=True)


def expire(db: Connection, now: float) -> None:
    """End the tasks whose time is up."""
    query = "SELECT id, worker, started FROM tasks WHERE state = 'open' AND started <= ?"
    for task, worker, started in db.execute(query, [now - SECONDS_A_TASK]).fetchall():
        # The worker never saw the photos after the current one, and may be dealt them again.
        db.execute(
            """DELETE FROM turns WHERE task = :task
            AND position > (SELECT min(position) FROM turns WHERE task = :task AND NOT done)""",
            {"task": task},
        )
        _end(db, task, worker, started + SECONDS_A_TASK, finished=False)


def _end(db: Connection, task: str, worker: int, now: float, finished: bool) -> None:
    passed = db.execute("SELECT min(passed) FROM turns WHERE task = ?", [task]).fetchone()[0]
    if passed == 0:
        state = "failed"
        _block(db, worker)
    elif not finished:
        state = "expired"
    else:
        # Who skips all three honeypots has kept the rules, but nothing vouches for their work.
        state = "accepted" if passed else "unchecked"
    code = _new_code() if state in ("accepted", "unchecked") else None
    db.execute(
        "UPDATE tasks SET state = ?, ended = ?, code = ? WHERE id = ?", [state, now, code, task]
    )
    if state != "accepted":
        db.execute("UPDATE turns SET counts = 0 WHERE task = ?", [task])


def _block(db: Connection, worker: int) -> None:
    db.execute("UPDATE workers SET blocked = 'honeypot' WHERE id = ?", [worker])
    db.execute("UPDATE tasks SET state = 'discarded' WHERE worker = ? AND code NOT NULL", [worker])
    db.execute("UPDATE turns SET counts = 0 WHERE worker = ?", [worker])


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(10))
