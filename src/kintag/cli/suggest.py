"""`kintag suggest`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import kintag
from kintag.cli.options import Json
from kintag.cli.terminal import progress_bars, show, warn
from kintag.errors import KintagError
from kintag.features.quality import Quality

MODEL_NAMES = (
    "default, default-synonyms, popular, vote, sum, vote+, sum+, personal, global or hybrid"
)
_UNREAD_SHOWN = 10

CollectionPath = Annotated[
    Path, typer.Argument(help="A folder of photos, a table, or a benchmark as published.")
]
Column = Annotated[str, typer.Option(metavar="NAME", help="Read the tags from this column.")]
EmbeddingQuality = Annotated[
    Quality | None, typer.Option(help="The embedding's: a library's own, or else best.")
]


def known_recommender(name: str) -> str:
    """`name` in lower case, or a usage error."""
    from kintag.recommend.models import make_recommender

    try:
        make_recommender(name.lower())
    except KintagError as error:
        raise typer.BadParameter(str(error)) from None
    return name.lower()


def warn_of_unread(unread: dict[str, str]) -> None:
    """Name the first of the files that could not be read."""
    for path, cause in list(unread.items())[:_UNREAD_SHOWN]:
        warn(f"Cannot read {path}: {cause}")
    if len(unread) > _UNREAD_SHOWN:
        warn(f"Nor can {len(unread) - _UNREAD_SHOWN:,} more files be read.")


def suggest(
    collection: CollectionPath,
    given: Annotated[
        list[str] | None, typer.Option(metavar="TAG", help="A tag that the photo has. Repeatable.")
    ] = None,
    photo: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The photo, for its pixels, tags, time and place."),
    ] = None,
    user: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose photo it is, in the collection.")
    ] = None,
    prefix: Annotated[
        str, typer.Option(metavar="TEXT", help="Only tags with a level that starts so.")
    ] = "",
    top: Annotated[int, typer.Option(metavar="N", min=1, help="How many tags to show.")] = 5,
    model: Annotated[
        str, typer.Option(metavar="NAME", callback=known_recommender, help=f"{MODEL_NAMES}.")
    ] = "default",
    column: Column = "tags",
    quality: EmbeddingQuality = None,
    as_json: Json = False,
) -> None:
    """Recommend tags that add something new to those that a photo has.

    \b
    kintag suggest ~/Pictures --given Beach --given Rex
    kintag suggest ~/Pictures --photo ~/Pictures/2019/boat.jpg
    kintag suggest photos.csv --given newyork --user u7 --prefix t
    """
    with progress_bars() as progress:
        advice = kintag.suggest(
            collection,
            given or [],
            photo=photo,
            user=user,
            prefix=prefix,
            top=top,
            model=model,
            column=column,
            quality=quality,
            progress=progress,
        )
    warn_of_unread(advice.unread)
    for warning in advice.warnings:
        warn(warning)
    if as_json:
        suggestions = [each._asdict() for each in advice.suggestions]
        typer.echo(json.dumps({"given": advice.given, "suggestions": suggestions}))
    else:
        show(*(f"{each.score:.2f}  {each.tag}" for each in advice.suggestions))
