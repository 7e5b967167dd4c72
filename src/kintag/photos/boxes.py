"""The nested boxes that HEIC, AVIF and Canon's CR3 are made of (ISO 14496-12)."""

from collections.abc import Iterator

from kintag.errors import UnreadableFileError
from kintag.photos.span import Span, check_block_size

# These boxes have a version and flags before their children.
_VERSIONED = {b"meta"}


def boxes(parent: Span) -> Iterator[tuple[bytes, Span]]:
    """The type and content of each box in `parent`."""
    offset = 0
    while offset + 8 <= parent.size:
        size, kind = parent.unpack(">I4s", offset)
        header = 8
        if size == 1:
            (size,), header = parent.unpack(">Q", offset + 8), 16
        size = size or parent.size - offset
        if size < header:
            return
        content = parent.part(offset + header, size - header)
        yield kind, content.part(4) if kind in _VERSIONED else content
        offset += size


def find(parent: Span, *path: bytes) -> Span:
    """The content of the first box at `path`; empty if there is none."""
    for wanted in path:
        found = (content for kind, content in boxes(parent) if kind == wanted)
        parent = next(found, parent.part(0, 0))
    return parent


def is_turned(file: Span) -> bool:
    """Whether the container itself rotates or mirrors its image."""
    return any(
        kind == b"imir" or (kind == b"irot" and content.head(1) != b"\0")
        for kind, content in _properties(file)
    )


def colour_primaries(file: Span) -> int:
    """The number that ITU-T H.273 gives to the image's primaries; 0 if none is stated."""
    for kind, content in _properties(file):
        if kind == b"colr" and content.head(4) == b"nclx":
            return int.from_bytes(content.head(6)[4:])
    return 0


def _properties(file: Span) -> Iterator[tuple[bytes, Span]]:
    return boxes(find(file, b"meta", b"iprp", b"ipco"))


def metadata_items(file: Span) -> Iterator[tuple[bytes, bytes]]:
    """The type, `Exif` or `mime`, and the bytes of each EXIF or XMP item."""
    meta = find(file, b"meta")
    kinds = dict(_metadata_kinds(find(meta, b"iinf")))
    if not kinds:
        return
    for item, in_meta, extents in _locations(find(meta, b"iloc")):
        if item in kinds:
            source = find(meta, b"idat") if in_meta else file
            check_block_size(sum(size for _, size in extents))
            yield kinds[item], b"".join(source.read(*extent) for extent in extents)


def _metadata_kinds(table: Span) -> Iterator[tuple[int, bytes]]:
    for _, entry in boxes(table.part(6 if table.head(1) == b"\0" else 8)):
        data = entry.head(256)
        end = 8 if data[:1] == b"\3" else 6
        kind = data[end + 2 : end + 6]
        if kind == b"Exif" or (kind == b"mime" and b"application/rdf+xml" in data):
            yield int.from_bytes(data[4:end]), kind


def _locations(table: Span) -> Iterator[tuple[int, bool, list[tuple[int, int]]]]:
    """Each item's number, whether it lies in the `idat` box, and its offsets and sizes."""
    data, position = table.whole(), 0

    def take(size: int) -> int:
        nonlocal position
        position += size
        if position > len(data):
            raise UnreadableFileError("its table of contents is damaged")
        return int.from_bytes(data[position - size : position])

    version = take(4) >> 24
    offset_size, length_size = divmod(take(1), 16)
    base_size, index_size = divmod(take(1), 16)
    number_size = 4 if version == 2 else 2
    for _ in range(take(number_size) if length_size else 0):
        item = take(number_size)
        method = take(2) & 15 if version else 0
        take(2)
        base = take(base_size)
        extents = []
        for _ in range(take(2)):
            take(index_size if version else 0)
            extents.append((base + take(offset_size), take(length_size)))
        yield item, method == 1, extents
