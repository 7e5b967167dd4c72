"""Collections from anywhere: a table, a benchmark, or a folder of photos."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from kintag.collection.read import is_benchmark, read_collection
from kintag.collection.table import Collection
from kintag.features.quality import Quality
from kintag.progress import Progress, silent

if TYPE_CHECKING:
    from kintag.library.index import Entry


@dataclass(frozen=True)
class Source:
    """A collection and where it lies. For a library, the rest is what its index knows."""

    path: Path
    collection: Collection
    is_library: bool = False
    quality: Quality = "best"
    never: list[str] = field(default_factory=list)
    entries: list["Entry"] = field(default_factory=list)
    """One for each row of the collection."""
    unread: dict[str, str] = field(default_factory=dict)
    """Why each other file in the folder is missing from it."""


def open_collection(path: str | Path, progress: Progress = silent) -> Collection:
    """The collection at `path`. In a folder of photos, an untagged photo's tags are unknown."""
    return open_source(Path(path).expanduser(), progress).collection


def open_source(path: Path, progress: Progress = silent, *, whole: bool = False) -> Source:
    """The same with its origin. With `whole`, a subfolder of a library stands for all of it."""
    if not path.is_dir() or is_benchmark(path):
        return Source(path, read_collection(path))
    # A table needs none of the readers of photos, which take a while to import.
    from kintag.library.locate import locate
    from kintag.library.scan import scan
    from kintag.library.view import View

    library = locate(path.resolve())
    folder, index = library.root if whole else path, library.index()
    view, found = View(library.root, folder.resolve()), scan(library.root, index, progress)
    entries = [found.entries[row] for row in view.rows(found.entries)]
    return Source(
        folder,
        as_collection(found.root, entries),
        is_library=True,
        quality=index.setting("quality") or "best",
        never=index.setting("never", []),
        entries=entries,
        unread={str(folder / photo): cause for photo, cause in view.skipped(found).items()},
    )


def as_collection(root: Path, entries: Sequence["Entry"]) -> Collection:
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
