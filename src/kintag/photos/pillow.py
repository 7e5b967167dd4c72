"""Opening each format with Pillow, which is shown the pixels and as little else as can be.

Pillow gives up on a whole file when some of its metadata is damaged or large.
"""

import ctypes
import io
import logging
import struct
import warnings
import zlib
from contextlib import suppress

from PIL import Image, ImageFile, JpegImagePlugin, PngImagePlugin, TiffImagePlugin, _imaging

from kintag.errors import UnreadableFileError
from kintag.photos import boxes, segments
from kintag.photos.formats import Format
from kintag.photos.span import Span

MAX_MEGAPIXELS = 300
# A JPEG that is not progressive is never held at its full size.
MAX_STREAMED_MEGAPIXELS = 1000

_PNG_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")


def _configure_pillow() -> None:
    """Set once, on import: switching any of these around each call would race between threads."""
    if Image.MAX_IMAGE_PIXELS is not None:
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_MEGAPIXELS * 10**6)
    warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.TiffImagePlugin")
    logging.getLogger("PIL").addHandler(logging.NullHandler())
    # libtiff prints the errors that Pillow also raises. Not every build exports the switch.
    with suppress(AttributeError, OSError):
        ctypes.CDLL(_imaging.__file__).TIFFSetErrorHandler(None)


_configure_pillow()


def open_image(file: Span, kind: Format) -> ImageFile.ImageFile:
    """The image in `file`, not decoded yet, if its size is within the limits."""
    image = _open(file, kind)
    limit = MAX_STREAMED_MEGAPIXELS if is_streamed(image) else MAX_MEGAPIXELS
    if image.width * image.height > limit * 10**6:
        raise UnreadableFileError(
            f"its {image.width:,} × {image.height:,} pixels are over the limit of "
            f"{limit:,} megapixels"
        )
    return image


def is_streamed(image: Image.Image) -> bool:
    """Whether `image` can be reduced while it is decoded."""
    return image.format == "JPEG" and "progressive" not in image.info


def _open(file: Span, kind: Format) -> ImageFile.ImageFile:
    match kind:
        case "JPEG":
            return JpegImagePlugin.JpegImageFile(io.BytesIO(_bare_jpeg(file)))
        case "PNG":
            return PngImagePlugin.PngImageFile(io.BytesIO(_bare_png(file)))
        case "WebP":
            from PIL.WebPImagePlugin import WebPImageFile

            return WebPImageFile(io.BytesIO(file.head(file.size)))
        case "AVIF":
            from PIL.AvifImagePlugin import AvifImageFile

            return AvifImageFile(io.BytesIO(_bare_heif(file)))
        case "HEIC":
            from pillow_heif import HeifImageFile

            return HeifImageFile(io.BytesIO(_bare_heif(file)))  # type: ignore[no-untyped-call]
        case _:
            file.file.seek(0)
            return _BareTiff(file.file)


class _BareTiff(TiffImagePlugin.TiffImageFile):
    """A TIFF without its XMP, in which Pillow would look for an orientation."""

    def _setup(self) -> None:
        self.tag_v2.pop(TiffImagePlugin.XMP, None)
        self.info.pop("xmp", None)
        super()._setup()


def _bare_jpeg(file: Span) -> bytes:
    parts = [b"\xff\xd8"]
    for marker, content in segments.jpeg_segments(file):
        if marker == segments.APP2 and content.head(12) != b"ICC_PROFILE\0":
            continue
        if marker not in (segments.APP1, segments.APP13):
            parts += struct.pack(">BBH", 0xFF, marker, content.size + 2), content.whole()
        if marker == segments.START_OF_SCAN:
            parts.append(file.part(content.start + content.size).head(file.size))
    return b"".join(parts)


def _bare_png(file: Span) -> bytes:
    parts = [file.head(8)]
    for kind, content in segments.png_chunks(file):
        if kind in _PNG_PIXEL_CHUNKS or kind == b"iCCP":
            chunk = file.part(content.start - 8).head(content.size + 12)
            if kind != b"iCCP" or zlib.crc32(chunk[4:-4]) == int.from_bytes(chunk[-4:]):
                parts.append(chunk)
    return b"".join(parts)


def _bare_heif(file: Span) -> bytes:
    """The file with its EXIF item under a type that decoders pass over."""
    data = file.head(file.size)
    table = boxes.find(file, b"meta", b"iinf")
    hidden = table.whole().replace(b"\0\0Exif", b"\0\0skip")
    return b"".join((data[: table.start], hidden, data[table.start + table.size :]))
