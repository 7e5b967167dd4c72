"""One way in to every table and benchmark."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kintag.collection.inria import is_inria, read_inria
from kintag.collection.mirflickr import is_mirflickr, read_mirflickr
from kintag.collection.table import Collection
from kintag.collection.tables import read_table
from kintag.collection.tag_cells import within_limits
from kintag.collection.yfcc import is_yfcc, read_yfcc
from kintag.errors import KintagError

TABLE, DATASHEET, CRAWL_STATE = "photos.jsonl", "datasheet.json", "crawl.sqlite"


def is_built(folder: Path) -> bool:
    """Whether `kintag build` wrote `folder`."""
    try:
        return json.loads((folder / DATASHEET).read_bytes())["kind"] in ("aia", "ptr")
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return False


def is_benchmark(folder: Path) -> bool:
    """Whether `folder` is MIRFLICKR as published, INRIA's files, or Kintag's build or crawl."""
    return _holds_table(folder) or is_mirflickr(folder) or is_inria(folder)


def read_collection(path: str | Path) -> Collection:
    """The collection in a table, a file of YFCC100M rows or a benchmark's folder."""
    path = Path(path).expanduser()
    with naming(path):
        collection = _read(path)
        within_limits(collection.photos["tags"])
    return collection


def _read(path: Path) -> Collection:
    if not path.exists():
        raise KintagError("There is no such file or folder.")
    if not path.is_dir():
        return read_yfcc(path) if is_yfcc(path) else read_table(path)
    if _holds_table(path):
        return read_table(path / TABLE)
    if is_mirflickr(path):
        return read_mirflickr(path)
    if is_inria(path):
        return read_inria(path)
    raise KintagError("This folder holds neither MIRFLICKR nor INRIA's benchmark files.")


def _holds_table(folder: Path) -> bool:
    # The table alone is no sign: it may be an export that lies in a folder of photos.
    return (folder / TABLE).is_file() and (is_built(folder) or (folder / CRAWL_STATE).exists())


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put `path` in front of any complaint about its content."""
    try:
        yield
    except (KintagError, EOFError, OSError, zlib.error) as error:
        raise KintagError(f"{path}: {error}") from None
