"""The log of the user's decisions. The latest one about a photo and a tag holds."""

from collections.abc import Iterable
from datetime import UTC, datetime

from kintag.library.index import Entry, Index

_INSERT = "INSERT INTO decisions (step, photo, tag, has) VALUES (?, ?, ?, ?)"


def decide(index: Index, decisions: Iterable[tuple[Entry, str, bool]]) -> int:
    """Record that photos have a tag, or do not, as one step. Gives the step's number."""
    decisions = list(decisions)
    with index.transaction() as db:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        (step,) = db.execute("INSERT INTO steps (at) VALUES (?) RETURNING id", [now]).fetchone()
        db.executemany(
            _INSERT,
            [(step, entry.id, tag, has) for entry, tag, has in decisions],
        )
    for entry, tag, has in decisions:
        entry.decide(tag, has)
    return int(step)


def take_back(index: Index, step: int) -> set[int]:
    """Forget a step, so that earlier decisions hold again. Gives the ids of its photos."""
    with index.transaction() as db:
        rows = db.execute("DELETE FROM decisions WHERE step = ? RETURNING photo", [step]).fetchall()
        db.execute("DELETE FROM steps WHERE id = ?", [step])
    return {photo for (photo,) in rows}


def adopt(index: Index, other: Index, photos: dict[int | None, int | None]) -> None:
    """Append the log of an `other` index. `photos` maps its photos' ids to those in `index`."""
    with index.transaction() as db, other.transaction() as old:
        steps = {
            id: db.execute("INSERT INTO steps (at) VALUES (?)", [at]).lastrowid
            for id, at in old.execute("SELECT id, at FROM steps ORDER BY id")
        }
        rows = old.execute("SELECT step, photo, tag, has FROM decisions ORDER BY id")
        db.executemany(
            _INSERT, ((steps[step], photos[photo], *rest) for step, photo, *rest in rows)
        )


def refresh(index: Index, entries: Iterable[Entry]) -> None:
    """Bring the entries' decisions up to date with the log."""
    with index.transaction() as db:
        for entry in entries:
            query = "SELECT tag, has FROM decisions WHERE photo = ? ORDER BY id"
            entry.decided = {}
            for tag, has in db.execute(query, [entry.id]):
                entry.decide(tag, bool(has))
