"""Clearing up after a write or an undo that was cut short."""

from contextlib import suppress
from pathlib import Path

from kintag.errors import UnreadableFileError
from kintag.library.index import Index, stamp_of
from kintag.library.writing.journal import Journal, Revision, fingerprint
from kintag.library.writing.records import load, save
from kintag.photos.writing.difference import patch
from kintag.photos.writing.edit import read_back
from kintag.photos.writing.swap import content, is_torn, overwrite, resolved


def recover(root: Path, index: Index) -> None:
    """Remove the drafts, and keep in the journal just the changes that reached their files."""
    journal = Journal(index)
    # Those of absent photos wait, for their drive may come back.
    revisions = [(root / photo, r) for photo, r in journal.under_way() if (root / photo).exists()]
    if not revisions:
        return
    photos = {revision.photo for _, revision in revisions}
    entries = [entry for entry in index.entries().values() if entry.id in photos]
    records = {record.entry.id: record for record in load(index, entries)}
    made: list[Revision] = []
    dropped: list[Revision] = []
    for photo, revision in revisions:
        path = resolved(photo.with_name(Path(revision.path or "").name))
        # If another program has changed the file since, it may hold the write. The scan reads it.
        reached = not revision.undoes
        with suppress(OSError, UnreadableFileError, ValueError):
            _clear_draft(path, revision)
            stamp, data = stamp_of(path.stat()) if path.exists() else [], content(path)
            if fingerprint(data) in (revision.before, revision.after):
                reached = fingerprint(data) == revision.after
                if reached:
                    file = None if data is None else (read_back(data, path.name), stamp)
                    records[revision.photo].absorb(revision, file)
        (made if reached else dropped).append(revision)
    with index.transaction():
        journal.settle(made, dropped)
        save(index, records.values())


def _clear_draft(path: Path, revision: Revision) -> None:
    """A sidecar with hard links is changed in place, and its draft completes it if need be."""
    draft = path.with_name(revision.draft or "")
    after = content(draft)
    if after is None:
        return
    if revision.difference and fingerprint(after) == revision.after:
        now = content(path)
        if now and is_torn(now, patch(after, revision.difference), after):
            overwrite(path, after)
    draft.unlink()
