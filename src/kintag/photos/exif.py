"""TIFF directories, which hold EXIF in every format and all metadata in TIFF and most RAW."""

import struct
from contextlib import suppress
from typing import Literal

from kintag.errors import UnreadableFileError
from kintag.photos.span import Span, noting

Directory = Literal["main", "exif", "gps", "interop"]
Field = tuple[Directory, int]

ORIENTATION: Field = ("main", 0x0112)
ARTIST: Field = ("main", 0x013B)
XMP: Field = ("main", 0x02BC)
RATING: Field = ("main", 0x4746)
IPTC: Field = ("main", 0x83BB)
PHOTOSHOP: Field = ("main", 0x8649)
XP_AUTHOR: Field = ("main", 0x9C9D)
XP_KEYWORDS: Field = ("main", 0x9C9E)
DNG_VERSION: Field = ("main", 0xC612)
# Some RAW formats keep the date in the main directory.
TAKEN: tuple[Field, ...] = (("exif", 0x9003), ("main", 0x9003))
DIGITISED: Field = ("exif", 0x9004)
LATITUDE_SIDE: Field = ("gps", 1)
LATITUDE: Field = ("gps", 2)
LONGITUDE_SIDE: Field = ("gps", 3)
LONGITUDE: Field = ("gps", 4)
COLOUR_RULES: Field = ("interop", 1)

_POINTERS: dict[Field, Directory] = {
    ("main", 0x8769): "exif",
    ("main", 0x8825): "gps",
    ("exif", 0xA005): "interop",
}
_BYTE_ORDERS = {b"II": "<", b"MM": ">"}
# For each TIFF type, its `struct` letter and how many of those make one value.
_TYPES = {
    **dict.fromkeys((1, 2, 6, 7), ("B", 1)),
    3: ("H", 1),
    4: ("I", 1),
    5: ("I", 2),
    8: ("h", 1),
    9: ("i", 1),
    10: ("i", 2),
    11: ("f", 1),
    12: ("d", 1),
    13: ("I", 1),
    16: ("Q", 1),
    18: ("Q", 1),
}
_DAMAGED = "its EXIF is damaged"


class Exif:
    """The fields of a file. Values are read on demand; an absent or damaged one is empty."""

    def __init__(self, damage: list[str]) -> None:
        self._damage = damage
        self._directories: dict[Directory, _Entries] = {}

    def add(self, block: Span, directory: Directory = "main") -> None:
        """Take in a block that starts with a TIFF header. Earlier blocks win."""
        if block.head(6) == b"Exif\0\0":
            block = block.part(6)
        with noting(self._damage):
            self._follow(block, directory, None)

    def _follow(self, block: Span, directory: Directory, offset: int | None) -> None:
        if directory in self._directories:
            return
        self._directories[directory] = _Entries(block, offset)
        for pointer, child in _POINTERS.items():
            if pointer[0] == directory and (start := self.integer(pointer)):
                with noting(self._damage):
                    self._follow(block, child, start)

    def _value(self, field: Field) -> tuple[str, int, bytes]:
        if entries := self._directories.get(field[0]):
            with noting(self._damage):
                return entries.value(field[1])
        return "B", 1, b""

    def data(self, field: Field) -> bytes:
        """The bytes of `field`."""
        return self._value(field)[2]

    def text(self, field: Field) -> bytes:
        """A string field up to its terminator."""
        return self.data(field).partition(b"\0")[0]

    def numbers(self, field: Field) -> list[float]:
        """The first few values of `field`. A fraction over zero is zero."""
        layout, parts, data = self._value(field)
        values = [value for (value,) in struct.iter_unpack(layout, data[:64])]
        if parts == 1:
            return values
        return [a / b if b else 0.0 for a, b in zip(values[::2], values[1::2], strict=True)]

    def integer(self, field: Field) -> int:
        """The first value of `field`, or 0."""
        with suppress(IndexError, OverflowError, ValueError):
            return int(self.numbers(field)[0])
        return 0


class _Entries:
    """One directory of a TIFF or BigTIFF block: the first, unless `offset` says otherwise."""

    def __init__(self, block: Span, offset: int | None) -> None:
        order = _BYTE_ORDERS.get(block.head(2))
        if order is None:
            raise UnreadableFileError(_DAMAGED)
        big = block.unpack(order + "H", 2) == (43,)
        self._block, self._order = block, order
        self._pointer = order + ("Q" if big else "I")
        if offset is None:
            (offset,) = block.unpack(self._pointer, 8 if big else 4)
        (count,) = block.unpack(order + ("Q" if big else "H"), offset)
        entry = struct.Struct(order + ("HHQ8s" if big else "HHI4s"))
        table = block.read(offset + (8 if big else 2), count * entry.size)
        self._entries = {row[0]: row for row in entry.iter_unpack(table)}

    def value(self, number: int) -> tuple[str, int, bytes]:
        """The layout of a field's numbers, how many make one value, and its bytes."""
        _, kind, count, data = self._entries.get(number, (number, 1, 0, b""))
        if kind not in _TYPES:
            raise UnreadableFileError(_DAMAGED)
        letter, parts = _TYPES[kind]
        size = struct.calcsize(self._order + letter) * parts * count
        if size > len(data):
            data = self._block.read(struct.unpack(self._pointer, data)[0], size)
        return self._order + letter, parts, data[:size]
