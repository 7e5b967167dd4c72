"""Where each format keeps its EXIF, XMP and IPTC."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from kintag.errors import UnreadableFileError
from kintag.photos import boxes, exif, segments
from kintag.photos.formats import RAF_SIGNATURE, TIFF_LIKE_SIGNATURES, TIFF_SIGNATURES
from kintag.photos.span import MAX_BLOCK_BYTES, Span, check_block_size, noting

_XMP = b"http://ns.adobe.com/xap/1.0/\0"
EXTENDED_XMP = b"http://ns.adobe.com/xmp/extension/\0"
_PHOTOSHOP = b"Photoshop 3.0\0"
_IPTC_RESOURCE = 0x0404
_XMP_BOX = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_CANON_BOX = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")
_CANON_DIRECTORIES: dict[bytes, exif.Directory] = {b"CMT1": "main", b"CMT2": "exif", b"CMT4": "gps"}
_PNG_PROFILE = b"Raw profile type "
_MOST_EXTENSIONS = 16


class Blocks:
    """The metadata of an open image file, found without touching its pixels."""

    def __init__(self, file: Span) -> None:
        self.damage: list[str] = []
        self.exif = exif.Exif(self.damage)
        self.xmp: list[bytes] = []
        self.iptc: list[bytes] = []
        self._unpacked = 0
        with noting(self.damage):
            self._read(file)
        # TIFF keeps these blocks in fields. In other formats such a field is only a stale copy.
        if not self.xmp and (packet := self.exif.data(exif.XMP)):
            self.xmp.append(packet)
        if not self.iptc and (records := self.exif.data(exif.IPTC)):
            self.iptc.append(records)
        if not self.iptc:
            self._read_photoshop(self.exif.data(exif.PHOTOSHOP))

    def _read(self, file: Span) -> None:
        head = file.head(16)
        if head.startswith(b"\xff\xd8"):
            self._read_jpeg(file)
        elif head.startswith(b"\x89PNG"):
            self._read_png(file)
        elif head.startswith(b"RIFF"):
            self._read_webp(file)
        elif head[4:8] == b"ftyp":
            self._read_boxes(file)
        elif head.startswith(TIFF_SIGNATURES + TIFF_LIKE_SIGNATURES):
            self.exif.add(file)
        elif head.startswith(RAF_SIGNATURE):
            self._read_jpeg(file.part(*file.unpack(">II", 84)))

    def _counted(self, data: bytes) -> bytes:
        """Blocks that are compressed, or listed many times, can be far larger than their file."""
        self._unpacked += len(data)
        check_block_size(self._unpacked)
        return data

    def _read_jpeg(self, file: Span) -> None:
        resources = []
        extensions: dict[bytes, dict[bytes, bytes]] = defaultdict(dict)
        marker = None
        for marker, content in segments.jpeg_segments(file):
            if marker not in (segments.APP1, segments.APP13):
                continue
            data = content.whole()
            if data.startswith(b"Exif\0"):
                self.exif.add(Span.of(data[6:]))
            elif data.startswith(_XMP):
                self.xmp.append(data.removeprefix(_XMP))
            elif data.startswith(EXTENDED_XMP):
                # A digest of 32 bytes, the whole length, this piece's offset, and the piece.
                data = data.removeprefix(EXTENDED_XMP)
                extensions[data[:32]][data[36:40]] = data[40:]
            elif data.startswith(_PHOTOSHOP):
                resources.append(data.removeprefix(_PHOTOSHOP))
        self._read_photoshop(b"".join(resources))
        for digest, pieces in islice(extensions.items(), _MOST_EXTENSIONS):
            # An extension that the main packet does not name was left behind by an editor.
            if any(digest in packet for packet in self.xmp):
                self.xmp.append(b"".join(pieces[offset] for offset in sorted(pieces)))
        if marker != segments.START_OF_SCAN:
            self.damage.append("its metadata is cut short or damaged")

    def _read_photoshop(self, resources: bytes) -> None:
        with noting(self.damage):
            self.iptc += _iptc_resources(Span.of(resources))

    def _read_png(self, file: Span) -> None:
        for kind, content in segments.png_chunks(file):
            if kind == b"eXIf":
                self.exif.add(content)
            elif kind in (b"tEXt", b"zTXt", b"iTXt"):
                with noting(self.damage):
                    self._read_png_text(kind, content)
                check_block_size(self._unpacked)

    def _read_png_text(self, kind: bytes, content: Span) -> None:
        name = content.head(80).partition(b"\0")[0]
        content = content.part(len(name) + 1)
        try:
            if name == b"XML:com.adobe.xmp":
                self.xmp.append(self._counted(_png_text(kind, content)))
            elif name.startswith(_PNG_PROFILE):
                # ImageMagick and Exiv2 write a name, a length and the block in hexadecimal.
                digits = self._counted(_png_text(kind, content)).split(b"\n", 3)[-1]
                self._read_profile(name.removeprefix(_PNG_PROFILE), bytes.fromhex(digits.decode()))
        except (ValueError, zlib.error) as error:
            raise UnreadableFileError("one of its text chunks is damaged") from error

    def _read_profile(self, name: bytes, data: bytes) -> None:
        if name == b"xmp" or data.startswith(_XMP):
            self.xmp.append(data.removeprefix(_XMP))
        elif name in (b"exif", b"APP1"):
            self.exif.add(Span.of(data))
        elif name == b"iptc" and data.startswith(b"\x1c"):
            self.iptc.append(data)
        elif name in (b"iptc", b"8bim"):
            self._read_photoshop(data.removeprefix(_PHOTOSHOP))

    def _read_webp(self, file: Span) -> None:
        for kind, content in segments.webp_chunks(file):
            if kind == b"EXIF":
                self.exif.add(content)
            elif kind in (b"XMP ", b"XMP\0"):
                self.xmp.append(content.whole())

    def _read_boxes(self, file: Span) -> None:
        for kind, data in boxes.metadata_items(file):
            self._counted(data)
            if kind == b"Exif":
                self.exif.add(Span.of(data).part(4 + int.from_bytes(data[:4])))
            else:
                self.xmp.append(data)
        for parent in (file, boxes.find(file, b"moov")):
            for kind, content in boxes.boxes(parent):
                name = content.head(16) if kind == b"uuid" else None
                if name == _XMP_BOX:
                    self.xmp.append(content.part(16).whole())
                elif name == _CANON_BOX:
                    self._read_canon(content.part(16))

    def _read_canon(self, parent: Span) -> None:
        for kind, content in boxes.boxes(parent):
            if kind in _CANON_DIRECTORIES:
                self.exif.add(content, _CANON_DIRECTORIES[kind])


def _iptc_resources(resources: Span) -> Iterator[bytes]:
    """The IPTC blocks among Photoshop's image resources."""
    offset = 0
    while resources.part(offset).head(4).isalnum():
        number, name_size = resources.unpack(">HB", offset + 4)
        offset += 6 + (name_size + 2) // 2 * 2
        (size,) = resources.unpack(">I", offset)
        if number == _IPTC_RESOURCE:
            yield resources.part(offset + 4, size).whole()
        offset += 4 + size + size % 2


def _png_text(kind: bytes, content: Span) -> bytes:
    """The text of a chunk whose name has been taken off."""
    data, compressed = content.whole(), kind == b"zTXt"
    if kind == b"iTXt":
        data, compressed = data[2:].split(b"\0", 2)[-1], data[:1] == b"\1"
    elif compressed:
        data = data[1:]
    if compressed:
        data = zlib.decompressobj().decompress(data, MAX_BLOCK_BYTES + 1)
    return data
