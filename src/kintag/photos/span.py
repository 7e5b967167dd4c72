"""Stretches of a file that are read only when asked for."""

import io
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from kintag.errors import UnreadableFileError, cause_of

MAX_BLOCK_BYTES = 32 << 20


class Span(NamedTuple):
    """`size` bytes of `file` from `start`. Reading past the end raises UnreadableFileError."""

    file: BinaryIO
    start: int
    size: int

    @classmethod
    def of(cls, data: bytes) -> "Span":
        """Bytes in memory as a span."""
        return cls(io.BytesIO(data), 0, len(data))

    def part(self, offset: int, size: int | None = None) -> "Span":
        """Up to `size` bytes from `offset`, or all the rest."""
        rest = max(0, self.size - offset)
        return Span(self.file, self.start + offset, rest if size is None else min(size, rest))

    def head(self, size: int) -> bytes:
        """Up to `size` bytes from the start."""
        if not self.size:
            return b""
        self.file.seek(self.start)
        return self.file.read(min(size, self.size))

    def read(self, offset: int, size: int) -> bytes:
        """Exactly `size` bytes of metadata from `offset`."""
        if offset < 0 or size < 0 or offset + size > self.size:
            raise UnreadableFileError("its metadata is cut short or damaged")
        check_block_size(size)
        self.file.seek(self.start + offset)
        return self.file.read(size)

    def whole(self) -> bytes:
        """The span as one block of metadata."""
        return self.read(0, self.size)

    def unpack(self, layout: str, offset: int = 0) -> tuple[Any, ...]:
        """The values at `offset`, in the notation of `struct`."""
        return struct.unpack(layout, self.read(offset, struct.calcsize(layout)))


def check_block_size(size: int) -> None:
    """Refuse a sidecar or a block of metadata that is larger than any real one."""
    if size > MAX_BLOCK_BYTES:
        raise UnreadableFileError(f"its metadata is over the limit of {MAX_BLOCK_BYTES >> 20} MB")


@contextmanager
def opened(path: Path) -> Iterator[Span]:
    """The whole file at `path`. The system's errors become UnreadableFileError."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if not size:
                raise UnreadableFileError("the file is empty")
            yield Span(file, 0, size)
    except OSError as error:
        raise UnreadableFileError(cause_of(error)) from error


@contextmanager
def noting(damage: list[str]) -> Iterator[None]:
    """Add the cause of a failure to `damage` and go on: one bad block hides no other."""
    try:
        yield
    except UnreadableFileError as error:
        damage.append(str(error))


def summarise(damage: list[str]) -> str | None:
    """The distinct causes in one line, if there are any."""
    return "; ".join(dict.fromkeys(damage)) or None
