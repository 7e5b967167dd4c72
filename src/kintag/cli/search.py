"""`kintag search`."""

import json
from typing import Annotated

import typer

import kintag
from kintag.cli.options import Json, LibraryQuality, OnDevice, Photos, Scheduler
from kintag.cli.terminal import progress_bars, show
from kintag.features.computing import computing


def search(
    photos: Photos,
    query: Annotated[
        list[str],
        typer.Argument(metavar="QUERY...", help="Tags, free text or a photo. All must match."),
    ],
    top: Annotated[int, typer.Option(metavar="N", min=1, help="How many photos to show.")] = 20,
    quality: LibraryQuality = None,
    scheduler: Scheduler = None,
    device: OnDevice = None,
    as_json: Json = False,
) -> None:
    """Find photos, tagged or not, by tags, by free text or by an example photo.

    \b
    kintag search ~/Pictures Rex
    kintag search ~/Pictures "Rex, Beach"
    kintag search ~/Pictures "a red boat at dusk"
    kintag search ~/Pictures ~/Pictures/2019/boat.jpg
    """
    with computing(scheduler, device), progress_bars() as progress:
        hits = kintag.Library(photos, quality).search(*query, top=top, progress=progress)
    if as_json:
        typer.echo(json.dumps({"results": [hit._asdict() for hit in hits]}))
    else:
        show(*(f"{hit.score:.2f}  {hit.path}" for hit in hits))
