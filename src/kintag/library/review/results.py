"""What a review answers with. Photos go by their `id`, and paths are only for showing."""

from dataclasses import dataclass
from datetime import datetime
from typing import Generic, Literal, TypeVar

from kintag.library.results import Grounds, Standing

T = TypeVar("T")
Verdict = Literal["accepted", "rejected"]
"""Adding a tag to a photo accepts it, and removing one rejects it."""


@dataclass(frozen=True)
class Card:
    """A photo in a grid, with a score from 0 to 1 if the grid is ranked."""

    id: int
    path: str
    score: float | None = None
    confident: bool = False
    """Whether `write` would write the grid's tag unreviewed."""


@dataclass(frozen=True)
class Page(Generic[T]):
    """A part of a longer list."""

    items: list[T]
    total: int


@dataclass(frozen=True)
class Doubt:
    """A tag that looks wrong, or missing, on a photo that is already tagged."""

    photo: Card
    tag: str
    kind: Literal["wrong", "missing"]


@dataclass(frozen=True)
class TagOverview:
    """One tag as it stands now; see `TagReport`. Levels that are no tag of their own have none."""

    tag: str
    standing: Standing
    examples: int
    """How many photos have it, or a tag below it."""
    shoots: int
    precision: float | None
    recall: float | None
    suggested: int
    """How many confident suggestions wait for review."""
    accepted: int
    rejected: int
    doubts: int
    bare: bool = False
    """Whether it is only a name that was taught, which `forget` can drop."""


@dataclass(frozen=True)
class Reason:
    """A suggestion for a photo, with the tagged photos that speak most for it."""

    tag: str
    score: float
    confident: bool
    grounds: Grounds
    photos: list[Card]


@dataclass(frozen=True)
class Detail:
    """All about one photo."""

    id: int
    path: str
    tags: list[str]
    rejected: list[str]
    suggestions: list[Reason]
    taken: datetime | None
    lat: float | None
    lon: float | None
    creator: str | None
    previous: int | None
    """The id of the photo before it, by path."""
    next: int | None
