"""The photos of a built collection, as links or copies inside its folder.

The table names only those. So it is the same wherever it is built, and tells nothing of the
builder's own folders.
"""

import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import polars as pl

from kintag.collection.read import DATASHEET, TABLE, is_built, read_collection
from kintag.errors import KintagError

FILES = "files"
_FIRST_FORMAT_WITH_FILES = 2


def localised(photos: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, str]]:
    """`photos` with paths under `FILES`, and the source of each such path.

    The folders below the one that holds all the photos are kept, as they tell shoots apart.
    """
    sources = photos["path"].drop_nulls().to_list()
    if not sources:
        return photos, {}
    shared = os.path.commonprefix(sources)  # noqa: RUF071
    below = pl.col("path").str.slice(shared.rfind(os.sep) + 1)
    if os.name == "nt":
        below = below.str.replace_many(["\\", ":"], ["/", ""]).str.strip_chars_start("/")
    # A table without ids goes by its paths, which may be absolute.
    whole = pl.col("id").str.replace_all("\\", "/", literal=True)
    by_path = whole == pl.col("path").str.replace_all("\\", "/", literal=True)
    photos = photos.with_columns(
        id=pl.when(by_path).then(below).otherwise("id"), path=f"{FILES}/" + below
    )
    return photos, dict(zip(photos["path"].drop_nulls(), sources, strict=True))


def clear_files(folder: Path, sources: Mapping[str, str]) -> None:
    """Remove an earlier build's links and copies, unless that or `sources` would harm a photo."""
    inside = (folder / FILES).resolve()
    earlier = _earlier_files(folder)
    for parent in {Path(source).parent for source in sources.values()}:
        if parent.resolve().is_relative_to(inside):
            raise KintagError(f"{folder / FILES} holds photos to build from. Name another --out.")
    for name in sources.keys() - earlier:
        if os.path.lexists(folder / name):
            raise KintagError(
                f"{folder / name} is not part of a built collection, and would be replaced. "
                "Name another folder with --out."
            )
    for name in earlier:
        (folder / name).unlink(missing_ok=True)
    emptied = {parent for name in earlier for parent in Path(name).parents[:-1]}
    for parent in sorted(emptied, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()


def place_files(folder: Path, sources: Mapping[str, str], *, copy: bool) -> None:
    """Link each path to its source. Copy instead if asked to, or if no link can be made."""
    folder = folder.resolve()
    real = {parent: parent.resolve() for parent in {Path(s).parent for s in sources.values()}}
    for name, written in sources.items():
        source, path = real[Path(written).parent] / Path(written).name, folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not copy:
            # Windows and memory cards may allow no links, and no path leads from drive to drive.
            with suppress(OSError, ValueError):
                path.symlink_to(os.path.relpath(source, path.parent))
                continue
        if source.is_file():
            shutil.copyfile(source, path)


def _earlier_files(folder: Path) -> set[str]:
    """The paths under `FILES` that the last build in `folder` made."""
    if not (is_built(folder) and (folder / TABLE).is_file() and (folder / FILES).is_dir()):
        return set()
    if json.loads((folder / DATASHEET).read_bytes()).get("format", 0) < _FIRST_FORMAT_WITH_FILES:
        return set()
    start = Path(os.path.normpath(folder.absolute()))
    paths = map(Path, read_collection(folder).photos["path"].drop_nulls())
    return {p.relative_to(start).as_posix() for p in paths if p.is_relative_to(start / FILES)}
