"""Pixels of any depth and colour space as 8-bit sRGB."""

import io
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageCms

_SRGB_PRIMARIES = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
_D65 = (0.3127, 0.3290)
_PHOTOMETRIC = 262
_READY_MODES = ("RGB", "L", "CMYK", "RGBA", "LA")


class Space(NamedTuple):
    """A colour space that files name without embedding it. No `gamma` means sRGB's curve."""

    primaries: tuple[tuple[float, float], ...]
    gamma: float | None = None


ADOBE_RGB = Space(((0.64, 0.33), (0.21, 0.71), (0.15, 0.06)), 563 / 256)
# By their numbers in ITU-T H.273: BT.2020 and Display P3.
NUMBERED_SPACES = {
    9: Space(((0.708, 0.292), (0.170, 0.797), (0.131, 0.046))),
    12: Space(((0.680, 0.320), (0.265, 0.690), (0.150, 0.060))),
}

Profile = bytes | Space | None


def is_ready(image: Image.Image) -> bool:
    """Whether the pixels can be averaged as they are, without a converted copy."""
    return image.mode in ("RGB", "L", "CMYK") and "transparency" not in image.info


def grey_range(image: Image.Image) -> tuple[float, float]:
    """The values of black and of white, for grey images of more than 8 bits."""
    if image.mode in ("I", "F"):
        # These modes have no fixed white; floats run to 1 by convention.
        return 0.0, max(1.0, float(np.nan_to_num(image.getextrema()[1])))
    if not image.mode.startswith("I;16"):
        return 0.0, 255.0
    if getattr(image, "tag_v2", {}).get(_PHOTOMETRIC) == 0:
        return 65535.0, 0.0
    # Scanners and instruments put 10 or 12 bits into 16, which would show as black.
    brightest = np.asarray(image).max()
    return 0.0, next(white for white in (1023.0, 4095.0, 65535.0) if brightest <= white)


def to_8_bits(image: Image.Image, grey: tuple[float, float]) -> Image.Image:
    """`image` as RGB, L, CMYK, RGBA or LA, given its `grey_range`."""
    if image.mode.startswith(("I", "F")):
        values = np.asarray(image)
        scaled = (np.nan_to_num(values.astype(np.float32)) - grey[0]) * (255 / (grey[1] - grey[0]))
        if "transparency" in image.info:
            scaled[values == image.info["transparency"]] = 255
        return Image.fromarray(scaled.clip(0, 255).round().astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("LA" if image.mode in ("L", "LA") else "RGBA")
    if image.mode in _READY_MODES:
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def to_srgb(image: Image.Image, profile: Profile) -> Image.Image:
    """An image from `to_8_bits` in sRGB, on white where it is transparent."""
    alpha = None
    if image.mode in ("RGBA", "LA"):
        image, alpha = image.convert(image.mode[:-1]), image.getchannel("A")
    if isinstance(profile, bytes) and (transform := _transform(profile, image.mode)):
        image = transform.apply(image)
    elif isinstance(profile, Space) and image.mode == "RGB":
        image = _from_space(image, profile)
    elif image.mode != "RGB":
        image = image.convert("RGB")
    if alpha:
        image = Image.composite(image, Image.new("RGB", image.size, "white"), alpha)
    return image


@lru_cache(maxsize=32)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None if the profile is sRGB already, damaged, or made for another mode."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None
    if mode == "RGB":
        lattice = np.mgrid[0:256:17, 0:256:17, 0:256:17].astype(np.uint8)
        probe = Image.fromarray(lattice.reshape(3, 64, 64).transpose(1, 2, 0))
        if max(ImageChops.difference(transform.apply(probe), probe).tobytes()) <= 1:
            return None
    return transform


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> np.ndarray:
    """The matrix (3, 3) from linear RGB to XYZ, with white at D65."""
    xyz = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*primaries, _D65)]).T
    return np.asarray(xyz[:, :3] * np.linalg.solve(xyz[:, :3], xyz[:, 3]))


def _from_space(image: Image.Image, space: Space) -> Image.Image:
    steps = np.linspace(0, 1, 256)
    if space.gamma:
        curve = steps**space.gamma
    else:
        curve = np.where(steps <= 0.04045, steps / 12.92, ((steps + 0.055) / 1.055) ** 2.4)
    matrix = np.linalg.solve(_to_xyz(_SRGB_PRIMARIES), _to_xyz(space.primaries))
    linear = curve.astype(np.float32)[np.asarray(image)]
    # Not BLAS, whose rounding can depend on its threads: these pixels are hashed.
    linear = np.einsum("hwj,ij->hwi", linear, matrix.astype(np.float32)).clip(0, 1)
    encoded = np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
    return Image.fromarray((encoded * 255).round().astype(np.uint8))
