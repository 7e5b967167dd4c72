"""Tags as paths: `Animals|Dog` is the leaf `Dog` under `Animals`."""

from collections.abc import Iterable

SEPARATOR = "|"


def levels(tag: str) -> list[str]:
    """The levels of `tag`, outermost first."""
    return tag.split(SEPARATOR)


def join(parts: Iterable[str]) -> str:
    """The tag whose levels are `parts`."""
    return SEPARATOR.join(parts)


def leaf(tag: str) -> str:
    """The innermost level of `tag`."""
    return tag.rpartition(SEPARATOR)[2]


def ancestors(tag: str) -> list[str]:
    """The tags above `tag`, outermost first."""
    parts = levels(tag)
    return [join(parts[:depth]) for depth in range(1, len(parts))]
