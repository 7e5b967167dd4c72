"""All that the organiser can do: make honeypots, check completion codes, and help workers."""

import json
import re
from dataclasses import dataclass, replace
from sqlite3 import Connection

from kintag.errors import KintagError
from kintag.fairness.aspects.merging import Grouping
from kintag.fairness.aspects.rules import check_honeypot
from kintag.fairness.aspects.study import Study
from kintag.fairness.aspects.workers import new_key

# A photo to group can become a honeypot, and so leave the study, until work on it has begun.
_FREE = "honeypot IS NULL AND NOT EXISTS (SELECT 1 FROM turns WHERE photo = photos.id AND counts)"


@dataclass(frozen=True)
class Candidate:
    """A photo that could become a honeypot."""

    number: int
    tags: list[str]
    has_image: bool
    wanted: bool
    """Whether it is one of the photos to group, which it would then no longer be."""


@dataclass(frozen=True)
class Verdict:
    """Whose a completion code is, and what became of its task."""

    code: str
    worker: str | None = None
    state: str = "unknown"
    """Or accepted, unchecked or discarded; or repeated, if the list has had the code before."""


@dataclass(frozen=True)
class Organiser:
    """The organiser's side of a study. Each method is one transaction."""

    study: Study

    def candidate(self, after: int = 0) -> Candidate | None:
        """The next photo after the one with that number. Spare photos come first."""
        query = f"SELECT * FROM photos WHERE id > ? AND {_FREE} ORDER BY id LIMIT 1"
        with self.study.transaction() as db:
            photo = db.execute(query, [after]).fetchone()
        if photo is None:
            return None
        has_image = photo["name"] in self.study.images
        return Candidate(photo["id"], json.loads(photo["tags"]), has_image, bool(photo["wanted"]))

    def image(self, number: int) -> bytes | None:
        with self.study.transaction() as db:
            photo = db.execute("SELECT name FROM photos WHERE id = ?", [number]).fetchone()
        return self.study.image(photo["name"]) if photo else None

    def make_honeypot(self, number: int, grouping: Grouping) -> None:
        """Keep the known answer for a photo. Workers are shown only the tags that it holds."""
        with self.study.transaction() as db:
            query = f"SELECT tags FROM photos WHERE id = ? AND {_FREE}"
            if not (photo := db.execute(query, [number]).fetchone()):
                raise KintagError("This photo is a honeypot, or is being grouped. Take the next.")
            check_honeypot(grouping, json.loads(photo["tags"]))
            sparsest = "SELECT min(json_array_length(tags)) FROM photos WHERE wanted"
            if sum(map(len, grouping)) < (fewest := db.execute(sparsest).fetchone()[0]):
                raise KintagError(
                    f"Keep at least {fewest} tags. No photo to group has fewer, so this one would "
                    "give itself away."
                )
            db.execute(
                "UPDATE photos SET honeypot = ? WHERE id = ?", [json.dumps(grouping), number]
            )

    def retire_honeypot(self, number: int) -> None:
        """Judge no one by this honeypot from now on, not even in the tasks under way."""
        with self.study.transaction() as db:
            db.execute("UPDATE photos SET honeypot = NULL WHERE id = ?", [number])
            db.execute("UPDATE turns SET honeypot = NULL, passed = NULL WHERE photo = ?", [number])

    def verify(self, codes: str) -> list[Verdict]:
        """The verdict on each code in a pasted list."""
        verdicts, seen = [], set()
        with self.study.transaction() as db:
            for code in re.findall(r"\w+", codes.upper()):
                verdict = _verdict(db, code)
                again = verdict.worker and code in seen
                verdicts.append(replace(verdict, state="repeated") if again else verdict)
                seen.add(code)
        return verdicts

    def readmit(self, worker: int) -> None:
        """Let a blocked worker take new tasks. Their discarded work has been given to others."""
        with self.study.transaction() as db:
            db.execute("UPDATE workers SET blocked = NULL WHERE id = ?", [worker])

    def replace_key(self, worker: int) -> str:
        """A new key for a worker who has lost theirs. The old one stops working."""
        key, digest = new_key()
        with self.study.transaction() as db:
            change = "UPDATE workers SET key_digest = ? WHERE id = ?"
            if not db.execute(change, [digest, worker]).rowcount:
                raise KintagError("There is no such worker.")
        return key


def _verdict(db: Connection, code: str) -> Verdict:
    query = "SELECT name, state FROM tasks JOIN workers ON workers.id = worker WHERE code = ?"
    return Verdict(code, *db.execute(query, [code]).fetchone() or ())
