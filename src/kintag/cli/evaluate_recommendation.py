"""`kintag evaluate recommendation`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kintag.cli.evaluate import SPLITS, leads, percent
from kintag.cli.options import Json, OnDevice, Scheduler
from kintag.cli.suggest import (
    MODEL_NAMES,
    CollectionPath,
    Column,
    EmbeddingQuality,
    known_recommender,
    warn_of_unread,
)
from kintag.cli.terminal import aligned, progress_bars, show, warn
from kintag.evaluate.recommendation.choices import Signal, Split
from kintag.features.computing import computing

if TYPE_CHECKING:
    from kintag.evaluate.recommendation.summary import RecommendationEvaluation

_SPLITS = SPLITS | {
    "time": "each user's latest photos are tested",
    "date": "the latest photos are tested",
    "random": "a random split, with users and shoots on both sides",
}


def recommendation(
    collection: CollectionPath,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            callback=lambda names: list(map(known_recommender, names or [])),
            help=f"{MODEL_NAMES}. Repeatable.",
        ),
    ] = None,
    given: Annotated[
        int,
        typer.Option(metavar="N", min=0, help="How many of a photo's tags the models are told."),
    ] = 2,
    aspects: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The test photos' aspects; automatic ones if not given."),
    ] = None,
    split: Annotated[
        Split | None,
        typer.Option(help="The collection's own if not given, or else user, or time if personal."),
    ] = None,
    compare_random: Annotated[
        bool, typer.Option("--compare-random", help="Also show what a random split would claim.")
    ] = False,
    without: Annotated[
        list[Signal] | None, typer.Option(help="Keep this from the models. Repeatable.")
    ] = None,
    first: Annotated[
        bool, typer.Option("--first", help="Give a photo's first tags, not random ones.")
    ] = False,
    min_hidden: Annotated[
        int, typer.Option(metavar="N", min=1, help="Test photos with N tags or more left to find.")
    ] = 2,
    test_size: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Test at most N photos.")
    ] = None,
    at: Annotated[
        list[int] | None,
        typer.Option(metavar="N", min=1, help="Measure the first N tags; 5 if not given."),
    ] = None,
    column: Column = "tags",
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="Seeds the split, given tags and intervals.")
    ] = 0,
    quality: EmbeddingQuality = None,
    scheduler: Scheduler = None,
    device: OnDevice = None,
    as_json: Json = False,
) -> None:
    """Hide some of each test photo's tags, and measure how recommenders find them.

    \b
    kintag evaluate recommendation photos.csv --model default --model sum+
    kintag evaluate recommendation photos.csv --model hybrid --compare-random
    kintag evaluate recommendation ptr/photos.jsonl --aspects aspects.jsonl --json
    """
    from kintag.evaluate.recommendation.aspects import read_aspects
    from kintag.evaluate.recommendation.run import evaluate_recommendation
    from kintag.evaluate.recommendation.task import Protocol
    from kintag.library.sources import open_source

    grouped = read_aspects(aspects) if aspects else None
    asked = Protocol(given, min_hidden, first, split, without or (), column, test_size, seed)
    with computing(scheduler, device), progress_bars() as progress:
        source = open_source(collection, progress)
        evaluation, *random = (
            evaluate_recommendation(
                source.collection,
                model or ["default"],
                protocol=protocol,
                aspects=grouped,
                quality=quality or source.quality,
                at=at or [5],
                progress=progress,
            )
            for protocol in [asked, *[replace(asked, split="random")] * compare_random]
        )
    evaluation.unread.update(source.unread)
    warn_of_unread(evaluation.unread)
    for warning in evaluation.warnings:
        warn(warning)
    if as_json:
        second = {other.split: other.as_json() for other in random}
        typer.echo(json.dumps(evaluation.as_json() | second))
        return
    show(_report(evaluation))
    for other in random:
        show("", "What a random split would have claimed:", _report(other))


def _report(evaluation: "RecommendationEvaluation") -> str:
    results, intervals = evaluation.results, evaluation.has_intervals
    told = [f"{evaluation.given} of its tags", *(f"its {each}" for each in evaluation.signals)]
    setting = (
        f"Trained on {evaluation.train:,} photos and tested on {evaluation.test:,} "
        f"({_SPLITS[evaluation.split]}).\n"
        f"Known of each: {', '.join(told)}. The aspects are {evaluation.aspects}.\n"
        f"{'Percent, with 95% intervals.' if intervals else 'Percent.'}"
    )
    measures = list(next(iter(results.values())))
    rows = [[name, *(percent(results[m][name], intervals) for m in results)] for name in measures]
    main = next((name for name in measures if name.startswith("alpha")), measures[0])
    parts = [setting, aligned([["", *results], *rows]), leads(results, main) if intervals else ""]
    return "\n\n".join(filter(None, parts))
