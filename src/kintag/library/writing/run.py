"""Going through photos in batches, and gathering what happened to each file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from kintag.errors import KintagError
from kintag.library.index import Entry
from kintag.library.locate import Location
from kintag.library.scan import Scan
from kintag.library.view import View
from kintag.library.writing.commit import commit
from kintag.library.writing.journal import Journal
from kintag.library.writing.records import Record, load
from kintag.library.writing.results import Change
from kintag.library.writing.steps import Editor, Step, Target
from kintag.photos.find import PhotoFiles
from kintag.photos.span import cause_of
from kintag.photos.writing.edit import without
from kintag.photos.writing.exiftool import Exiftool
from kintag.progress import Progress

_PHOTOS_AT_ONCE = 1000
_BYTES_AT_ONCE = 64 << 20

Job = tuple[Target, Callable[[Editor], Step]]
"""A file, and how to work out what becomes of it."""
Jobs = Callable[[Record, PhotoFiles], Iterator[Job]]


class Run:
    """One write or undo. `taken` hears of each step that succeeds, or in a `dry_run` would."""

    def __init__(
        self,
        location: Location,
        view: View,
        found: Scan,
        dry_run: bool,
        taken: Callable[[Step], None] = lambda step: None,
    ) -> None:
        self.changes: list[Change] = []
        self.failed: dict[str, str] = {}
        self._view, self._found, self._dry_run, self._taken = view, found, dry_run, taken
        self._index = location.index()
        self._journal = Journal(self._index)
        self._tool = Exiftool(location.store / "scratch")
        self._editor = Editor(found.root, self._tool, dry_run)
        self._steps: list[Step] = []
        self._bytes = 0

    def go(self, entries: Sequence[Entry], jobs: Jobs, stage: str, progress: Progress) -> None:
        """Do the `jobs` of each of the photos."""
        with closing(self._tool):
            for start in range(0, len(entries), _PHOTOS_AT_ONCE):
                batch = entries[start : start + _PHOTOS_AT_ONCE]
                with self._index.transaction():
                    due = [self._jobs_of(record, jobs) for record in load(self._index, batch)]
                for done, photo_jobs in enumerate(due, start):
                    progress(stage, done, len(entries))
                    for job in photo_jobs:
                        self._prepare(*job)
                    if self._bytes > _BYTES_AT_ONCE:
                        self._flush()
                self._flush()
                progress(stage, start + len(batch), len(entries))
        if not self._dry_run:
            self._journal.finish()

    def _jobs_of(self, record: Record, jobs: Jobs) -> list[Job]:
        """If one of a photo's files cannot be read, nobody knows what the others should say."""
        photo, skipped = self._found.files[record.entry.path], self._found.skipped
        broken = [file.path for file in (*photo.images, *photo.sidecars) if file.path in skipped]
        self.failed |= {self._view.shown(path): skipped[path] for path in broken}
        return [] if broken else list(jobs(record, photo))

    def _prepare(self, target: Target, work_out: Callable[[Editor], Step]) -> None:
        try:
            step = work_out(self._editor)
        except (KintagError, OSError) as error:
            cause = cause_of(error) if isinstance(error, OSError) else str(error)
            self.failed[self._view.shown(target.path)] = cause
            return
        self._steps.append(step)
        self._bytes += len(step.before or b"")

    def _flush(self) -> None:
        prepared, self._steps, self._bytes = self._steps, [], 0
        steps = [step for step in prepared if not step.is_empty]
        failures: Sequence[str | None] = [None] * len(steps)
        if not self._dry_run:
            self._journal.forget(
                (step.undoes, step.target.record.entry.id or 0, step.target.ending)
                for step in prepared
                if step.undoes and step.is_empty
            )
            failures = commit(self._index, steps) if steps else []
        for step, failure in zip(steps, failures, strict=True):
            if failure:
                self.failed[self._view.shown(step.target.path)] = failure
            else:
                self.changes.append(self._change(step))
                self._taken(step)

    def _change(self, step: Step) -> Change:
        target, old, new = step.target, step.target.said, step.result
        # A tag that lingers in just one field is as good as missing.
        lingering = without(target.written.brought, target.written.tags)
        return Change(
            photo=self._view.shown(target.photo.path),
            file=self._view.shown(target.path),
            new=step.before is None,
            added=without(new.tags, without(old.tags, lingering)),
            unreviewed=without(new.unreviewed, without(old.unreviewed, lingering)),
            removed=without(old.tags + old.unreviewed, new.tags + new.unreviewed),
            deleted=step.after is None,
        )
