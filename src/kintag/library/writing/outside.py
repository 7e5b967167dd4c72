"""What the edits of other applications say about the user's mind."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from kintag.errors import UnreadableFileError
from kintag.library.writing.journal import Tags, Written
from kintag.library.writing.records import Record
from kintag.photos import xmp
from kintag.photos.keywords import distinct, explained_by
from kintag.photos.metadata import Metadata, read_fields
from kintag.photos.span import opened
from kintag.photos.writing.edit import (
    UNREVIEWED,
    among,
    has_main_fields,
    intact,
    lost_tags_list,
    without,
)
from kintag.tags.hierarchy import leaf
from kintag.tags.spelling import key, tidy

_DARKTABLE = "{http://darktable.sf.net/}xmp_version"

Verdict = tuple[str, bool]
"""A tag, and whether the photo has it."""


def outside_edits(
    record: Record, changed: Mapping[str, tuple[Path, Metadata]], deleted: Iterable[str]
) -> list[Verdict]:
    """The decisions in a photo's files that have `changed`, given by their endings.

    `record` is as of the last scan, and learns what has become of what Kintag wrote.
    """
    for ending in record.written.keys() & deleted:
        record.written[ending] = Written((), record.written[ending].brought, "overwritten")
    if not (record.written or record.entry.decided or record.entry.metadata.unreviewed):
        return []
    edits = [_OutsideEdit(record, ending, *changed[ending]) for ending in sorted(changed)]
    verdicts = {verdict for edit in edits for verdict in edit.verdicts()}
    # The last one holds, and an addition beats a removal.
    return sorted(verdicts, key=lambda verdict: verdict[::-1])


class _OutsideEdit:
    """The file at `path`, which has a photo's `ending`, has changed and now says `new`."""

    def __init__(self, record: Record, ending: str, path: Path, new: Metadata) -> None:
        self._record, self._ending, self._path, self._new = record, ending, path, new
        self._old = record.readings.get(ending, Metadata())
        others = (said for end, said in record.readings.items() if end != ending)
        self._elsewhere = [tag for said in others for tag in _held(said)]

    def verdicts(self) -> list[Verdict]:
        """The decisions that the edit amounts to. Updates the record's `written`."""
        old, new, entry = self._old, self._new, self._record.entry
        # Keywords that could not be read were not removed.
        if new.damage not in (None, old.damage):
            return []
        written = self._record.written.get(self._ending)
        if not written and old.unreviewed:
            written = Written(old.unreviewed, old.unreviewed)
        if not written:
            gone = among(without(old.tags, _held(new)), entry.accepted)
            return list(self._decisions(gone, without(self._appeared(), self._elsewhere)))
        with suppress(UnreadableFileError), opened(self._path) as file:
            properties = read_fields(file, self._path.name).properties
            return list(self._judge(written, properties, file.size))
        return []

    def _judge(self, written: Written, properties: xmp.Properties, size: int) -> Iterator[Verdict]:
        record, ending = self._record, self._ending
        whole = intact(distinct(written.tags + _held(self._new)), properties)
        if lost_tags_list(properties) and not without(whole, written.brought):
            # Immich edits that field alone, and drops it along with its last tag.
            whole = ()
        if self._is_overwritten(written, whole, properties):
            record.written[ending] = Written(whole, written.brought, "overwritten")
            # Nor does the photo lose the tags that Kintag had copied there from its other files.
            own = without(self._old.tags, self._elsewhere)
            record.readings[ending] = replace(self._old, tags=own)
            return
        # Lightroom leaves some of the user's keywords out of dc:subject on purpose.
        spared = intact(without(written.tags, written.brought), properties, flat=False)
        whole = distinct(whole + spared)
        resaved = size != record.entry.files.get(ending, [size])[0]
        state = "adopted" if resaved and written.state != "overwritten" else written.state
        record.written[ending] = Written(whole, written.brought, state)
        back = self._appeared() + without(whole, written.tags)
        yield from self._decisions(without(written.tags, whole), back)

    def _is_overwritten(self, written: Written, whole: Tags, properties: xmp.Properties) -> bool:
        """Whether all that Kintag wrote has vanished at once, and not by the user's hand."""
        fresh = among(written.brought, written.tags) or written.tags
        if without(fresh, whole) == among(fresh, written.latest) != ():
            # The application may have read every write but the last.
            fresh = without(fresh, whole)
        if not fresh or among(fresh, whole):
            return False
        if self._path.stat().st_mtime_ns < self._record.entry.files.get(self._ending, [0, 0])[1]:
            # An older copy of the file has been put back.
            return True
        suggested = among(fresh, self._old.unreviewed)
        lingering = among(fresh, _held(self._new))
        if suggested and not lingering:
            # An application that kept the mark and cleared all three fields knew of the tags.
            return not among(fresh, map(tidy, properties.texts(UNREVIEWED)))
        if not lingering and not has_main_fields(properties) and without(written.tags, fresh):
            # The fields that Kintag filled with the photo's old tags have gone too.
            return True
        # An application leaves the same behind whether the user removed the tags or it never read
        # them, which is darktable's habit.
        if written.state == "adopted" or (written.state == "repeated" and suggested == fresh):
            return False
        return len(fresh) > 1 or properties.has(_DARKTABLE)

    def _appeared(self) -> Tags:
        # A mark that was left behind also fits another tag with the same leaf.
        levels = explained_by(self._new.tags)
        marked = (tag for tag in self._new.unreviewed if key(leaf(tag)) not in levels)
        return without((*self._new.tags, *marked), _held(self._old))

    def _decisions(self, gone: Tags, back: Tags) -> Iterator[Verdict]:
        rejected = self._record.entry.rejected
        yield from ((tag, False) for tag in without(gone, rejected))
        yield from ((tag, True) for tag in distinct(among(without(back, gone), rejected)))


def _held(said: Metadata) -> Tags:
    return said.tags + said.unreviewed
