"""`kintag audit`: the ways in which a collection can mislead."""

import json
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from kintag.cli.options import Json
from kintag.cli.terminal import progress_bars, show, warn
from kintag.extras import require

_SKIPPED_SHOWN = 10

Collections = Annotated[
    list[Path],
    typer.Argument(metavar="COLLECTION...", help="Tables, benchmarks or folders of photos."),
]
Review = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        dir_okay=False,
        help="Obey the merges and removals in this file. If there is none, propose some in it.",
    ),
]
Sample = Annotated[
    int | None,
    typer.Option(metavar="N", min=0, help="Look at the pixels of at most N photos; 0 for none."),
]
Column = Annotated[str, typer.Option(metavar="NAME", help="Read the tags from this column.")]


def warn_of_skipped(skipped: Mapping[str, str]) -> None:
    """Name the first files that could not be read. A table without its photos has thousands."""
    for photo, cause in islice(skipped.items(), _SKIPPED_SHOWN):
        warn(f"Skipped {photo}: {cause}")
    if len(skipped) > _SKIPPED_SHOWN:
        warn(f"Skipped {len(skipped) - _SKIPPED_SHOWN:,} more (--json lists them all)")


def audit(
    collections: Collections,
    review: Review = None,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="Write a report with charts and photos."),
    ] = None,
    sample: Sample = None,
    column: Column = "tags",
    as_json: Json = False,
) -> None:
    """Check collections for seven biases, or a library for tags that mean the same.

    The labels of all photos are checked, and by default the pixels of a sample. No model is needed.

    \b
    kintag audit ~/Pictures
    kintag audit corel5k.jsonl espgame.jsonl --html audit.html
    kintag audit photos.csv --review review.csv --sample 0 --json
    """
    from kintag.cli.audit_view import audit_lines
    from kintag.fairness.audit import audit_collections

    if html:
        require("research", "The HTML report", "matplotlib")
        if not html.parent.is_dir():
            raise typer.BadParameter(f"There is no folder {html.parent}.", param_hint="--html")
    proposing = review is not None and not review.exists()
    with progress_bars() as progress:
        audits = audit_collections(
            collections, review=review, sample=sample, column=column, progress=progress
        )
    for found in audits:
        warn_of_skipped(found.skipped)
    if as_json:
        typer.echo(json.dumps({"audits": [found.as_json() for found in audits]}))
    else:
        show(*audit_lines(audits))
    if proposing:
        warn(f"Wrote proposals to {review}. Edit them, and run the command again.")
    if html:
        from kintag.fairness.audit.report import write_report

        write_report(audits, html)
        warn(f"Wrote {html}")
