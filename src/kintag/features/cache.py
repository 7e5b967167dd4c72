"""Vectors on disk, looked up by a 16-byte key."""

import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from filelock import FileLock
from numpy.typing import DTypeLike, NDArray

from kintag import folders
from kintag.arrays import Integers, Mask
from kintag.drafts import drafting

FORMAT = 1
KEY_BYTES = 16

_KEY = f"S{KEY_BYTES}"
_MOST_RECENT = 4096
"""How many keys may wait outside the sorted index, or more in proportion while adding."""


class FeatureCache:
    """An append-only, memory-mapped file of fixed-size records, which processes may share.

    `name` must change whenever the computation behind the vectors does. A record ends with its
    key, so one that a crash cut short is never found, and the next writer overwrites it.
    A large cache keeps its sorted keys in a second file, which is made again if it does not fit.
    """

    def __init__(self, name: str, width: int, dtype: DTypeLike, folder: Path | None = None) -> None:
        self._record = np.dtype([("vector", dtype, (width,)), ("key", f"V{KEY_BYTES}")])
        self._path = (folder or folders.home() / "features") / f"{name}.v{FORMAT}"
        self._index = Path(f"{self._path}.keys")
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.open("ab").close()
        self._lock = threading.Lock()
        self._keys, self._rows = self._read_index()
        self._recent: dict[bytes, int] = {}
        indexed = len(self._rows)
        if self._count() - indexed > _MOST_RECENT:
            self._extend_index()
        else:
            keys = self._records()["key"][indexed:].tolist()
            self._recent = {key: row for row, key in enumerate(keys, indexed)}

    def __contains__(self, key: object) -> bool:
        if not isinstance(key, bytes):
            return False
        with self._lock:
            if key in self._recent:
                return True
            place = self._keys.searchsorted(key)
            return len(key) == KEY_BYTES and self._keys[place : place + 1].tobytes() == key

    def has(self, keys: Iterable[bytes]) -> Mask:
        """Which of many `keys` are stored: far quicker than asking for each."""
        return self._find(keys) >= 0

    def add(self, keys: Sequence[bytes], vectors: NDArray[Any]) -> None:
        """Store `vectors` (keys, width)."""
        records = np.empty(len(keys), self._record)
        records["vector"], records["key"] = vectors, keys
        with self._lock:
            with FileLock(f"{self._path}.lock"), self._path.open("r+b") as file:
                first = self._count()
                file.seek(first * self._record.itemsize)
                file.write(records.tobytes())
            self._recent.update(zip(keys, range(first, first + len(keys)), strict=True))
            if len(self._recent) > _MOST_RECENT + len(self._rows) // 8:
                self._extend_index()

    def get(self, keys: Iterable[bytes]) -> NDArray[Any]:
        """The vectors (keys, width) stored under `keys`."""
        rows = self._found(keys)
        return np.asarray(self._records()["vector"][rows])

    def mapped(self, keys: Iterable[bytes]) -> tuple[NDArray[Any], Integers]:
        """The whole file as a matrix whose rows start with the vectors, and the rows of `keys`."""
        rows, number = self._found(keys), self._record["vector"].base
        return np.asarray(self._records()).view(number).reshape(
            -1, self._record.itemsize // number.itemsize
        ), rows

    def _found(self, keys: Iterable[bytes]) -> Integers:
        rows = self._find(keys)
        if (rows < 0).any():
            raise KeyError(f"{self._path.name} lacks {np.count_nonzero(rows < 0)} of the keys")
        return rows

    def _find(self, keys: Iterable[bytes]) -> Integers:
        """The newest record of each key, or -1."""
        asked = list(keys)
        with self._lock:
            rows = np.fromiter((self._recent.get(key, -1) for key in asked), np.int64, len(asked))
            if len(self._rows):
                wanted = np.array(asked, _KEY)
                # Searching in roughly sorted order keeps the index in the processor's cache.
                order = np.argsort(wanted.view(">u2")[:: KEY_BYTES // 2], kind="stable")
                places = np.empty_like(order)
                places[order] = self._keys.searchsorted(wanted[order], "right") - 1
                indexed = (rows < 0) & (self._keys[places] == wanted)
                rows[indexed] = self._rows[places[indexed]]
        return rows

    def _read_index(self) -> tuple[NDArray[np.bytes_], Integers]:
        """The first so many records' keys, sorted, and their rows."""
        unusable = OSError, BadZipFile, EOFError, IndexError, KeyError, ValueError
        with suppress(*unusable), self._index.open("rb") as file, np.load(file) as index:
            keys, rows = index["keys"], index["rows"]
            # The records may have been deleted or replaced since.
            some = np.append(np.linspace(0, len(rows) - 1, 16).astype(int), rows.argmax())
            if self._records()["key"][rows[some]].tobytes() == keys[some].tobytes():
                return keys, rows
        return np.empty(0, _KEY), np.empty(0, np.int64)

    def _extend_index(self) -> None:
        with FileLock(f"{self._path}.lock"):
            indexed = len(self._rows)
            added = np.array(self._records()["key"][indexed:]).view(_KEY)
            order = np.argsort(added, kind="stable")
            places = self._keys.searchsorted(added[order], "right")
            self._keys = np.insert(self._keys, places, added[order])
            self._rows = np.insert(self._rows, places, indexed + order)
            self._recent = {}
            with drafting(self._index) as draft, draft.open("wb") as file:
                np.savez(file, keys=self._keys, rows=self._rows)

    def _count(self) -> int:
        return self._path.stat().st_size // self._record.itemsize

    def _records(self) -> NDArray[Any]:
        count = self._count()
        if not count:
            return np.empty(0, self._record)
        return np.memmap(self._path, self._record, "r", shape=count)
