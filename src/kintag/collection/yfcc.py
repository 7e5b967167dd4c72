"""Rows of YFCC100M (Thomee et al., 2016): tab-separated and URL-encoded, with no header."""

import bz2
import gzip
from pathlib import Path
from typing import IO
from urllib.parse import unquote

import polars as pl

from kintag.collection.cells import clear_dates
from kintag.collection.table import Collection
from kintag.errors import KintagError

# The second release put a line number and a hash around the id, so the rest count from the end.
_ID_BY_WIDTH = {23: 0, 25: 1}
_FIELDS = {
    "user": -22, "taken": -20, "lon": -13, "lat": -12, "url": -9, "license": -8,
    "author": -21, "page": -10, "license_url": -7,
}  # fmt: skip
_TAGS, _IS_VIDEO = -15, -1
_CHARACTERS_A_BATCH = 16 << 20
_LONGEST_LINE = 1 << 20


def is_yfcc(file: Path) -> bool:
    """Whether the first line of `file` is such a row, whatever the file is called."""
    with _open(file) as lines:
        fields = lines.readline(_LONGEST_LINE).split("\t")
    return len(fields) in _ID_BY_WIDTH and fields[_FIELDS["url"]].startswith("http")


def read_yfcc(file: Path) -> Collection:
    """The photos, without the videos. They have a `url` and no `path`."""
    batches, done = [], 0
    with _open(file) as lines:
        while text := lines.read(_CHARACTERS_A_BATCH) + lines.readline(_LONGEST_LINE):
            batch = text.removesuffix("\n").split("\n")
            batches.append(_photos(pl.Series(batch), done))
            done += len(batch)
    return Collection(pl.concat(batches))


def _open(file: Path) -> IO[str]:
    if file.suffix == ".bz2":
        return bz2.open(file, "rt", encoding="utf-8", errors="replace")
    if file.suffix == ".gz":
        return gzip.open(file, "rt", encoding="utf-8", errors="replace")
    return file.open(encoding="utf-8", errors="replace")


def _photos(lines: pl.Series, lines_above: int) -> pl.DataFrame:
    rows = lines.str.split("\t")
    widths, filled = rows.list.len(), lines.str.contains(r"\S")
    for row in (filled & ~widths.is_in(list(_ID_BY_WIDTH))).arg_true():
        raise KintagError(
            f"Line {lines_above + row + 1} has {widths[row]} fields; YFCC100M has 23 or 25."
        )
    fields = pl.col("fields").list
    photos = rows.filter(filled).to_frame("fields").filter(fields.get(_IS_VIDEO) != "1")
    photos = photos.select(
        id=fields.get(fields.len().replace_strict(_ID_BY_WIDTH, return_dtype=pl.Int64)),
        path=pl.lit(None, pl.String),
        # No tag holds a comma before it is decoded, or a tab after.
        tags=fields.get(_TAGS).str.replace_all(",", "\t", literal=True),
        **{name: fields.get(place).replace("", None) for name, place in _FIELDS.items()},
    )
    return photos.with_columns(
        _decoded(photos["tags"]).str.extract_all("[^\t]+"),
        _decoded(photos["author"]),
        clear_dates(photos["taken"]),
        pl.col("lat", "lon").cast(pl.Float64, strict=False),
    )


def _decoded(cells: pl.Series) -> pl.Series:
    cells = cells.str.replace_all("+", " ", literal=True)
    rows = cells.str.contains("%", literal=True).arg_true()
    escaped = cells[rows].str.replace_all("%09", " ", literal=True)
    return cells.scatter(rows, [unquote(cell) for cell in escaped]) if len(rows) else cells
