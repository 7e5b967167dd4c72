"""A study: its file, its clock and its images."""

import io
import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import Self

from kintag.collection.read import TABLE
from kintag.collection.table import Collection
from kintag.errors import KintagError, UnreadableFileError
from kintag.fairness.aspects import database
from kintag.fairness.aspects.selection import image_files, study_photos, wanted_photos
from kintag.fairness.aspects.tasks import expire
from kintag.photos.decode import decode

_IMAGE_SIDE = 800


def default_study(collection: Path) -> Path:
    """Where a collection's study is kept unless the user says otherwise: beside it."""
    table = collection / TABLE
    collection = (table if table.is_file() else collection).resolve()
    name = collection.name if collection.is_dir() else collection.stem
    return collection.with_name(f"{name}.study")


class Study:
    """The study in the file at `path`. `Workers` and `Organiser` act on it."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.time) -> None:
        self.path, self.clock = path, clock
        self.images: dict[str, Path] = {}
        self.changed = 0
        """How many photos to group the collection has gained, lost or retagged since it began."""
        self._database = database.Database(path)
        with self._database.transaction(writing=False) as db:
            self.simulated = bool(db.execute("SELECT max(simulated) FROM study").fetchone()[0])

    @classmethod
    def of(cls, collection: Collection, path: Path, simulated: bool = False) -> Self:
        """The study of `collection`, which is begun at `path` unless it is already there."""
        if not path.exists():
            database.create(path, study_photos(collection), simulated)
        study = cls(path)
        try:
            study._attach(collection, simulated)
        except KintagError:
            study.close()
            raise
        return study

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def transaction(self, writing: bool = True) -> Iterator[Connection]:
        """The study as it is now: tasks whose time is up have ended."""
        with self._database.transaction(writing) as db:
            expire(db, self.clock())
            yield db

    def image(self, photo: str) -> bytes | None:
        """A fresh JPEG of the photo, with no trace of its file's name or metadata.

        Nothing is cached: honeypots are shown more often than other photos, and would load sooner.
        """
        if photo not in self.images:
            return None
        try:
            image = decode(self.images[photo], _IMAGE_SIDE).image
        except (UnreadableFileError, OSError):
            return None
        image.thumbnail((2 * _IMAGE_SIDE, 2 * _IMAGE_SIDE))
        image.save(jpeg := io.BytesIO(), "JPEG", quality=85)
        return jpeg.getvalue()

    def _attach(self, collection: Collection, simulated: bool) -> None:
        with self._database.transaction(writing=False) as db:
            rows = db.execute("SELECT name, tags, wanted FROM photos").fetchall()
            held = {name: set(json.loads(tags)) for name, tags, wanted in rows if wanted}
        now = {name: set(tags) for name, tags in wanted_photos(collection).items()}
        same = sum(now.get(name) == tags for name, tags in held.items())
        self.changed = len(held.keys() | now.keys()) - same
        # A library goes on growing while its study runs, and that must not strand the work done.
        if 2 * same <= len(held):
            raise KintagError(
                f"The study {self.path} was begun on other photos or tags than this collection's. "
                "Serve the collection that it was begun on, or name a new file with --study."
            )
        if simulated and not self.simulated:
            raise KintagError(
                f"The study {self.path} is for people, so simulated workers cannot join it. "
                "Name a new file with --study."
            )
        self.images = image_files(collection, [row["name"] for row in rows])
