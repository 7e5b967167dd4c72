"""Vectors on disk, looked up by a 16-byte key."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import DTypeLike, NDArray

from kintag import folders

FORMAT = 1
KEY_BYTES = 16


class FeatureCache:
    """An append-only, memory-mapped file of fixed-size records, which processes may share.

    `name` must change whenever the computation behind the vectors does. A record ends with its
    key, so one that a crash cut short is never found, and the next writer overwrites it.
    """

    def __init__(self, name: str, width: int, dtype: DTypeLike, folder: Path | None = None) -> None:
        self._record = np.dtype([("vector", dtype, (width,)), ("key", f"V{KEY_BYTES}")])
        self._path = (folder or folders.home() / "features") / f"{name}.v{FORMAT}"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.open("ab").close()
        self._rows = {key: row for row, key in enumerate(self._records()["key"].tolist())}

    def __contains__(self, key: bytes) -> bool:
        return key in self._rows

    def add(self, keys: Sequence[bytes], vectors: NDArray[Any]) -> None:
        """Store `vectors` (keys, width)."""
        records = np.empty(len(keys), self._record)
        records["vector"], records["key"] = vectors, keys
        with FileLock(f"{self._path}.lock"), self._path.open("r+b") as file:
            first = self._count()
            file.seek(first * self._record.itemsize)
            file.write(records.tobytes())
        self._rows.update(zip(keys, range(first, first + len(keys)), strict=True))

    def get(self, keys: Iterable[bytes]) -> NDArray[Any]:
        """The vectors (keys, width) stored under `keys`."""
        rows = np.fromiter((self._rows[key] for key in keys), np.intp)
        return np.asarray(self._records()["vector"][rows])

    def _count(self) -> int:
        return self._path.stat().st_size // self._record.itemsize

    def _records(self) -> NDArray[Any]:
        count = self._count()
        if not count:
            return np.empty(0, self._record)
        return np.memmap(self._path, self._record, "r", shape=count)
