"""A built collection as a folder: the table, attribution, the datasheet and checksums."""

import hashlib
import json
import os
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
from kintag.fairness.build.selection import Built

REVIEW = "review.csv"
_ATTRIBUTION, _PAGE, _CHECKSUMS = "attribution.csv", "datasheet.md", "SHA256SUMS"
_LEADING = "id", "path", "split", "tags", NORMALISED
_CREDITS = "id", "title", "author", "user", "license", "license url", "page", "url"


def prepare_folder(folder: Path, source: Path | None = None) -> None:
    """Create `folder`, unless a build would replace its `source` or another of the user's files."""
    if source and source.resolve() in (folder.resolve(), (folder / TABLE).resolve()):
        raise KintagError(f"{folder} holds the collection to build from. Name another with --out.")
    for name in () if is_built(folder) else (TABLE, DATASHEET, _ATTRIBUTION, _PAGE, _CHECKSUMS):
        if (folder / name).exists():
            raise KintagError(
                f"{folder / name} is not part of a built collection, and would be replaced. "
                "Name another folder with --out."
            )
    if folder.is_file():
        raise KintagError(f"{folder} is a file. Name a folder with --out.")
    folder.mkdir(parents=True, exist_ok=True)


def write_folder(built: Built, folder: Path) -> None:
    """Write `built` to `folder`, in place of any earlier build there."""
    prepare_folder(folder)
    photos = _table(built.collection.photos, folder)
    # The datasheet comes first, as it marks the folder as one that a later build may write over.
    _write(folder / DATASHEET, json.dumps(datasheet(built), ensure_ascii=False, indent=1) + "\n")
    _write(folder / _PAGE, as_markdown(built))
    with drafting(folder / TABLE) as draft:
        photos.write_ndjson(draft)
    with drafting(folder / _ATTRIBUTION) as draft:
        _attribution(photos).write_csv(draft, include_bom=True)
    names = sorted((TABLE, DATASHEET, _ATTRIBUTION, _PAGE))
    _write(folder / _CHECKSUMS, "".join(f"{_checksum(folder / name)}  {name}\n" for name in names))


def _table(photos: pl.DataFrame, folder: Path) -> pl.DataFrame:
    """The columns that hold anything. A path is relative if its photo lies inside `folder`."""
    inside = os.path.join(os.path.abspath(folder), "")  # noqa: PTH100, PTH118
    photos = photos.with_columns(pl.col("path").str.strip_prefix(inside))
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
