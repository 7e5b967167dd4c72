"""Going through photos in batches, and gathering what happened to each file."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial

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
from kintag.photos.writing.edit import Edited, without
from kintag.photos.writing.exiftool import Exiftool
from kintag.photos.writing.work import Worker, attempt
from kintag.progress import Progress

_PHOTOS_AT_ONCE = 1000
_BYTES_AT_ONCE = 32 << 20
_MANY_PHOTOS = 2000
"""From so many on, a second process saves more time than it takes to start."""

Job = tuple[Target, Callable[[Editor], Step]]
"""A file, and how to work out what becomes of it."""
Jobs = Callable[[Record, PhotoFiles], Iterator[Job]]
Edits = Future[list[Edited | str]]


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

    def go(self, entries: Sequence[Entry], jobs: Jobs, stage: str, progress: Progress) -> None:
        """Do the `jobs` of each of the photos.

        While one batch waits for the disk, the next is edited and a third is planned.
        """
        with (
            closing(self._tool),
            closing(Worker(apart=len(entries) >= _MANY_PHOTOS)) as worker,
            ThreadPoolExecutor(1) as editing,
            ThreadPoolExecutor(1) as saving,
        ):
            saves: deque[Future[None]] = deque()
            for steps in self._batches(entries, jobs, partial(progress, stage)):
                edits = editing.submit(worker, [step.work for step in steps if step.work])
                saves.append(saving.submit(self._save, steps, edits))
                if len(saves) > 1:
                    saves.popleft().result()
            for save in saves:
                save.result()
        self.failed = dict(sorted(self.failed.items()))
        if entries:
            progress(stage, len(entries), len(entries))
        if not self._dry_run:
            self._journal.finish()

    def _batches(
        self, entries: Sequence[Entry], jobs: Jobs, report: Callable[[int, int], None]
    ) -> Iterator[list[Step]]:
        for start in range(0, len(entries), _PHOTOS_AT_ONCE):
            with self._index.transaction():
                records = load(self._index, entries[start : start + _PHOTOS_AT_ONCE])
                due = [self._jobs_of(record, jobs) for record in records]
            steps, size = [], 0
            for done, photo_jobs in enumerate(due, start):
                report(done, len(entries))
                for target, work_out in photo_jobs:
                    step = attempt(partial(work_out, self._editor))
                    if isinstance(step, str):
                        self._fail(target, step)
                    else:
                        steps.append(step)
                        size += len(step.before or b"")
                if size > _BYTES_AT_ONCE:
                    yield steps
                    steps, size = [], 0
            yield steps

    def _jobs_of(self, record: Record, jobs: Jobs) -> list[Job]:
        """If one of a photo's files cannot be read, nobody knows what the others should say."""
        photo, skipped = self._found.files[record.entry.path], self._found.skipped
        broken = [file.path for file in (*photo.images, *photo.sidecars) if file.path in skipped]
        self.failed.update({self._view.shown(path): skipped[path] for path in broken})
        return [] if broken else list(jobs(record, photo))

    def _fail(self, target: Target, cause: str) -> None:
        self.failed[self._view.shown(target.path)] = cause

    def _worked_out(self, steps: Sequence[Step], edits: Edits) -> Iterator[Step]:
        results = iter(edits.result())
        for step in steps:
            after = next(results) if step.work else step.after
            if isinstance(after, str):
                self._fail(step.target, after)
            else:
                step.after = after
                yield step

    def _save(self, planned: Sequence[Step], edits: Edits) -> None:
        prepared = list(self._worked_out(planned, edits))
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
                self._fail(step.target, failure)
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
