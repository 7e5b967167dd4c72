"""The content of images whose keywords have been edited."""

import re
from collections.abc import Iterator
from contextlib import suppress

from kintag.photos import iptc, xmp
from kintag.photos.blocks import EXTENDED_XMP, Blocks
from kintag.photos.formats import RAW_SUFFIXES, Format, identify, suffix_of
from kintag.photos.metadata import Fields, Metadata
from kintag.photos.span import Span
from kintag.photos.writing.edit import KEYWORD_FIELDS, Edit, Edited, Keywords, Reading
from kintag.photos.writing.exiftool import Assignment, Exiftool
from kintag.photos.writing.packet import EMPTY, Packet
from kintag.photos.writing.refusal import UnwritableFileError

_SUFFIXES: dict[Format, str] = {
    "JPEG": ".jpg",
    "PNG": ".png",
    "TIFF": ".tif",
    "WebP": ".webp",
    "AVIF": ".avif",
    "HEIC": ".heic",
}
_IPTC_BYTES = 64
_JPEG_PACKET_BYTES = 65_000
_PADDING = re.compile(rb"(?<=>)\s+(?=<\?xpacket end)")
# exiftool drops a JPEG's extended XMP, such as a depth map, along with the packet that it
# replaces. Under another signature of the same length it copies those segments as they are.
_DISGUISE = b"kintag".ljust(len(EXTENDED_XMP), b"\1")


def is_proprietary(name: str) -> bool:
    """Whether a file's name is that of a camera maker's own RAW format, which is never written."""
    return suffix_of(name) in RAW_SUFFIXES - {".dng"}


def edit_image(data: bytes, name: str, edit: Edit, before: Metadata, tool: Exiftool) -> Edited:
    """The image `data`, which is called `name` and says `before`, after an `edit`."""
    kind = identify(Span.of(data), name)
    if is_proprietary(name) or (kind == "RAW" and suffix_of(name) != ".dng"):
        raise UnwritableFileError(
            "it is in a camera maker's own RAW format, which is never written"
        )
    blocks = Blocks(Span.of(data))
    fields = Fields.of_image(blocks)
    if fields.damage:
        raise UnwritableFileError(fields.damage[0])
    old, *others = _packets(blocks) or [EMPTY]
    if any(map(xmp.Properties(map(xmp.parse, others)).has, KEYWORD_FIELDS)):
        raise UnwritableFileError("its keywords lie outside its main XMP packet")
    keywords, packet = Keywords(edit, before), Packet(old)
    keywords.apply(packet)
    new = packet.edited()
    values = [*_iptc_values(keywords, fields.iptc), *_windows_values(keywords, fields)]
    if new == old and not values:
        return Edited(data, Reading.of(fields))
    if kind == "JPEG" and len(new) > _JPEG_PACKET_BYTES:
        new = _PADDING.sub(b"\n", new)

    source = data.replace(EXTENDED_XMP, _DISGUISE) if kind == "JPEG" and others else data
    result = tool.rewrite(source, _SUFFIXES.get(kind, ".dng"), [("XMP", new), *values])
    result = result if source is data else result.replace(_DISGUISE, EXTENDED_XMP)

    written = Blocks(Span.of(result))
    if {*map(_content, _packets(written))} != {*map(_content, [new, *others])}:
        raise UnwritableFileError("exiftool would not have kept all of its XMP")
    after = Reading.of(Fields.of_image(written))
    keywords.check(after.metadata)
    return Edited(result, after)


def _packets(blocks: Blocks) -> list[bytes]:
    return [packet.rstrip(b"\0") for packet in blocks.xmp if packet.strip(b"\0 \r\n")]


def _content(packet: bytes) -> bytes:
    """A packet without its wrapper and padding, which differ between formats."""
    return re.sub(rb"<\?xpacket begin.*?\?>", b"", packet.partition(b"<?xpacket end")[0]).strip()


def _iptc_values(keywords: Keywords, records: iptc.Iptc) -> Iterator[Assignment]:
    stored, words = records.values(iptc.KEYWORDS), records.texts(iptc.KEYWORDS)
    if not stored or len(stored) != len(words):
        return
    going, added = keywords.older_field(words)
    if not any(going) and not added:
        return
    for value, goes in zip(stored, going, strict=True):
        if goes:
            yield "IPTC:Keywords-", value
    encoding = _iptc_encoding(records)
    if not records.marked_utf_8 and records.all_text().isascii() and not "".join(added).isascii():
        yield "IPTC:CodedCharacterSet", b"UTF8"
    for word in added:
        # A word that the records' encoding cannot hold stands in the XMP alone.
        with suppress(UnicodeEncodeError):
            whole_letters = word.encode(encoding)[:_IPTC_BYTES].decode(encoding, "ignore")
            yield "IPTC:Keywords+", whole_letters.encode(encoding)
    # A digest that no longer matched would tell Adobe's programs to prefer IPTC to XMP.
    yield from (("Photoshop:IPTCDigest-", b"old"), ("Photoshop:IPTCDigest", b"new"))


def _iptc_encoding(records: iptc.Iptc) -> str:
    text = records.all_text()
    return (
        "utf-8"
        if records.marked_utf_8 or text.decode(errors="ignore").encode() == text
        else "cp1252"
    )


def _windows_values(keywords: Keywords, fields: Fields) -> Iterator[Assignment]:
    words = [word for word in fields.windows_keywords() if word.strip()]
    going, added = keywords.older_field(words)
    if words and (any(going) or added):
        kept = [word for word, goes in zip(words, going, strict=True) if not goes]
        # A semicolon would part a word in two.
        listed = [*kept, *(word for word in added if ";" not in word)]
        if listed != words:
            yield "IFD0:XPKeywords", ";".join(listed).encode()
