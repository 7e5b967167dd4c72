"""One file's way from what it holds to what it should, worked out in memory."""

import os
from dataclasses import dataclass
from pathlib import Path

from kintag.library.index import ending_of, stamp_of
from kintag.library.writing.journal import TagChanges, Tags, Written
from kintag.library.writing.records import Record
from kintag.photos.find import File, PhotoFiles
from kintag.photos.formats import is_sidecar
from kintag.photos.keywords import distinct
from kintag.photos.metadata import Metadata
from kintag.photos.writing.edit import Edit, Edited, Reading, among, keys, without
from kintag.photos.writing.embed import edit_image
from kintag.photos.writing.exiftool import Exiftool
from kintag.photos.writing.refusal import UnwritableFileError
from kintag.photos.writing.sidecar import edit_sidecar
from kintag.photos.writing.swap import CHANGED, check_writable, content, resolved
from kintag.photos.writing.work import Work

_UNSEEN = b"content that a dry run did not work out"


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
    work: Work | None = None
    """What gives `after`, if that is left for another process to work out."""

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
    """Reads the files under `root`, and edits their content. A `dry_run` spares what it can."""

    def __init__(self, root: Path, tool: Exiftool, dry_run: bool) -> None:
        self.root, self._tool, self._dry_run = root, tool, dry_run

    def read(self, target: Target) -> tuple[Path, bytes | None]:
        """Where a file really lies and what it holds, if it is as scanned and may be replaced."""
        path = self._place(target)
        data = content(path) if target.exists else None
        _check(path, target)
        return path, data

    def edit(self, name: str, data: bytes, edit: Edit, said: Metadata) -> Edited:
        """The content of the file called `name`, which says `said`, after an `edit`."""
        if is_sidecar(name):
            return edit_sidecar(data, edit, said)
        return self._foreseen(edit, said) or edit_image(data, name, edit, said, self._tool)

    def foresee(self, target: Target, edit: Edit, news: Tags) -> Step | None:
        """In a dry run, the step for an `edit` that plainly changes the tags. No file is opened."""
        after = self._foreseen(edit, target.said)
        if not after:
            return None
        path = self._place(target)
        _check(path, target)
        return Step(target, path, b"" if target.exists else None, after, news)

    def _place(self, target: Target) -> Path:
        path = self.root / target.path
        return resolved(path) if target.exists else path

    def _foreseen(self, edit: Edit, said: Metadata) -> Edited | None:
        if not self._dry_run:
            return None
        tags = without(distinct(said.tags + edit.add), edit.remove + edit.unreviewed)
        if (keys(tags), keys(edit.unreviewed)) == (keys(said.tags), keys(said.unreviewed)):
            return None
        return Edited(_UNSEEN, Reading(Metadata(tags, unreviewed=distinct(edit.unreviewed)), ()))


def _check(path: Path, target: Target) -> None:
    """Refuse a file that is not as it was scanned, or that may not be replaced."""
    status = path.stat() if target.exists else None
    if status and stamp_of(status) != target.record.entry.files[target.ending]:
        raise UnwritableFileError(CHANGED)
    if not status and os.path.lexists(path):
        raise UnwritableFileError(CHANGED if path.is_file() else "it is a folder or a broken link")
    check_writable(path, status)
