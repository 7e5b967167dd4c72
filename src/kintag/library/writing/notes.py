"""What users must know, or do, before their application shows what was written."""

from collections.abc import Iterator
from dataclasses import dataclass

from kintag.library.index import ending_of
from kintag.library.writing.records import Record
from kintag.library.writing.steps import Step
from kintag.photos.find import PhotoFiles
from kintag.photos.metadata import Metadata
from kintag.photos.writing.applications import Application
from kintag.photos.writing.edit import among
from kintag.photos.writing.embed import is_proprietary

EMBED = "--embed"
"""What the notes call the option. Another interface puts in its own name for it."""

_SAVE_FIRST: dict[Application | None, str] = {
    "lightroom": "Before writing, save Lightroom's catalogue to the files (Metadata > Save "
    "Metadata to Files): reading the new tags replaces any edits that are not saved.",
    "digikam": "Before writing, save digiKam's tags to the files (Album > Write Metadata to "
    "Files): reading the new tags can replace those that are not saved.",
    None: "If you use Lightroom or digiKam, save its catalogue to the files before writing: "
    "reading the new tags can replace edits that are not saved.",
}
_READ_AGAIN: dict[Application | None, str] = {
    "lightroom": "To see the changes in Lightroom, select the photos and choose Metadata > Read "
    "Metadata from Files. That replaces unsaved edits: if you have any, undo this write, choose "
    "Metadata > Save Metadata to Files, and write again.",
    "digikam": "To see the changes in digiKam, turn on reading from sidecars in Settings > "
    "Metadata > Sidecars, then choose Album > Reread Metadata From Files. If it has tags that "
    "are not yet in the files, save them first and write again.",
    "darktable": "Turn on darktable's 'look for updated XMP files on startup' (preferences > "
    "storage) and restart it. Otherwise it overwrites these changes.",
    "immich": "To see the changes in Immich, run Discover and then Sync under Administration > "
    "Jobs > Sidecar Metadata.",
    None: "To see the changes, have your application read the files' metadata again. That can "
    "replace edits in its catalogue: if you have any, save them to the files and write again.",
}
_LIGHTROOM_NEEDS_EMBEDDING = (
    "Lightroom reads sidecars only for a camera's own RAW files. For it to see the tags of JPEG, "
    f"HEIC, TIFF, PNG and DNG files, write with {EMBED}."
)


@dataclass
class Notes:
    """Gathers, from the steps of a write, what there is to say about it."""

    application: Application | None
    embed: bool
    any_change: bool = False
    lightroom_misses: bool = False
    overwritten: int = 0
    left_inside: bool = False

    def add(self, step: Step) -> None:
        """Take note of a step that was taken, or would be."""
        target = step.target
        self.any_change = True
        self.overwritten += target.written.state == "overwritten"
        if not self.embed:
            self.lightroom_misses |= not any(is_proprietary(i.path) for i in target.photo.images)
            inside = (tag for said in _embedded(target.record, target.photo) for tag in said.tags)
            self.left_inside |= bool(among(step.tag_changes().removed, inside))

    def consider(self, record: Record, photo: PhotoFiles) -> None:
        """Take note of decisions on suggestions that are inside a photo, out of a write's reach."""
        entry = record.entry
        if entry.decided and not self.embed:
            inside = (tag for said in _embedded(record, photo) for tag in said.unreviewed)
            self.left_inside |= bool(among(inside, entry.tags + entry.rejected))

    def sentences(self, dry_run: bool) -> Iterator[str]:
        """The notes, the most urgent first."""
        if self.left_inside:
            yield f"Some of your decisions concern tags inside the photos. {EMBED} changes those."
        if not self.any_change:
            return
        application = self.application
        if dry_run and application in _SAVE_FIRST:
            yield _SAVE_FIRST[application]
        if self.lightroom_misses and application in ("lightroom", None):
            yield _LIGHTROOM_NEEDS_EMBEDDING
        if self.overwritten:
            files = "1 file" if self.overwritten == 1 else f"{self.overwritten:,} files"
            yield (
                f"Another application overwrote all that Kintag had written to {files}, so those "
                f"tags {'would be' if dry_run else 'were'} written again. If you removed them on "
                "purpose, reject them in the review page."
            )
        if not dry_run:
            yield _READ_AGAIN[application]


def _embedded(record: Record, photo: PhotoFiles) -> Iterator[Metadata]:
    images = (image for image in photo.images if not is_proprietary(image.path))
    return (record.readings[ending_of(image.path, photo.path)] for image in images)
