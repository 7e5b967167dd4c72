"""`kintag evaluate`: measure models against a truth."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kintag.cli.options import Json, OnDevice, Scheduler
from kintag.cli.terminal import aligned, progress_bars, show, warn
from kintag.evaluate.choices import DEFAULT, MODELS, FeatureKind
from kintag.features.computing import computing
from kintag.features.quality import Quality

if TYPE_CHECKING:
    from kintag.evaluate.resampling import Estimate
    from kintag.evaluate.summary import Averages, Evaluation

app = typer.Typer(help="Measure models against a truth.", no_args_is_help=True)

SPLITS = {
    "given": "the collection's own split",
    "scores": "the photos in the score files are the test photos",
    "user": "a random split with no user on both sides",
    "shoot": "a random split with no shoot on both sides",
}


def _known_models(names: list[str] | None) -> list[str]:
    for name in names or []:
        if name.lower() not in MODELS:
            raise typer.BadParameter(f"{name!r} is not one of {', '.join(MODELS)}.")
    return [name.lower() for name in names or []]


@app.command()
def annotation(
    collection: Annotated[
        Path, typer.Argument(help="A table, a benchmark as published, or a folder of photos.")
    ],
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            callback=_known_models,
            help="default, tagprop[-rank][-equal][-nosigmoid], jec, 2pknn or svm. Repeatable.",
        ),
    ] = None,
    scores: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Another model's scores, as a table. Repeatable."),
    ] = None,
    features: Annotated[
        FeatureKind | None,
        typer.Option(
            help="What the papers' models see: INRIA's files if there are any, else the embedding."
        ),
    ] = None,
    quality: Annotated[
        Quality | None, typer.Option(help="The embedding's: a library's own, or else best.")
    ] = None,
    column: Annotated[str, typer.Option(metavar="NAME", help="Learn from this column.")] = "tags",
    truth: Annotated[
        str | None, typer.Option(metavar="NAME", help="Score against this column instead.")
    ] = None,
    tags: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score only these tags, one a line.")
    ] = None,
    min_photos: Annotated[
        int, typer.Option(metavar="N", min=1, help="Leave out tags that fewer photos have.")
    ] = 1,
    train_size: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Train on N random training photos.")
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="Seeds the split, the sample and the intervals.")
    ] = 0,
    at: Annotated[
        list[int] | None,
        typer.Option(metavar="N", min=1, help="Tags a photo for P, R, F1 and N+; 5 if not given."),
    ] = None,
    per_tag: Annotated[bool, typer.Option("--per-tag", help="Also list each tag's AP.")] = False,
    scheduler: Scheduler = None,
    device: OnDevice = None,
    as_json: Json = False,
) -> None:
    """Train annotators on part of a collection, and measure how they tag the rest.

    \b
    kintag evaluate annotation ~/Pictures
    kintag evaluate annotation photos.csv --model default --model tagprop
    kintag evaluate annotation photos.csv --column tags --truth concepts
    kintag evaluate annotation corel5k/ --model jec --scores mine.csv --json
    """
    from kintag.evaluate.annotation import evaluate_annotation
    from kintag.evaluate.task import Protocol, ground_truths
    from kintag.library.sources import open_source
    from kintag.tags.tag_list import read_tag_list

    listed = read_tag_list(tags) if tags else None
    with computing(scheduler, device), progress_bars() as progress:
        source = open_source(collection, progress)
        photos = source.collection
        asked = Protocol(column, truth, listed, min_photos, train_size, seed)
        evaluation, *normalised = (
            evaluate_annotation(
                photos,
                model or ([] if scores else [DEFAULT]),
                score_files=scores or [],
                protocol=protocol,
                features=features,
                quality=quality or source.quality,
                source=collection,
                at=at or [5],
                progress=progress,
            )
            for protocol in ground_truths(photos, asked)
        )
    evaluation.skipped.update(source.unread)
    for photo, cause in evaluation.skipped.items():
        warn(f"Skipped {photo}: {cause}")
    for warning in evaluation.warnings:
        warn(warning)
    if as_json:
        second = {"normalised": normalised[0].as_json()} if normalised else {}
        typer.echo(json.dumps(evaluation.as_json() | second))
        return
    show(_report(evaluation, per_tag))
    for other in normalised:
        show("", "The normalised ground truth, which is the middle third of the tags:")
        show(_report(other, per_tag))


def _report(evaluation: "Evaluation", per_tag: bool) -> str:
    parts = [_setting(evaluation), _averages(evaluation)]
    if evaluation.has_intervals:
        parts.append(leads(evaluation.averages, "mAP"))
    if per_tag:
        parts.append(_per_tag(evaluation))
    return "\n\n".join(filter(None, parts))


def _setting(evaluation: "Evaluation") -> str:
    task = evaluation.task
    trained = (
        f"Trained on {task.train.sum():,} photos and tested" if evaluation.features else "Tested"
    )
    units = "Percent, with 95% intervals." if evaluation.has_intervals else "Percent."
    return (
        f"{trained} on {task.test.sum():,} photos and {len(evaluation.tag_counts()):,} tags "
        f"({SPLITS[evaluation.split]}).\n{units}"
    )


def _averages(evaluation: "Evaluation") -> str:
    results, intervals = evaluation.averages, evaluation.has_intervals
    rows = [["", *results]]
    if evaluation.features:
        rows.append(["features", *(evaluation.features.get(model, "") for model in results)])
    for name in dict.fromkeys(name for found in results.values() for name in found):
        rows.append([name, *(percent(found.get(name), intervals) for found in results.values())])
    return aligned(rows)


def leads(averages: "Averages", measure: str) -> str:
    """How far the best model by one measure is ahead of each other."""
    best, *others = sorted(averages, key=lambda model: -averages[model][measure].value)
    lines = []
    for other in others:
        lead = averages[best][measure] - averages[other][measure]
        low, high = lead.interval(-1)
        lines.append(
            f"{best} leads {other} by {100 * lead.value:.1f} {measure} "
            f"({100 * low:.1f} to {100 * high:.1f}, p = {lead.p_value():.3f})."
        )
    return "\n".join(lines)


def _per_tag(evaluation: "Evaluation") -> str:
    columns = [evaluation.by_tag(model, "AP") for model in evaluation.results]
    rows = [
        [tag, f"{count:,}", *(percent(each[tag], evaluation.has_intervals) for each in columns)]
        for tag, count in evaluation.tag_counts().items()
    ]
    return aligned([["AP", "photos", *evaluation.results], *rows])


def percent(estimate: "Estimate | None", interval: bool) -> str:
    """A table's cell."""
    if estimate is None:
        return ""
    if not interval:
        return f"{100 * estimate.value:5.1f}"
    low, high = estimate.interval()
    return f"{100 * estimate.value:5.1f} ({100 * low:.1f}-{100 * high:.1f})"
