"""The flat sequences that JPEG, PNG and WebP files are made of."""

from collections.abc import Iterator

from kintag.photos.span import Span

APP1, APP2, APP13, START_OF_SCAN = 0xE1, 0xE2, 0xED, 0xDA
_END_OF_IMAGE = 0xD9
_WITHOUT_LENGTH = {0x00, 0x01, 0xFF, *range(0xD0, 0xD9)}
_MAX_STRAY_BYTES = 1 << 17


def jpeg_segments(file: Span) -> Iterator[tuple[int, Span]]:
    """The marker and content of each segment, up to and including the first scan's header."""
    offset, stray = 2, 0
    while offset + 4 <= file.size and stray < _MAX_STRAY_BYTES:
        lead, marker, size = file.unpack(">BBH", offset)
        if lead != 0xFF or marker in _WITHOUT_LENGTH or size < 2:
            # Decoders pass over bytes between segments, so such files are in use.
            offset, stray = offset + 1, stray + 1
            continue
        yield marker, file.part(offset + 4, size - 2)
        if marker in (START_OF_SCAN, _END_OF_IMAGE):
            return
        offset += size + 2


def png_chunks(file: Span) -> Iterator[tuple[bytes, Span]]:
    """The type and content of each chunk."""
    offset = 8
    while offset + 8 <= file.size:
        size, kind = file.unpack(">I4s", offset)
        if not kind.isalpha():
            return
        yield kind, file.part(offset + 8, size)
        offset += size + 12


def webp_chunks(file: Span) -> Iterator[tuple[bytes, Span]]:
    """The type and content of each chunk."""
    offset = 12
    while offset + 8 <= file.size:
        kind, size = file.unpack("<4sI", offset)
        if not kind[:3].isalnum():
            return
        yield kind, file.part(offset + 8, size)
        offset += size + size % 2 + 8
