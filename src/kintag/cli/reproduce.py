"""`kintag reproduce`: the papers' tables and figures."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kintag.cli.audit import Collections, Review, Sample, warn_of_skipped
from kintag.cli.options import Json, Scheduler
from kintag.cli.terminal import progress_bars, show, warn
from kintag.features.computing import computing

if TYPE_CHECKING:
    from kintag.reproduce.tagprop.results import Results

app = typer.Typer(help="Compute a paper's tables and figures again.", no_args_is_help=True)


@app.command()
def tagprop(
    collection: Annotated[
        Path,
        typer.Argument(help="MIRFLICKR's folder, or a table with path, split, concepts and tags."),
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for the report and its checkpoints.")
    ] = Path("tagprop-reproduction"),
    folds: Annotated[
        int, typer.Option(metavar="N", min=2, help="Folds for the SVMs of Tables 2 and 3.")
    ] = 10,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Rerun the TagProp paper: Tables 1 to 3 and Figures 1 to 5, beside the published numbers.

    Writes report.html and results.json. An interrupted run goes on where it stopped.

    \b
    kintag reproduce tagprop mirflickr/
    kintag reproduce tagprop photos.jsonl --out run --folds 3
    """
    from kintag.reproduce import REPORT
    from kintag.reproduce.tagprop.run import reproduce_tagprop

    with computing(scheduler), progress_bars() as progress:
        results = reproduce_tagprop(collection, out, folds, progress)
    warn_of_skipped(results["setting"]["skipped"])
    typer.echo(json.dumps(results) if as_json else _summary(results))
    warn(f"Wrote {out / REPORT}")


@app.command("fair-collections")
def fair_collections(
    collections: Collections,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the report.")] = Path(
        "fair-collections-reproduction"
    ),
    review: Review = None,
    aspects: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The test photos' aspects, for Table 3.")
    ] = None,
    sample: Sample = None,
    as_json: Json = False,
) -> None:
    """Rerun the fair-collections paper: Tables 1 to 3 and Figure 1, beside the published numbers.

    Writes report.html and results.json. Where there are image files, JEC runs on up to 25,000 of
    them, which takes some minutes.

    \b
    kintag reproduce fair-collections corel5k.jsonl espgame.jsonl iaprtc12.jsonl
    kintag reproduce fair-collections ptr/photos.jsonl --aspects aspects.jsonl --out run
    """
    from kintag.cli.audit_view import table
    from kintag.reproduce import REPORT
    from kintag.reproduce.fair_collections.results import TABLES
    from kintag.reproduce.fair_collections.run import reproduce_fair_collections

    with progress_bars() as progress:
        results = reproduce_fair_collections(
            collections, out, review=review, aspects=aspects, sample=sample, progress=progress
        )
    warn_of_skipped(results["skipped"])
    if as_json:
        typer.echo(json.dumps(results))
    else:
        show(*(f"{title}\n{table(results[n])}\n" for n, title in TABLES.items() if results[n]))
        show("That popular tags are easier, and raise JEC's score:")
        show(*(f"  {name}: {found['verdict']}" for name, found in results["verdicts"].items()))
    warn(f"Wrote {out / REPORT}")


def _summary(results: "Results") -> str:
    lines = [f"{'Table 1, mAP':14}{'ours':>6}{'paper':>7}"]
    for model, measures in results["table1"].items():
        ours, paper = (100 * measures["mAP"][source] for source in ("ours", "paper"))
        lines.append(f"{model:14}{ours:6.1f}{paper:7.1f}")
    verdicts = [f"{finding['verdict']:14}{finding['claim']}" for finding in results["findings"]]
    return "\n\n".join(["\n".join(lines), "\n".join(verdicts), *results["caveats"]])
