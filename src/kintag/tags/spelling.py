"""When two spellings are one tag, and which of them to show."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from kintag.tags.hierarchy import join, levels


def tidy(tag: str) -> str:
    """`tag` in NFC, without stray spaces or empty levels. Empty if nothing is left."""
    parts = (" ".join(level.split()) for level in levels(unicodedata.normalize("NFC", tag)))
    return join(part for part in parts if part)


def key(tag: str) -> str:
    """What all spellings of a tidy tag share: `Dog` and `dog` are one tag."""
    return tag.casefold()


def commonest_spellings(tags: Iterable[str]) -> dict[str, str]:
    """Map the key of each tag to its commonest spelling; ties go to the first in sort order."""
    counts = Counter(tags)
    spellings: dict[str, str] = {}
    for tag in sorted(counts, key=lambda tag: (-counts[tag], tag)):
        spellings.setdefault(key(tag), tag)
    return spellings
