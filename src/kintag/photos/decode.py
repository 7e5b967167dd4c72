"""A photo file as small, upright sRGB pixels."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageOps

from kintag.errors import UnreadableFileError


@dataclass(frozen=True)
class Decoded:
    """An upright RGB image, and what is wrong with its file if it was usable all the same."""

    image: Image.Image
    damage: str | None = None


def decode(path: Path, side: int) -> Decoded:
    """The photo at `path`, with its shorter side from `side` to twice that if it is so large."""
    try:
        with Image.open(path, formats=["JPEG", "PNG", "TIFF", "WEBP", "AVIF"]) as file:
            file.draft(None, (side, side))
            image = ImageOps.exif_transpose(file).convert("RGB")
    except Exception as error:
        raise UnreadableFileError(f"the image cannot be decoded ({error})") from error
    return Decoded(image.reduce(max(1, min(image.size) // side)))
