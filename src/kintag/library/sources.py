"""Collections from anywhere: a table, a benchmark, or a folder of photos."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from kintag.collection.read import is_benchmark, read_collection
from kintag.collection.table import Collection
from kintag.library.index import Entry
from kintag.library.locate import locate
from kintag.library.scan import scan
from kintag.library.view import View
from kintag.progress import Progress, silent


def open_collection(path: Path, progress: Progress = silent) -> Collection:
    """The collection at `path`. In a folder of photos, an untagged photo's tags are unknown."""
    if not path.is_dir() or is_benchmark(path):
        return read_collection(path)
    folder = path.resolve()
    library = locate(folder)
    found = scan(library.root, library.index(), progress)
    rows = View(library.root, folder).rows(found.entries)
    return as_collection(found.root, [found.entries[row] for row in rows])


def as_collection(root: Path, entries: Sequence[Entry]) -> Collection:
    """The photos of a library under `root`, in the order of `entries`."""
    said = [entry.metadata for entry in entries]
    columns = [
        pl.Series("id", [entry.path for entry in entries], pl.String),
        pl.Series("path", [str(root / entry.path) for entry in entries], pl.String),
        pl.Series("tags", [list(entry.tags) or None for entry in entries], pl.List(pl.String)),
        pl.Series("user", [photo.creator for photo in said], pl.String),
        pl.Series("taken", [photo.taken for photo in said], pl.Datetime),
        pl.Series("lat", [photo.lat for photo in said], pl.Float64),
        pl.Series("lon", [photo.lon for photo in said], pl.Float64),
    ]
    return Collection(pl.DataFrame(columns))
