"""INRIA's files for Corel5k, ESP Game and IAPR TC-12 (Guillaumin et al., 2009)."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kintag.collection.table import Collection
from kintag.errors import KintagError

HALVES = ("train", "test")
LAYOUTS = {
    ".hvecs": ("<u2", "<u2"),
    ".hvecs32": ("<u4", "<u4"),
    ".fvec": ("<u4", "<f4"),
    ".dvec": ("<u4", "<f8"),
}
"""By extension, the types of a row's length and of its values."""

_LABELS = "_train_annot.hvecs"


def is_inria(folder: Path) -> bool:
    """Whether `folder` holds a benchmark's labels in INRIA's format."""
    return any(folder.glob(f"*{_LABELS}"))


def benchmark_name(folder: Path) -> str:
    """What the names of the files in `folder` begin with, such as `corel5k`."""
    names = sorted(file.name.removesuffix(_LABELS) for file in folder.glob(f"*{_LABELS}"))
    if len(names) != 1:
        raise KintagError(f"Give each benchmark a folder of its own. Here are: {', '.join(names)}.")
    return names[0]


def read_inria(folder: Path) -> Collection:
    """The training photos and then the test photos, in the order of the feature files' rows."""
    name = benchmark_name(folder)
    words = np.array(_lines(folder / f"{name}_dictionary.txt"), object)
    halves = []
    for half in HALVES:
        ids = read_list(folder, half)
        file = folder / f"{name}_{half}_annot.hvecs"
        labels = read_vectors(file)
        if labels.shape != (len(ids), len(words)):
            raise KintagError(
                f"{file.name} has {labels.shape[0]} photos and {labels.shape[1]} words, "
                f"but the list has {len(ids)} and the dictionary {len(words)}."
            )
        columns = {
            "id": ids,
            "path": pl.Series([_photo(folder, photo) for photo in ids], dtype=pl.String),
            "tags": pl.Series(
                [words[row > 0].tolist() for row in labels], dtype=pl.List(pl.String)
            ),
            "split": [half] * len(ids),
        }
        halves.append(pl.DataFrame(columns))
    return Collection(pl.concat(halves))


def read_list(folder: Path, half: str) -> list[str]:
    """The ids of the photos in the `train` or the `test` half."""
    return _lines(folder / f"{benchmark_name(folder)}_{half}_list.txt")


def read_vectors(file: Path) -> NDArray[Any]:
    """The (rows, length) values of a file in which each row is its length and then its values."""
    count, value = map(np.dtype, LAYOUTS[file.suffix])
    size = file.stat().st_size
    length = int(np.fromfile(file, count, 1)[0]) if size >= count.itemsize else 0
    if length and size % (count.itemsize + length * value.itemsize) == 0:
        rows = np.memmap(file, np.dtype([("length", count), ("values", value, (length,))]), "r")
        if (rows["length"] == length).all():
            return np.asarray(rows["values"])
    raise KintagError(f"{file.name} is cut short or is not in INRIA's format. Unpack it again.")


def _lines(file: Path) -> list[str]:
    return [line.strip() for line in file.read_text("utf-8", "replace").strip().splitlines()]


def _photo(folder: Path, photo: str) -> str | None:
    """The photos are published separately; they are found if they were unpacked here."""
    files = (folder / f"{photo}{suffix}" for suffix in (".jpg", ".jpeg"))
    return next((str(file.absolute()) for file in files if file.is_file()), None)
