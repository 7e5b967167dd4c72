"""`kintag crawl`."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kintag.cli.options import Json
from kintag.cli.terminal import progress_bars, show, warn
from kintag.errors import KintagError

_KEY_VARIABLE = "KINTAG_FLICKR_KEY"


def crawl(
    out: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="The folder to fill, or go on in.")
    ],
    nouns: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many popular nouns to search for.")
    ] = 2000,
    noun: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help="Search for this instead. Repeatable.")
    ] = None,
    per_noun: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many photos to keep of each search.")
    ] = 2000,
    images: Annotated[bool, typer.Option(help="Download the images, or only list them.")] = True,
    per_hour: Annotated[
        int, typer.Option(metavar="N", min=1, help="The most searches an hour, and downloads too.")
    ] = 3600,
    as_json: Json = False,
) -> None:
    """Collect tagged Creative Commons photos from Flickr, for `kintag build`.

    It needs your own Flickr API key, from KINTAG_FLICKR_KEY or typed at a hidden prompt.
    Stop it whenever you like: the same command goes on from there.

    \b
    kintag crawl --out flickr --nouns 50 --per-noun 100
    kintag crawl --out birds --noun heron --noun "barn owl" --no-images
    """
    from kintag.fairness import crawl as crawling

    with crawling.Flickr(_key(), per_hour) as flickr, progress_bars() as progress:
        words = noun or crawling.paper_nouns(nouns)
        harvest = crawling.crawl(
            flickr, out, words, per_noun=per_noun, images=images, progress=progress
        )
    if harvest.gone:
        warn(f"No longer on Flickr, and left out: {harvest.gone:,}.")
    if harvest.failed:
        warn(f"Images that failed: {harvest.failed:,}. Run the same command to try them again.")
    if as_json:
        typer.echo(json.dumps(asdict(harvest), default=str))
    elif harvest.photos:
        show(f"Photos in {harvest.table}: {harvest.photos:,}, with images: {harvest.images:,}.")
    else:
        show("No usable photo was found.")


def _key() -> str:
    # There is no flag for it, which would put it in the shell's history and the list of processes.
    if key := os.environ.get(_KEY_VARIABLE):
        return key
    if not sys.stdin.isatty():
        raise KintagError(f"Crawling needs your Flickr API key. Put it in {_KEY_VARIABLE}.")
    return str(typer.prompt("Flickr API key", hide_input=True, err=True))
