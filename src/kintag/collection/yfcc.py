"""Rows of YFCC100M (Thomee et al., 2016): tab-separated and URL-encoded, with no header."""

import bz2
import gzip
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO
from urllib.parse import unquote_plus

import polars as pl

from kintag.collection.cells import clear_dates
from kintag.collection.table import Collection
from kintag.errors import KintagError

# The second release put a line number and a hash around the id, so the rest count from the end.
_ID_BY_WIDTH = {23: 0, 25: 1}
_FIELDS = {"user": -22, "taken": -20, "lon": -13, "lat": -12, "url": -9, "license": -8}
_TAGS, _IS_VIDEO = -15, -1
_SCHEMA = {"id": pl.String(), "tags": pl.List(pl.String), **dict.fromkeys(_FIELDS, pl.String())}
_ROWS_A_BATCH = 50_000
_LONGEST_LINE = 1 << 20


def is_yfcc(file: Path) -> bool:
    """Whether the first line of `file` is such a row, whatever the file is called."""
    with _open(file) as lines:
        fields = lines.readline(_LONGEST_LINE).split("\t")
    return len(fields) in _ID_BY_WIDTH and fields[_FIELDS["url"]].startswith("http")


def read_yfcc(file: Path) -> Collection:
    """The photos, without the videos. They have a `url` and no `path`."""
    batches = [pl.DataFrame(schema=_SCHEMA)]
    with _open(file) as lines:
        rows = _rows(lines)
        while batch := list(islice(rows, _ROWS_A_BATCH)):
            batches.append(pl.DataFrame(batch, _SCHEMA, orient="row"))
    frame = pl.concat(batches)
    frame = frame.with_columns(
        clear_dates(frame["taken"]), pl.col("lat", "lon").cast(pl.Float64, strict=False)
    )
    return Collection(frame.select("id", pl.lit(None, pl.String).alias("path"), pl.exclude("id")))


def _open(file: Path) -> IO[str]:
    if file.suffix == ".bz2":
        return bz2.open(file, "rt", encoding="utf-8", errors="replace")
    if file.suffix == ".gz":
        return gzip.open(file, "rt", encoding="utf-8", errors="replace")
    return file.open(encoding="utf-8", errors="replace")


def _rows(lines: IO[str]) -> Iterator[list[str | list[str] | None]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        fields = line.rstrip("\n").split("\t")
        if len(fields) not in _ID_BY_WIDTH:
            raise KintagError(f"Line {number} has {len(fields)} fields; YFCC100M has 23 or 25.")
        if fields[_IS_VIDEO] != "1":
            tags = [unquote_plus(tag) for tag in fields[_TAGS].split(",") if tag]
            known = (fields[place] or None for place in _FIELDS.values())
            yield [fields[_ID_BY_WIDTH[len(fields)]], tags, *known]
