"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from kintag.errors import KintagError
from kintag.features.devices import Device
from kintag.features.quality import Quality
from kintag.library.export import check_destination


def _destination(path: Path | None) -> Path | None:
    try:
        if path:
            check_destination(path)
    except KintagError as error:
        raise typer.BadParameter(str(error)) from None
    return path


Photos = Annotated[Path, typer.Argument(metavar="PHOTOS", help="A folder of photos.")]
Json = Annotated[bool, typer.Option("--json", help="Print everything as JSON.")]
Out = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        dir_okay=False,
        callback=_destination,
        help="Write one record a photo: .jsonl, .json, .csv, .tsv or .parquet.",
    ),
]
LibraryQuality = Annotated[
    Quality | None,
    typer.Option(help="fast takes less than half the time and sees less. The library remembers."),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Read and describe the photos on your Dask cluster."),
]
OnDevice = Annotated[
    Device | None,
    typer.Option(help="Embed the photos on this processor. The library remembers."),
]
