"""`kintag explain`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import kintag
from kintag.cli.options import Json, OnDevice, Photos
from kintag.cli.terminal import progress_bars, show
from kintag.features.computing import computing

_GROUNDS = {"name": "by its name alone", "likeness": "like", "time and place": "taken near"}


def explain(
    photos: Photos,
    photo: Annotated[Path, typer.Argument(metavar="PHOTO", help="A photo in that folder.")],
    top: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Explain its N best tags, confident or not."),
    ] = None,
    device: OnDevice = None,
    as_json: Json = False,
) -> None:
    """Show a photo's suggestions, each with the tagged photos that speak for it.

    \b
    kintag explain ~/Pictures 2019/boat.jpg
    """
    with computing(device=device), progress_bars() as progress:
        found = kintag.Library(photos).explain(photo, top=top, progress=progress)
    if as_json:
        typer.echo(json.dumps({"suggestions": [each._asdict() for each in found]}))
        return
    lines = [f"{e.tag}  {e.score:.0%}  {_GROUNDS[e.grounds]} {', '.join(e.photos)}" for e in found]
    show(*map(str.rstrip, lines or ["It has no confident suggestions. --top 5 shows its best."]))
