"""Writing a library's tags to its files, and taking them back."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from kintag.errors import KintagError
from kintag.library.index import Entry
from kintag.library.locate import Location
from kintag.library.scan import Scan, scan
from kintag.library.view import View
from kintag.library.writing.journal import Journal
from kintag.library.writing.notes import Notes
from kintag.library.writing.plan import Plan, open_suggestions
from kintag.library.writing.records import Record
from kintag.library.writing.results import Application, Writing
from kintag.library.writing.reversal import files_of, undo_step, unreviewed_in, unreviewed_step
from kintag.library.writing.run import Job, Run
from kintag.photos.find import PhotoFiles
from kintag.photos.writing.applications import NAMES
from kintag.photos.writing.exiftool import find_exiftool
from kintag.photos.writing.naming import notice_application
from kintag.progress import Progress, silent

_EARLIER = "Nothing of the last write is left in these photos, so this concerns an earlier one."
_ELSEWHERE = (
    "Kintag also wrote to photos that are absent or lie in other folders. "
    "Undo takes it back there once it finds them."
)


class Writer:
    """Changes the files of the photos in `view`. One writer at a time has the library to itself."""

    def __init__(self, location: Location, view: View) -> None:
        self._location, self._view = location, view
        self._index = location.index()
        self._journal = Journal(self._index)

    def write(
        self,
        suggested: Mapping[int, Sequence[str]] | None,
        *,
        embed: bool = False,
        application: Application | None = None,
        dry_run: bool = False,
        progress: Progress = silent,
    ) -> Writing:
        """Write the user's decisions, and the tags `suggested` for photos by `Entry.id`."""
        if application not in (None, *NAMES):
            raise KintagError(f"Kintag writes for {', '.join(NAMES)}, not for {application!r}.")
        if embed:
            find_exiftool()
        offers = suggested or {}
        with self._index.exclusive(progress):
            found, entries = self._scan(progress)
            if application and not dry_run:
                self._index.remember("application", application)
            named = application or self._index.setting("application")
            photos = [found.files[entry.path] for entry in entries]
            application = named or notice_application(found.root, photos)
            plan, notes = Plan(found, embed, application, bool(named)), Notes(application, embed)

            def jobs(record: Record, photo: PhotoFiles) -> Iterator[Job]:
                notes.consider(record, photo)
                tags = open_suggestions(record, offers.get(record.entry.id or 0, ()))
                for target in plan.targets(record, photo, tags):
                    yield target, partial(plan.step, target, tags)

            due = [e for e in entries if e.decided or offers.get(e.id or 0)]
            run = Run(self._location, self._view, found, dry_run, notes.add)
            run.go(due, jobs, "Writing tags", progress)
            return Writing(run.changes, run.failed, list(notes.sentences(dry_run)), application)

    def undo(
        self, *, unreviewed: bool = False, dry_run: bool = False, progress: Progress = silent
    ) -> Writing:
        """Take back the last write to these photos, or else every `unreviewed` tag in them."""
        with self._index.exclusive(progress):
            found, entries = self._scan(progress)
            run, notes = Run(self._location, self._view, found, dry_run), []
            if unreviewed:
                due = [entry for entry in entries if entry.metadata.unreviewed]
                jobs = partial(_unreviewed_jobs, self._journal, set())
                run.go(due, jobs, "Removing tags", progress)
            else:
                notes = self._undo_last(run, entries, progress)
            return Writing(run.changes, run.failed, notes, self._index.setting("application"))

    def _undo_last(self, run: Run, entries: Sequence[Entry], progress: Progress) -> list[str]:
        """Take back the last write of which something is left here, and give the notes."""
        here = {entry.id for entry in entries}
        passed_over = elsewhere = False
        for write, photos in self._journal.photos_by_write():
            elsewhere |= not photos <= here
            if photos & here:
                due = [entry for entry in entries if entry.id in photos]
                run.go(due, partial(_undo_jobs, self._journal, write), "Undoing", progress)
            if run.changes or run.failed:
                return [_EARLIER] * passed_over + [_ELSEWHERE] * (not photos <= here)
            passed_over = True
        return [_ELSEWHERE] * elsewhere

    def _scan(self, progress: Progress) -> tuple[Scan, list[Entry]]:
        found = scan(self._location.root, self._index, progress)
        self._view.require_photos(found)
        entries = [found.entries[row] for row in self._view.rows(found.entries)]
        # Photos that cannot be read today are named as failures if anything is due for them.
        if unreadable := sorted(filter(self._view.holds, found.skipped.keys() & found.files)):
            known = self._index.entries()
            entries += [known[path] for path in unreadable]
        return found, entries


def _undo_jobs(journal: Journal, write: int, record: Record, photo: PhotoFiles) -> Iterator[Job]:
    revisions = [each for each in journal.revisions(record.entry) if each.write == write]
    for target in files_of(record, photo, revisions):
        if own := [revision for revision in revisions if revision.ending == target.ending]:
            yield target, partial(undo_step, target, own)


def _unreviewed_jobs(
    journal: Journal, seen: set[str], record: Record, photo: PhotoFiles
) -> Iterator[Job]:
    revisions = journal.revisions(record.entry)
    for target in files_of(record, photo, ()):
        # Photos that share a sidecar all list it.
        if unreviewed_in(target) and target.path not in seen:
            seen.add(target.path)
            own = [revision for revision in revisions if revision.ending == target.ending]
            yield target, partial(unreviewed_step, target, own)
