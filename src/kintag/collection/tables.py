"""A user's table as a collection."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import polars as pl

from kintag.collection import cells
from kintag.collection.columns import ID, PATH, column_key, find_column
from kintag.collection.frames import read_frame
from kintag.collection.table import Collection
from kintag.collection.tag_cells import tag_lists
from kintag.errors import KintagError

_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "val", "valid", "dev"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def read_table(path: Path) -> Collection:
    """The collection in a CSV, TSV, JSON Lines or Parquet file."""
    frame = read_frame(path)
    folder, height = path.absolute().parent, frame.height
    known = {"id": _ids(frame), "path": pl.Series(dtype=pl.String), "tags": tag_lists(pl.Series())}
    if column := find_column(frame.columns, *PATH):
        known["path"] = _paths(folder, frame.drop_in_place(column))
    for name, (aliases, parse) in _COLUMNS.items():
        if column := find_column(frame.columns, name, *aliases):
            known[name] = parse(frame[column])
    filled = {name: c.extend_constant(None, height - len(c)) for name, c in known.items()}
    others = [column for column in frame if column_key(column.name) not in known]
    return Collection(pl.DataFrame(filled).with_columns(others))


def name_columns(frame: pl.DataFrame) -> list[str]:
    """The columns that name photos: the id's, then the path's, as far as there are any."""
    return list(filter(None, (find_column(frame.columns, *names) for names in (ID, PATH))))


def photo_names(frame: pl.DataFrame) -> pl.Series:
    """Each row's id or, failing that, its path as the table gives it."""
    names = pl.select(pl.coalesce(cells.names(frame[c]) for c in name_columns(frame))).to_series()
    if names.has_nulls():
        raise KintagError(f"Data row {names.is_null().arg_true()[0] + 1} has no id and no path.")
    return names


def _ids(frame: pl.DataFrame) -> pl.Series:
    ids = photo_names(frame)
    cells.refuse(ids, ~ids.is_first_distinct(), "is there twice. Give each photo one row")
    return ids


def _paths(folder: Path, column: pl.Series) -> pl.Series:
    # A table that was written on Windows has backslashes.
    written = cells.texts(column).str.replace_all("\\", "/", literal=True)
    start = str(folder)
    # A Path object for each of millions of photos would take ten times as long.
    paths = [path and os.path.normpath(os.path.join(start, path)) for path in written.to_list()]  # noqa: PTH118
    return pl.Series(paths, dtype=pl.String)


def _splits(column: pl.Series) -> pl.Series:
    written = cells.texts(column)
    words = written.str.normalize("NFKC").str.to_lowercase()
    splits = words.replace_strict(_SPLITS, default=None, return_dtype=pl.String)
    cells.refuse(written, splits.is_null(), "is not train, validation or test")
    return splits


def _degrees(limit: int, column: pl.Series) -> pl.Series:
    degrees = cells.numbers(column)
    cells.refuse(column, degrees.abs() > limit, f"is not between -{limit} and {limit} degrees")
    return degrees


_COLUMNS: dict[str, tuple[tuple[str, ...], Callable[[pl.Series], pl.Series]]] = {
    "tags": (("keywords", "labels"), tag_lists),
    "split": ((), _splits),
    "user": (("user id", "owner", "photographer", "creator"), cells.names),
    "taken": (("date taken", "date time original"), cells.dates),
    "lat": (("latitude",), partial(_degrees, 90)),
    "lon": (("longitude", "lng"), partial(_degrees, 180)),
    "license": (("licence",), cells.names),
}
