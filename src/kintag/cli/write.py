"""`kintag write` and `kintag undo`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

import typer

import kintag
from kintag.cli.options import Json, LibraryQuality, OnDevice, Photos, Scheduler
from kintag.cli.summary import count
from kintag.cli.terminal import progress_bars, show, warn
from kintag.features.computing import computing
from kintag.library.writing.results import Application, Change, Writing

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show each change, and make none.")]


def write(
    photos: Photos,
    reviewed: Annotated[
        bool, typer.Option("--reviewed", help="Write only your decisions, and no suggestions.")
    ] = False,
    embed: Annotated[
        bool,
        typer.Option("--embed", help="Write into the photos too, as Lightroom needs for JPEGs."),
    ] = False,
    application: Annotated[
        Application | None,
        typer.Option(
            "--for",
            case_sensitive=False,
            help="Name new sidecars for this application. The library remembers.",
        ),
    ] = None,
    dry_run: DryRun = False,
    quality: LibraryQuality = None,
    scheduler: Scheduler = None,
    device: OnDevice = None,
    as_json: Json = False,
) -> None:
    """Write your decisions and the confident suggestions to XMP sidecars. Undo takes it back.

    \b
    kintag write ~/Pictures --dry-run
    kintag write ~/Pictures --for darktable
    kintag write ~/Pictures --reviewed --embed
    """
    with computing(scheduler, device), progress_bars() as progress:
        writing = kintag.Library(photos, quality).write(
            reviewed=reviewed,
            embed=embed,
            application=application,
            dry_run=dry_run,
            progress=progress,
        )
    nothing = "Nothing to write: the files already say all that Kintag knows."
    _report(writing, dry_run, as_json, nothing)


def undo(
    photos: Photos,
    unreviewed: Annotated[
        bool, typer.Option("--unreviewed", help="Remove every unreviewed tag instead.")
    ] = False,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:
    """Take back the last write, or every unreviewed tag. Your decisions are kept.

    \b
    kintag undo ~/Pictures
    kintag undo ~/Pictures --unreviewed
    """
    with progress_bars() as progress:
        library = kintag.Library(photos)
        writing = library.undo(unreviewed=unreviewed, dry_run=dry_run, progress=progress)
    _report(
        writing, dry_run, as_json, "No tag is unreviewed." if unreviewed else "Nothing to undo."
    )


def _report(writing: Writing, dry_run: bool, as_json: bool, nothing: str) -> None:
    for path, cause in writing.failed.items():
        warn(f"Left {path} as it is: {cause}")
    if as_json:
        typer.echo(json.dumps(asdict(writing)))
    elif writing.changes:
        show(*map(_line, writing.changes if dry_run else ()), *_totals(writing.changes, dry_run))
    elif not writing.failed:
        show(nothing)
    for note in writing.notes:
        warn(note)
    if writing.failed:
        warn(f"{count(len(writing.failed), 'file')} could not be changed. No decision is lost.")
        if not writing.changes:
            raise typer.Exit(1)


def _line(change: Change) -> str:
    state = " (new)" if change.new else " (deleted)" if change.deleted else ""
    tags = [
        *(f"+{tag}" for tag in change.added),
        *(f"+{tag} (unreviewed)" for tag in change.unreviewed),
        *(f"-{tag}" for tag in change.removed),
    ]
    return f"{change.file}{state}  {'; '.join(tags) or 'brings its keyword fields into step'}"


def _totals(changes: list[Change], dry_run: bool) -> Iterator[str]:
    def listed(numbers: dict[str, int]) -> str:
        return ", ".join(f"{number:,} {what}" for what, number in numbers.items() if number)

    files = listed({"new": sum(c.new for c in changes), "deleted": sum(c.deleted for c in changes)})
    photos = count(len({change.photo for change in changes}), "photo")
    yield (
        f"{'Would change' if dry_run else 'Changed'} {count(len(changes), 'file')}"
        f"{f' ({files})' if files else ''} of {photos}."
    )
    tags = {
        "added": {(c.photo, tag) for c in changes for tag in c.added},
        "added as unreviewed": {(c.photo, tag) for c in changes for tag in c.unreviewed},
        "removed": {(c.photo, tag) for c in changes for tag in c.removed},
    }
    if told := listed({what: len(pairs) for what, pairs in tags.items()}):
        yield f"Tags: {told}."
