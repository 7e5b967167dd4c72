"""A built collection as a folder: the table, attribution, the datasheet and checksums."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import polars as pl

from kintag.collection.columns import find_column
from kintag.collection.delimited import as_text_cells
from kintag.collection.licenses import license_names
from kintag.collection.read import DATASHEET, TABLE, is_built
from kintag.collection.table import NORMALISED
from kintag.drafts import drafting
from kintag.errors import KintagError
from kintag.fairness.build.datasheet import as_markdown, datasheet
from kintag.fairness.build.photo_files import clear_files, localised, place_files
from kintag.fairness.build.selection import Built

REVIEW = "review.csv"
_ATTRIBUTION, _PAGE, _CHECKSUMS = "attribution.csv", "datasheet.md", "SHA256SUMS"
_LEADING = "id", "path", "split", "tags", NORMALISED
_CREDITS = "id", "title", "author", "user", "license", "license url", "page", "url"


@contextmanager
def building_in(folder: Path, source: Path) -> Iterator[None]:
    """Make `folder` for a build from `source`. If that fails, take away what it has begun."""
    if source.resolve() in (folder.resolve(), (folder / TABLE).resolve()):
        raise KintagError(f"{folder} holds the collection to build from. Name another with --out.")
    new = [path for path in (folder, *folder.parents) if not path.exists()]
    reviewed = (folder / REVIEW).exists()
    _prepare(folder)
    try:
        yield
    except BaseException:
        with suppress(OSError):
            if not reviewed and not is_built(folder):
                (folder / REVIEW).unlink(missing_ok=True)
            for path in new:
                path.rmdir()
        raise


def _prepare(folder: Path) -> None:
    """Create `folder`, unless a build would replace one of the user's files."""
    for name in () if is_built(folder) else (TABLE, DATASHEET, _ATTRIBUTION, _PAGE, _CHECKSUMS):
        if (folder / name).exists():
            raise KintagError(
                f"{folder / name} is not part of a built collection, and would be replaced. "
                "Name another folder with --out."
            )
    if folder.is_file():
        raise KintagError(f"{folder} is a file. Name a folder with --out.")
    folder.mkdir(parents=True, exist_ok=True)


def write_folder(built: Built, folder: Path, *, copy_photos: bool = False) -> None:
    """Write `built` to `folder`, in place of any earlier build there.

    The photos' files are linked into the folder or, with `copy_photos`, copied.
    """
    _prepare(folder)
    photos, sources = localised(built.collection.photos)
    photos = _table(photos)
    clear_files(folder, sources)
    # The datasheet comes first, as it marks the folder as one that a later build may write over.
    _write(folder / DATASHEET, json.dumps(datasheet(built), ensure_ascii=False, indent=1) + "\n")
    _write(folder / _PAGE, as_markdown(built))
    with drafting(folder / TABLE) as draft:
        photos.write_ndjson(draft)
    with drafting(folder / _ATTRIBUTION) as draft:
        _attribution(photos).write_csv(draft, include_bom=True)
    place_files(folder, sources, copy=copy_photos)
    names = sorted((TABLE, DATASHEET, _ATTRIBUTION, _PAGE))
    _write(folder / _CHECKSUMS, "".join(f"{_checksum(folder / name)}  {name}\n" for name in names))


def _table(photos: pl.DataFrame) -> pl.DataFrame:
    """The columns that hold anything."""
    filled = [c.name for c in photos if c.null_count() < len(c) and c.dtype != pl.Binary]
    return photos.select(*dict.fromkeys([name for name in _LEADING if name in filled] + filled))


def _attribution(photos: pl.DataFrame) -> pl.DataFrame:
    found = (find_column(photos.columns, name) for name in _CREDITS)
    credits = photos.select(name for name in found if name and not photos[name].dtype.is_nested())
    if "license" in credits:
        credits = credits.with_columns(license_names(credits["license"]))
    return as_text_cells(credits)


def _write(path: Path, text: str) -> None:
    with drafting(path) as draft:
        draft.write_bytes(text.encode())


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
