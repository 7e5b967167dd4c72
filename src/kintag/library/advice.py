"""Recommending tags from a folder or a table, with the fitted model kept for the next time."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
import xxhash

from kintag import folders
from kintag.annotate.storage import load, save
from kintag.arrays import Floats
from kintag.collection.table import Collection
from kintag.errors import KintagError, UnreadableFileError
from kintag.features.quality import Quality
from kintag.library.barring import denied, listed
from kintag.library.results import Suggestion
from kintag.library.sources import Source, open_source
from kintag.progress import Progress, silent
from kintag.recommend import History, Recommender
from kintag.recommend.models import make_recommender
from kintag.tags.spelling import key, tidy

if TYPE_CHECKING:
    from kintag.features.embedding import Embedder

FORMAT = 2
"""Goes up whenever what a recommender learns or keeps changes. Older files are then replaced."""

_FACTS: dict[str, type[pl.DataType]] = {
    "user": pl.String,
    "taken": pl.Datetime,
    "lat": pl.Float64,
    "lon": pl.Float64,
}


@dataclass
class Advice:
    """The tags to add to a photo, best first."""

    given: list[str]
    """The tags that it was taken to have."""
    suggestions: list[Suggestion] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)
    """Why some of the collection's files could not be learned from."""
    warnings: list[str] = field(default_factory=list)


def suggest(
    collection: str | Path,
    given: Iterable[str] = (),
    *,
    photo: str | Path | None = None,
    user: str | None = None,
    prefix: str = "",
    top: int = 5,
    model: str = "default",
    column: str = "tags",
    quality: Quality | None = None,
    progress: Progress = silent,
) -> Advice:
    """Recommend tags for a photo that has the `given` ones, as the collection's tags suggest.

    `photo` is its file, which adds its pixels, tags, time, place and photographer. Only then are
    the collection's photos embedded. A subfolder of a library stands for the whole library.
    """
    recommender = make_recommender(model)
    source = open_source(Path(collection).expanduser(), progress, whole=True)
    file = Path(photo).expanduser().absolute() if photo else None
    subject, rejected = _subject(file, source, column) if file else (_photo([]), ())
    tags = [*([given] if isinstance(given, str) else given), *(subject.tags()[0] or [])]
    advice = Advice(list({key(tag): tag for tag in map(tidy, tags) if tag}.values()))
    facts = {name: subject.column(name, kind)[0] for name, kind in _FACTS.items()}
    facts["user"] = user or facts["user"]

    embedder = embedding = None
    if file and recommender.uses_pixels and _has_files(source.collection):
        embedder, embedding = _embed(file, quality or source.quality, progress)
    elif file:
        advice.warnings.append(
            f"The photo's pixels are not used: that takes the default model and {collection}'s "
            "own photo files."
        )
    recommender = _fitted(recommender, source, column, embedder, progress)
    paths = list(map(key, recommender.vocabulary_)) if source.is_library else []
    barred = [*listed(paths, source.never), *denied(paths, rejected)]
    found = recommender.recommend(
        advice.given, embedding=embedding, prefix=prefix, barred=barred, top=top, **facts
    )
    advice.suggestions = [Suggestion(tag, float(f"{score:.6g}")) for tag, score in found]
    advice.unread = source.unread
    if not recommender.photos_:
        advice.warnings.append(f"No photo in {collection} has a tag to learn from.")
    elif strangers := [tag for tag in advice.given if not recommender.knows(tag)]:
        advice.warnings.append(f"No photo has the tag {' or '.join(map(repr, strangers))}.")
    if user and user not in source.collection.column("user", pl.String):
        advice.warnings.append(f"No photo is by the user {user!r}.")
    return advice


def _subject(file: Path, source: Source, column: str) -> tuple[Collection, tuple[str, ...]]:
    """What the collection, or else the file, says of a photo; and the tags rejected for it."""
    from kintag.photos.metadata import read_metadata

    if not file.is_file():
        raise KintagError(f"There is no photo {file}.")
    photos = source.collection.photos
    spellings = [os.path.normpath(file), str(file.resolve())]
    for row in photos["path"].is_in(spellings).arg_true():
        own = photos[row].with_columns(tags=source.collection.written_tags(column).slice(row, 1))
        return Collection(own), source.entries[row].rejected if source.entries else ()
    try:
        said = read_metadata(file)
    except UnreadableFileError as error:
        raise KintagError(f"Cannot read {file}: {error}") from error
    return _photo(said.tags, user=said.creator, taken=said.taken, lat=said.lat, lon=said.lon), ()


def _photo(tags: Iterable[str], **facts: object) -> Collection:
    columns = [pl.Series(name, [facts.get(name)], kind) for name, kind in _FACTS.items()]
    return Collection(pl.DataFrame([pl.Series("tags", [list(tags)], pl.List(pl.String)), *columns]))


def _has_files(collection: Collection) -> bool:
    return any(map(os.path.isfile, collection.photos["path"].drop_nulls()))


def _embed(file: Path, quality: Quality, progress: Progress) -> tuple["Embedder", Floats]:
    from kintag.features.embedding import Embedder
    from kintag.features.extract import extract

    embedder = Embedder(quality)
    found = extract([file], embedder, progress)
    if found.skipped:
        raise KintagError(f"Cannot read {file}: {found.skipped[file]}")
    return embedder, found.vectors([file])[0]


def _fitted(
    model: Recommender,
    source: Source,
    column: str,
    embedder: "Embedder | None",
    progress: Progress,
) -> Recommender:
    """`model` fitted to the source, or as it was kept, if the source has not changed since."""
    tagged = source.collection.written_tags(column).list.len().fill_null(0).to_numpy() > 0
    teachers = source.collection[tagged]
    purpose = repr((str(source.path.resolve()), model, column, embedder and embedder.name))
    stem = xxhash.xxh3_64_hexdigest(purpose.encode(errors="replace"))
    folder = folders.home() / "recommenders"
    kept = folder / f"{stem}-{_fingerprint(teachers, column, files=bool(embedder))}.npz"
    with suppress(KintagError):
        return load(kept, Recommender)  # type: ignore[type-abstract]

    embeddings = names = None
    if embedder:
        from kintag.recommend.embeddings import embed_collection

        embeddings, unread = embed_collection(teachers, embedder, progress)
        source.unread.update(unread)
        names = partial(embedder.tags, progress=progress)
    model.fit(History.of(teachers, embeddings, names=names, column=column), progress)
    # Without a place to keep it, the model is only slower to get next time.
    with suppress(KintagError, OSError):
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.glob(f"{stem}-*.npz"):
            old.unlink()
        save(model, kept)
    return model


def _fingerprint(collection: Collection, column: str, *, files: bool) -> str:
    paths = collection.photos["path"]
    tags = collection.written_tags(column).list.join("\n").alias("tags")
    facts = [collection.column(name, kind) for name, kind in _FACTS.items()]
    rows = pl.DataFrame([paths, tags, *facts]).hash_rows()
    digest = xxhash.xxh3_128(rows.to_numpy().tobytes(), FORMAT)
    for path in paths.drop_nulls() if files else []:
        with suppress(OSError):
            stat = os.stat(path)  # noqa: PTH116 (making a Path takes longer than the call)
            digest.update(f"{stat.st_size} {stat.st_mtime_ns};".encode())
    return digest.hexdigest()
