"""A photo file as small, upright sRGB pixels."""

import io
import threading
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageFile

from kintag.errors import UnreadableFileError
from kintag.photos import boxes, colour, exif
from kintag.photos.blocks import Blocks
from kintag.photos.formats import Format, identify
from kintag.photos.pillow import MAX_MEGAPIXELS, is_streamed, open_image
from kintag.photos.span import Span, opened

_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# With less of a picture than this, its tags would describe the filling.
_LEAST_USABLE = 0.2
_BAND_PIXELS = 1 << 21
# Images that must be held at this size are decoded one at a time, however many threads there are.
_HUGE_PIXELS = 64 * 10**6
_huge_image_lock = threading.Lock()


@dataclass(frozen=True)
class Decoded:
    """An upright RGB image in sRGB, and what is wrong with its file if it was usable even so."""

    image: Image.Image
    damage: str | None = None


def decode(path: Path, side: int) -> Decoded:
    """The photo at `path`, its shorter side from `side` to twice that unless it is smaller.

    The pixels do not depend on keywords, dates or other descriptive metadata. Several threads may
    call this at once. Raises UnreadableFileError if the file is of no use.
    """
    with opened(path) as file:
        kind = identify(file, path.name)
        fields = Blocks(file).exif
        try:
            if kind == "RAW" or (kind == "TIFF" and fields.data(exif.DNG_VERSION)):
                return _decode_raw(path, file, fields, side)
            return _decode_image(file, kind, fields, side)
        except UnreadableFileError:
            raise
        except MemoryError as error:
            raise UnreadableFileError("there is not enough memory to decode it") from error
        except Image.DecompressionBombError as error:
            raise UnreadableFileError(
                f"its pixels are over the limit of {MAX_MEGAPIXELS} megapixels"
            ) from error
        except Exception as error:
            # Decoders raise every kind of error on bad input. The system's have a number.
            if isinstance(error, OSError) and error.errno:
                raise
            raise UnreadableFileError(
                f"the {kind} image is damaged, cut short or of an unsupported kind"
            ) from error


def _decode_raw(path: Path, file: Span, fields: exif.Exif, side: int) -> Decoded:
    from kintag.photos.raw import open_raw

    image, orientation, is_preview = open_raw(path, file, side)
    profile = _profile(image, file, fields) if is_preview else None
    return Decoded(_finish(_reduce(image, side), profile, orientation))


def _decode_image(file: Span, kind: Format, fields: exif.Exif, side: int) -> Decoded:
    image = open_image(file, kind)
    huge = image.width * image.height > _HUGE_PIXELS and not is_streamed(image)
    with _huge_image_lock if huge else nullcontext():
        image, whole = _load(image, side)
        profile, orientation = _profile(image, file, fields), _orientation(image, file, fields)
        small = _reduce(image, side)
        del image
    damage = None
    if not whole:
        share = _share_of_rows(small)
        damage = "the file is cut short"
        if share < _LEAST_USABLE:
            raise UnreadableFileError(f"{damage}, and too little of the picture is left")
    return Decoded(_finish(small, profile, orientation), damage)


def _load(image: ImageFile.ImageFile, side: int) -> tuple[ImageFile.ImageFile, bool]:
    """Decode at the least size that the format offers. Also tells whether all data was there."""
    source = image.fp
    image.draft(None, (side, side))
    # One call into the decoder, which leaves the interpreter to other threads throughout.
    image.decodermaxblock = 1 << 24
    by_rows = image.format == "PNG" and not image.info.get("interlace")
    if by_rows:
        # Pillow keeps the rows that it got before an error only if it had the memory already.
        image.load_prepare()
    try:
        image.load()
    except OSError as error:
        if "truncated" not in str(error).lower() or not isinstance(source, io.BytesIO):
            raise
        if image.format == "JPEG":
            # Given an end marker, libjpeg finishes with what it has, progressive scans included.
            image = open_image(Span.of(source.getvalue() + b"\xff\xd9"), "JPEG")
            image.draft(None, (side, side))
            image.load()
        elif by_rows:
            image.tile = []
        else:
            raise
        return image, False
    return image, True


def _share_of_rows(image: Image.Image) -> float:
    """How much of the height lies above the even filling that stands in for missing rows."""
    rows = np.asarray(image).reshape(image.height, image.width, -1)
    pictured = np.flatnonzero((rows != rows[-1, -1]).any(axis=(1, 2)))
    return (int(pictured[-1]) + 1) / image.height if len(pictured) else 0.0


def _reduce(image: Image.Image, side: int) -> Image.Image:
    """Average to 8-bit pixels. Conversion goes band by band, so there is no second full copy."""
    factor = max(1, min(image.size) // side)
    if colour.is_ready(image):
        return image.reduce(factor)
    grey = colour.grey_range(image)
    width, height = image.size
    step = factor * max(1, _BAND_PIXELS // (width * factor))
    bands = [
        colour.to_8_bits(image.crop((0, top, width, min(top + step, height))), grey).reduce(factor)
        for top in range(0, height, step)
    ]
    small = Image.new(bands[0].mode, (bands[0].width, sum(band.height for band in bands)))
    for number, band in enumerate(bands):
        small.paste(band, (0, number * step // factor))
    return small


def _profile(image: Image.Image, file: Span, fields: exif.Exif) -> colour.Profile:
    if embedded := image.info.get("icc_profile"):
        return embedded if isinstance(embedded, bytes) else None
    if image.format in ("HEIF", "AVIF"):
        return colour.NUMBERED_SPACES.get(boxes.colour_primaries(file))
    # Cameras set to Adobe RGB embed no profile and only say so in EXIF.
    if fields.text(exif.COLOUR_RULES) == b"R03":
        return colour.ADOBE_RGB
    return None


def _orientation(image: Image.Image, file: Span, fields: exif.Exif) -> int:
    """The EXIF orientation that the decoder has left to do."""
    if image.format == "TIFF":
        return 1
    if image.format in ("HEIF", "AVIF") and boxes.is_turned(file):
        # EXIF only repeats the container's turn. libheif applies it, and Pillow reports it.
        return image.getexif().get(exif.ORIENTATION[1], 1) if image.format == "AVIF" else 1
    return fields.integer(exif.ORIENTATION)


def _finish(small: Image.Image, profile: colour.Profile, orientation: int) -> Image.Image:
    image = colour.to_srgb(small, profile)
    if orientation in _TO_UPRIGHT:
        image = image.transpose(_TO_UPRIGHT[orientation])
    image.info.clear()
    return image
