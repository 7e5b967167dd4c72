"""What a library answers with. Paths are relative to the folder that was opened."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

Standing = Literal[
    "trusted", "by name", "event", "needs examples", "not visible", "person", "never"
]
Grounds = Literal["name", "likeness", "time and place"]


class Suggestion(NamedTuple):
    """A tag, and the estimated chance that it is right."""

    tag: str
    score: float


class Explanation(NamedTuple):
    """A suggestion, with the tagged photos that speak most for it."""

    tag: str
    score: float
    grounds: Grounds
    photos: list[str]


class Hit(NamedTuple):
    """A photo that a search found, with a score from 0 to 1."""

    path: str
    score: float


@dataclass(frozen=True)
class Photo:
    """A photo with its own tags and, after `Library.tag`, its suggestions, best first."""

    path: str
    tags: tuple[str, ...]
    taken: datetime | None
    lat: float | None
    lon: float | None
    creator: str | None
    suggestions: tuple[Suggestion, ...] = ()


@dataclass(frozen=True)
class TagReport:
    """How far Kintag can be trusted on one tag. The first three standings are suggested."""

    tag: str
    standing: Standing
    examples: int
    shoots: int
    """How many shoots the examples come from."""
    precision: float | None = None
    """The estimated share of its confident suggestions that are right, if it has any."""
    recall: float | None = None
    """The share of its examples that it finds again when their shoot is held out."""
    suggested: int = 0
    """How many photos it is confidently suggested for."""


@dataclass(frozen=True)
class Listing:
    """A folder's photos, and the cause for each file that was skipped, or used though damaged."""

    photos: list[Photo]
    skipped: dict[str, str]
    damaged: dict[str, str]


@dataclass(frozen=True)
class Tagging(Listing):
    """A folder's photos with their suggestions, and a report on each tag."""

    tags: list[TagReport]
    learned_from: int
    """How many tagged photos taught, inside the folder or not."""
    embedded: int
    """How many photos the model had not seen before."""
