"""The two sizes at which photos can be embedded."""

from typing import Literal

Quality = Literal["best", "fast"]

SIDES: dict[Quality, int] = {"best": 224, "fast": 112}
"""The side, in pixels, of the square that the model sees."""
