"""`kintag build`: make a fair benchmark out of a tagged collection."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kintag.cli.options import Json
from kintag.cli.terminal import aligned, progress_bars, show, warn
from kintag.fairness.build.recipes import AiaRecipe, PtrRecipe

if TYPE_CHECKING:
    from kintag.fairness.build.selection import Built

app = typer.Typer(help="Make a fair benchmark out of a tagged collection.", no_args_is_help=True)

Source = Annotated[
    Path,
    typer.Argument(
        metavar="COLLECTION", help="A table, rows of YFCC100M, a benchmark or a folder of photos."
    ),
]
Folder = Annotated[Path, typer.Option(metavar="DIR", help="Write the collection to this folder.")]
Column = Annotated[str, typer.Option(metavar="NAME", help="Read the tags from this column.")]
AnyLicense = Annotated[
    bool, typer.Option("--any-license", help="Also keep photos that may not be passed on.")
]
AnyMetadata = Annotated[
    bool, typer.Option("--any-metadata", help="Also keep photos without a user, time or place.")
]
RandomSplit = Annotated[
    bool,
    typer.Option("--random-split", help="Let photographers and near-duplicates span the split."),
]
CopyPhotos = Annotated[
    bool, typer.Option("--copy-photos", help="Copy the photos into DIR, instead of linking them.")
]
Seed = Annotated[int, typer.Option(metavar="N", min=0, help="Seeds every random choice.")]


@app.command()
def aia(
    collection: Source,
    out: Folder,
    review: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            dir_okay=False,
            help="Obey these verdicts on tags, or propose them here. DIR/review.csv if not given.",
        ),
    ] = None,
    column: Column = AiaRecipe.column,
    top_tags: Annotated[
        int, typer.Option(metavar="N", min=1, help="Consider the N tags that most users give.")
    ] = AiaRecipe.top_tags,
    min_users: Annotated[
        int, typer.Option(metavar="N", min=1, help="Leave out tags that fewer users give.")
    ] = AiaRecipe.min_users,
    photos_per_user: Annotated[
        int, typer.Option(metavar="N", min=1, help="Keep at most N photos a user.")
    ] = AiaRecipe.photos_per_user,
    test_photos: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="20,000 if not given, or a fifth if that is fewer."),
    ] = None,
    any_license: AnyLicense = False,
    any_metadata: AnyMetadata = False,
    random_split: RandomSplit = False,
    copy_photos: CopyPhotos = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Build a collection for annotation: visible classes, no synonyms, many photographers.

    \b
    kintag build aia yfcc100m-part.tsv --out flickr-aia
    kintag build aia photos.csv --out fair --review review.csv --top-tags 200
    """
    from kintag.fairness.build.aia import build_aia
    from kintag.fairness.build.folder import REVIEW, building_in, write_folder
    from kintag.library.sources import open_collection

    recipe = AiaRecipe(
        column=column,
        top_tags=top_tags,
        min_users=min_users,
        photos_per_user=photos_per_user,
        test_photos=test_photos,
        any_license=any_license,
        any_metadata=any_metadata,
        random_split=random_split,
        seed=seed,
    )
    review = review or out / REVIEW
    with building_in(out, collection), progress_bars() as progress:
        source = open_collection(collection, progress)
        built = build_aia(source, recipe, review=review, progress=progress)
        write_folder(built, out, copy_photos=copy_photos)
    _report(built, out, f"To merge or remove other tags, edit {review} and build again.", as_json)


@app.command()
def ptr(
    collection: Source,
    out: Folder,
    review: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            dir_okay=False,
            help="Merge and remove the tags that this file says to. Otherwise all stay raw.",
        ),
    ] = None,
    column: Column = PtrRecipe.column,
    test_photos: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="1,000 if not given, or as many as can be spared."),
    ] = None,
    min_tags: Annotated[
        int, typer.Option(metavar="N", min=1, help="Test only photos with N tags or more.")
    ] = PtrRecipe.min_tags,
    any_license: AnyLicense = False,
    any_metadata: AnyMetadata = False,
    random_split: RandomSplit = False,
    copy_photos: CopyPhotos = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Build a collection for tag recommendation: raw tags, and test photos to group into aspects.

    \b
    kintag build ptr yfcc100m-part.tsv --out flickr-ptr
    """
    from kintag.fairness.build.folder import building_in, write_folder
    from kintag.fairness.build.ptr import build_ptr
    from kintag.library.sources import open_collection

    recipe = PtrRecipe(
        column=column,
        test_photos=test_photos,
        min_tags=min_tags,
        any_license=any_license,
        any_metadata=any_metadata,
        random_split=random_split,
        seed=seed,
    )
    with building_in(out, collection), progress_bars() as progress:
        source = open_collection(collection, progress)
        built = build_ptr(source, recipe, review=review, progress=progress)
        write_folder(built, out, copy_photos=copy_photos)
    _report(built, out, f"To group the test photos' tags, run: kintag aspects serve {out}", as_json)


def _report(built: "Built", out: Path, advice: str, as_json: bool) -> None:
    from kintag.fairness.build.datasheet import datasheet, step_table

    for warning in built.warnings:
        warn(warning)
    if as_json:
        typer.echo(json.dumps(datasheet(built)))
        return
    train, test = built.count("train"), built.count("test")
    wrote = (
        f"Wrote {train + test:,} photos to {out}: {train:,} to train on and {test:,} to test on."
    )
    show(aligned(step_table(built.steps)), "", *built.notes, "", wrote, advice)
