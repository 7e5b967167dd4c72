"""The index's record of every change to the user's files. docs/writing.md gives the format."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

import xxhash

from kintag.library.index import Entry, Index, ids_of

Tags = tuple[str, ...]
_COLUMNS = "write, photo, ending, before, after, difference, tags, path, draft, undoes, id"


class TagChanges(NamedTuple):
    """What a revision did to a file's tags, for when its bytes can no longer be restored."""

    brought: Tags = ()
    """The decisions and suggestions that it added. Copies of the photo's old tags do not count."""
    marked: Tags = ()
    removed: Tags = ()
    unmarked: Tags = ()


@dataclass
class Revision:
    """One change to the file of a `photo` that has a certain `ending`."""

    write: int
    photo: int
    ending: str
    before: bytes | None
    """The fingerprint of the file's content, or None if there was no file."""
    after: bytes | None
    difference: bytes | None
    """What turns the content after into the content before."""
    tags: TagChanges
    path: str | None = None
    draft: str | None = None
    """While the change is under way: the file's `path`, and the name of its draft."""
    undoes: bool = False
    """It takes back the file's revisions in `write`, and leaves the journal with them."""
    id: int | None = None


@dataclass(frozen=True)
class Written:
    """What to look for in a file that Kintag wrote, once another application has changed it."""

    tags: Tags = ()
    """The tags that stood in all three main fields when it was last read."""
    brought: Tags = ()
    """The decisions and suggestions that Kintag wrote there, even if they have gone since."""
    state: Literal["written", "adopted", "overwritten", "repeated"] = "written"
    """`adopted` once an application has saved the file with them; `overwritten` once they have all
    gone; and `repeated` when Kintag has then written them again."""
    latest: Tags = ()
    """Those that the last write brought. Its revision holds them."""


def fingerprint(data: bytes | None) -> bytes | None:
    """What identifies a file's content."""
    return None if data is None else xxhash.xxh3_128_digest(data)


class Journal:
    """The tables `writes`, `revisions` and `written`."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def begin(self) -> int:
        """The number for a write. One that was cut short is continued, to be undone as a whole."""
        with self._index.transaction() as db:
            query = "SELECT id, at, finished FROM writes ORDER BY at DESC, id DESC"
            last, at, finished = db.execute(query).fetchone() or (0, "", True)
            if not finished:
                return int(last)
            # Writes are ordered by time, which must hold even if the clock has been set back.
            now = max(at, datetime.now(UTC).isoformat(timespec="microseconds"))
            query = "INSERT INTO writes (at, finished) VALUES (?, 0) RETURNING id"
            return int(db.execute(query, [now]).fetchone()[0])

    def finish(self) -> None:
        """Note that a write has run to its end."""
        with self._index.transaction() as db:
            db.execute("UPDATE writes SET finished = 1 WHERE NOT finished")

    def add(self, revisions: Iterable[Revision]) -> None:
        """Record revisions, which get their `id`."""
        with self._index.transaction() as db:
            query = (
                f"INSERT INTO revisions ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)"
            )
            for r in revisions:
                tags = json.dumps({name: tags for name, tags in r.tags._asdict().items() if tags})
                row = r.write, r.photo, r.ending, r.before, r.after, r.difference, tags
                r.id = db.execute(query, (*row, r.path, r.draft, r.undoes)).lastrowid

    def settle(self, made: Sequence[Revision], dropped: Iterable[Revision]) -> None:
        """End revisions that were under way: those that were `made` stay, and the others go."""
        with self._index.transaction() as db:
            db.executemany("DELETE FROM revisions WHERE id = ?", [[r.id] for r in dropped])
            self.forget((r.write, r.photo, r.ending) for r in made if r.undoes)
            query = "UPDATE revisions SET path = NULL, draft = NULL WHERE id = ?"
            db.executemany(query, [[r.id] for r in made])

    def forget(self, files: Iterable[tuple[int, int, str]]) -> None:
        """Drop the revisions, by write, photo and ending, that have been taken back."""
        with self._index.transaction() as db:
            query = "DELETE FROM revisions WHERE write = ? AND photo = ? AND ending = ?"
            db.executemany(query, files)

    def under_way(self) -> list[tuple[str, Revision]]:
        """The revisions that a killed command may have made, each with its photo's path."""
        with self._index.transaction() as db:
            query = f"""SELECT (SELECT path FROM photos WHERE photos.id = photo), {_COLUMNS}
                FROM revisions WHERE draft IS NOT NULL"""
            return [(path, _revision(*row)) for path, *row in db.execute(query)]

    def photos_by_write(self) -> list[tuple[int, set[int]]]:
        """The photos that each write changed, the latest write first."""
        photos: dict[int, set[int]] = defaultdict(set)
        with self._index.transaction() as db:
            query = """SELECT write, photo FROM revisions JOIN writes ON write = writes.id
                ORDER BY at DESC, write DESC"""
            for write, photo in db.execute(query):
                photos[write].add(photo)
        return list(photos.items())

    def revisions(self, entry: Entry) -> list[Revision]:
        """A photo's revisions, the latest first."""
        with self._index.transaction() as db:
            query = (
                f"SELECT {_COLUMNS} FROM revisions WHERE photo = ? AND NOT undoes ORDER BY id DESC"
            )
            return [_revision(*row) for row in db.execute(query, [entry.id])]

    def written(self, entries: Sequence[Entry]) -> list[dict[str, Written]]:
        """For each photo, what Kintag wrote to its files, by their endings."""
        with self._index.transaction() as db:
            query = """SELECT photo, ending, tags, brought, state, (
                SELECT tags FROM revisions
                WHERE photo = written.photo AND ending = written.ending ORDER BY id DESC
            ) FROM written WHERE photo IN (SELECT value FROM json_each(?))"""
            files: dict[int | None, dict[str, Written]] = defaultdict(dict)
            for photo, ending, *row in db.execute(query, [ids_of(entries)]):
                files[photo][ending] = _written(*row)
        return [files.get(entry.id, {}) for entry in entries]

    def keep_written(self, photos: Iterable[tuple[Entry, dict[str, Written]]]) -> None:
        """Replace what `written` gives."""
        with self._index.transaction() as db:
            for entry, files in photos:
                db.execute("DELETE FROM written WHERE photo = ?", [entry.id])
                for ending, w in files.items():
                    row = entry.id, ending, json.dumps(w.tags), json.dumps(w.brought), w.state
                    db.execute("INSERT INTO written VALUES (?, ?, ?, ?, ?)", row)

    def adopt(self, other: Index, photos: dict[int | None, int | None]) -> None:
        """Copy the journal of an `other` index. `photos` maps its photos' ids to those here."""
        with self._index.transaction() as db, other.transaction() as old:
            query = "INSERT INTO writes (at, finished) VALUES (?, 1)"
            writes = {
                id: db.execute(query, [at]).lastrowid
                for id, at in old.execute("SELECT id, at FROM writes ORDER BY id")
            }
            rows = old.execute(f"SELECT {_COLUMNS} FROM revisions ORDER BY id")
            self.add(_revision(writes[write], photos[photo], *rest) for write, photo, *rest in rows)
            rows = old.execute("SELECT photo, ending, tags, brought, state FROM written")
            query = "REPLACE INTO written VALUES (?, ?, ?, ?, ?)"
            db.executemany(query, ((photos[photo], *rest) for photo, *rest in rows))


def _written(tags: str, brought: str, state: Any, changes: str | None) -> Written:
    latest = json.loads(changes or "{}").get("brought", ())
    return Written(tuple(json.loads(tags)), tuple(json.loads(brought)), state, tuple(latest))


def _revision(*row: Any) -> Revision:
    revision = Revision(*row)
    revision.tags = TagChanges(**{name: tuple(tags) for name, tags in json.loads(row[6]).items()})
    return revision
