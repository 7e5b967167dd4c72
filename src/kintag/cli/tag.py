"""`kintag tag` and `kintag list`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import kintag
from kintag.cli.options import Json, LibraryQuality, OnDevice, Out, Photos, Scheduler
from kintag.cli.summary import SAVE_YOUR_TAGS, count, photo_line, summary
from kintag.cli.terminal import progress_bars, show, warn
from kintag.features.computing import computing
from kintag.library.export import export, records
from kintag.library.results import Listing


def tag(
    photos: Photos,
    tags: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Add tags that no photo has yet, one a line."),
    ] = None,
    learn_from: Annotated[
        Path | None,
        typer.Option(metavar="COLLECTION", help="Also learn from this folder or table."),
    ] = None,
    column: Annotated[
        str, typer.Option(metavar="NAME", help="The column of tags in that table.")
    ] = "tags",
    starter: Annotated[
        bool, typer.Option("--starter", help="Add some hundreds of everyday tags.")
    ] = False,
    never: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Tags never to suggest, one a line. The library remembers."
        ),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Give each photo's N best tags, confident or not."),
    ] = None,
    out: Out = None,
    quality: LibraryQuality = None,
    scheduler: Scheduler = None,
    device: OnDevice = None,
    as_json: Json = False,
) -> None:
    """Learn a folder's own tags and suggest them for its photos. No photo or sidecar is changed.

    \b
    kintag tag ~/Pictures
    kintag tag ~/Pictures --out suggestions.csv
    kintag tag ~/Scans --learn-from ~/Pictures --tags keywords.txt
    """
    from kintag.tags.tag_list import read_tag_list

    added = read_tag_list(tags) if tags else []
    ruled_out = read_tag_list(never, may_be_empty=True) if never else None
    with computing(scheduler, device), progress_bars() as progress:
        library = kintag.Library(photos, quality)
        tagging = library.tag(
            added,
            learn_from=learn_from,
            column=column,
            starter=starter,
            never=ruled_out,
            top=top,
            progress=progress,
        )
    if library.root != library.folder:
        warn(f"This folder is part of the library in {library.root}, and learns from all of it.")
    _report(tagging, out)
    if as_json:
        tagged = {
            **vars(tagging),
            "photos": records(tagging),
            "tags": list(map(vars, tagging.tags)),
        }
        typer.echo(json.dumps(tagged))
        return
    if top and not out:
        show(
            *(
                photo_line(p.path, [f"{t} {s:.0%}" for t, s in p.suggestions])
                for p in tagging.photos
            ),
            "",
        )
    given: dict[str, object] = {"--tags": tags, "--learn-from": learn_from, "--top": top}
    given["--column"] = None if column == "tags" else column
    again = [part for flag, value in given.items() if value for part in (flag, str(value))]
    if starter:
        again.append("--starter")
    show(*summary(tagging, photos, again, out))


def list_photos(photos: Photos, out: Out = None, as_json: Json = False) -> None:
    """Show the tags, date, place and creator that each photo has. This needs no model.

    \b
    kintag list ~/Pictures
    kintag list ~/Pictures --out tags.csv
    """
    with progress_bars() as progress:
        listing = kintag.Library(photos).photos(progress)
    _report(listing, out)
    if as_json:
        typer.echo(json.dumps({**vars(listing), "photos": records(listing)}))
        return
    if not out:
        show(*(photo_line(photo.path, photo.tags, photo) for photo in listing.photos))
    tagged = sum(bool(photo.tags) for photo in listing.photos)
    warn(f"{count(len(listing.photos), 'photo')}, {tagged:,} with tags.")
    if listing.photos and not tagged:
        warn(SAVE_YOUR_TAGS)


def _report(listing: Listing, out: Path | None) -> None:
    for path, cause in listing.skipped.items():
        warn(f"Skipped {path}: {cause}")
    for path, cause in listing.damaged.items():
        warn(f"Used what is left of {path}: {cause}")
    if out:
        export(listing, out)
