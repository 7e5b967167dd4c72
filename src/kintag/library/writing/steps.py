"""One file's way from what it holds to what it should, worked out in memory."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from kintag.library.index import ending_of, stamp_of
from kintag.library.writing.journal import TagChanges, Tags, Written
from kintag.library.writing.records import Record
from kintag.photos.find import File, PhotoFiles
from kintag.photos.formats import is_sidecar
from kintag.photos.keywords import distinct
from kintag.photos.metadata import Metadata
from kintag.photos.writing.edit import Edit, Edited, Reading, among, without
from kintag.photos.writing.embed import edit_image
from kintag.photos.writing.exiftool import Exiftool
from kintag.photos.writing.refusal import UnwritableFileError
from kintag.photos.writing.sidecar import edit_sidecar
from kintag.photos.writing.swap import CHANGED, check_writable, content, resolved


@dataclass
class Target:
    """The file `path` of a photo. Should it not exist, the file `beneath` speaks in its place."""

    record: Record
    photo: PhotoFiles
    path: str
    beneath: File | None = None

    def __post_init__(self) -> None:
        self.ending = ending_of(self.path, self.photo.path)
        self.exists = self.ending in self.record.entry.files
        self.written = self.record.written.get(self.ending, Written())
        other = ending_of(self.beneath.path if self.beneath else self.photo.path, self.photo.path)
        self.uncovered = self.record.readings.get(other, Metadata())
        """What applications see if the file does not exist."""
        self.said = self.record.readings[self.ending] if self.exists else self.uncovered


@dataclass
class Step:
    """A `target`, really at `path`, goes from `before` to `after`. None is no file."""

    target: Target
    path: Path
    before: bytes | None
    after: Edited | None
    news: Tags = ()
    """The decisions and suggestions that it is for."""
    undoes: int | None = None
    """The write that it takes back."""

    @property
    def is_empty(self) -> bool:
        """Whether the file stays as it is."""
        return self.before == (self.after.data if self.after else None)

    @property
    def result(self) -> Metadata:
        """What applications see afterwards."""
        return self.after.reading.metadata if self.after else self.target.uncovered

    def tag_changes(self) -> TagChanges:
        """What it does to the tags."""
        old, new = self.target.said, self.result
        brought = without(self.news, old.tags + old.unreviewed)
        return TagChanges(
            brought=brought,
            marked=among(new.unreviewed, brought),
            removed=without(old.tags + old.unreviewed, new.tags + new.unreviewed),
            unmarked=without(old.unreviewed, new.unreviewed),
        )


class Editor:
    """Reads the files under `root`, and edits their content. A `dry_run` spares exiftool's time."""

    def __init__(self, root: Path, tool: Exiftool, dry_run: bool) -> None:
        self.root, self._tool, self._dry_run = root, tool, dry_run

    def read(self, target: Target) -> tuple[Path, bytes | None]:
        """Where a file really lies and what it holds, if it is as scanned and may be replaced."""
        path = self.root / target.path
        if not target.exists:
            if os.path.lexists(path):
                raise UnwritableFileError(CHANGED)
            check_writable(path, None)
            return path, None
        path = resolved(path)
        data, status = content(path), path.stat()
        if stamp_of(status) != target.record.entry.files[target.ending]:
            raise UnwritableFileError(CHANGED)
        check_writable(path, status)
        return path, data

    def edit(self, name: str, data: bytes, edit: Edit, said: Metadata) -> Edited:
        """The content of the file called `name`, which says `said`, after an `edit`."""
        if is_sidecar(name):
            return edit_sidecar(data, edit, said)
        if not self._dry_run:
            return edit_image(data, name, edit, said, self._tool)
        tags = without(distinct(said.tags + edit.add), edit.remove + edit.unreviewed)
        foreseen = replace(said, tags=tags, unreviewed=distinct(edit.unreviewed))
        return Edited(data if foreseen == said else b"", Reading(foreseen, ()))
