"""The picture in a RAW file, through LibRaw."""

import io
from contextlib import suppress
from pathlib import Path

import rawpy
from PIL import Image

from kintag.errors import UnreadableFileError
from kintag.photos.pillow import MAX_MEGAPIXELS, open_image
from kintag.photos.span import Span

# EXIF's orientation for each of LibRaw's flips.
_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)
_SIDEWAYS = 4


def open_raw(path: Path, file: Span, side: int) -> tuple[Image.Image, int, bool]:
    """The picture, the EXIF orientation that it still needs, and whether it is the preview.

    The sensor's data is developed only if no preview has a shorter side of `side`.
    """
    # LibRaw reads only what it needs from a path, but takes none that is not UTF-8.
    source = str(path) if str(path).isprintable() else io.BytesIO(file.head(file.size))
    try:
        with rawpy.imread(source) as raw:
            return _picture(raw, side)
    except rawpy.LibRawError as error:
        raise UnreadableFileError(
            "the RAW file is damaged, or comes from a camera that LibRaw does not know"
        ) from error


def _picture(raw: rawpy.RawPy, side: int) -> tuple[Image.Image, int, bool]:
    preview = _preview(raw, side)
    if preview is None:
        return _develop(raw, side), 1, False
    sizes = raw.sizes
    if min(preview.size) < min(side, sizes.width, sizes.height):
        with suppress(rawpy.LibRawError):
            return _develop(raw, side), 1, False
    # Most previews lie as the sensor does, but phones and converters turn theirs upright.
    turned = (preview.width - preview.height) * (sizes.width - sizes.height) < 0
    return preview, 1 if turned and sizes.flip & _SIDEWAYS else _ORIENTATIONS[sizes.flip & 7], True


def _preview(raw: rawpy.RawPy, side: int) -> Image.Image | None:
    try:
        data = raw.extract_thumb().data
        if not isinstance(data, bytes):
            return Image.fromarray(data.squeeze())
        image = open_image(Span.of(data), "JPEG")
        image.draft(None, (side, side))
        image.load()
    except (rawpy.LibRawError, UnreadableFileError, OSError, SyntaxError):
        return None
    return image


def _develop(raw: rawpy.RawPy, side: int) -> Image.Image:
    sizes = raw.sizes
    if sizes.width * sizes.height > MAX_MEGAPIXELS * 10**6:
        raise UnreadableFileError(f"its pixels are over the limit of {MAX_MEGAPIXELS} megapixels")
    half = min(sizes.width, sizes.height) >= 2 * side
    return Image.fromarray(raw.postprocess(half_size=half, use_camera_wb=True).squeeze())
