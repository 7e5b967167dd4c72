"""Photos as JPEGs that a browser can show. Small ones are cached by their pixels."""

import io
from contextlib import suppress
from pathlib import Path

from PIL import Image

from kintag import folders
from kintag.drafts import drafting
from kintag.errors import KintagError, UnreadableFileError
from kintag.photos.decode import decode

FORMAT = 1
SMALL, LARGE = 320, 1400
"""The shorter side, in pixels, in a grid and on a photo's own page."""
_LONGEST = 4


def thumbnail(path: Path, digest: bytes, side: int) -> bytes:
    """The photo, upright, in sRGB and without metadata: `SMALL` if `side` allows, else `LARGE`."""
    if side > 1.5 * SMALL:
        return _jpeg(path, LARGE)
    name = digest.hex()
    cached = folders.home() / f"thumbnails.v{FORMAT}" / name[:2] / f"{name}.jpg"
    with suppress(FileNotFoundError):
        return cached.read_bytes()
    data = _jpeg(path, SMALL)
    # A full disk is no reason not to show a photo.
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        with drafting(cached) as draft:
            draft.write_bytes(data)
    return data


def _jpeg(path: Path, side: int) -> bytes:
    try:
        image = decode(path, side).image
    except UnreadableFileError as error:
        raise KintagError(f"Cannot show {path.name}: {error}.") from error
    longer = min(_LONGEST * side, round(side * max(image.size) / min(image.size)))
    image.thumbnail((longer, longer), Image.Resampling.BICUBIC)
    data = io.BytesIO()
    image.save(data, "JPEG", quality=85)
    return data.getvalue()
