"""One way in to every table and benchmark."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kintag.collection.inria import is_inria, read_inria
from kintag.collection.mirflickr import is_mirflickr, read_mirflickr
from kintag.collection.table import Collection
from kintag.collection.tables import read_table
from kintag.collection.yfcc import is_yfcc, read_yfcc
from kintag.errors import KintagError


def is_benchmark(folder: Path) -> bool:
    """Whether `folder` is MIRFLICKR as published, or holds INRIA's files for a benchmark."""
    return is_mirflickr(folder) or is_inria(folder)


def read_collection(path: Path) -> Collection:
    """The collection in a table, a file of YFCC100M rows or a benchmark's folder."""
    with naming(path):
        if not path.exists():
            raise KintagError("There is no such file or folder.")
        if not path.is_dir():
            return read_yfcc(path) if is_yfcc(path) else read_table(path)
        if is_mirflickr(path):
            return read_mirflickr(path)
        if is_inria(path):
            return read_inria(path)
        raise KintagError("This folder holds neither MIRFLICKR nor INRIA's benchmark files.")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put `path` in front of any complaint about its content."""
    try:
        yield
    except (KintagError, EOFError) as error:
        raise KintagError(f"{path}: {error}") from None
