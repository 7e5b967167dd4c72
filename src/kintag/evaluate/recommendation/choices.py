"""The names of the ways to evaluate recommenders. Quick to import."""

from enum import StrEnum
from typing import Literal

Split = Literal["user", "time", "date", "random"]


class Signal(StrEnum):
    """What a model may be told about a test photo, beside its given tags."""

    PIXELS = "pixels"
    USER = "user"
    TIME = "time"
    PLACE = "place"
