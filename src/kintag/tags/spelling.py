"""When two spellings are one tag, and which of them to show."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from kintag.tags.hierarchy import join, levels

# Latin accents, and what stands between words. Between digits it stays: `1.4` is not `14`.
_SQUEEZED_OUT = re.compile(r"[\u0300-\u036f]|[ _'’.-](?!(?<=\d.)\d)")


def tidy(tag: str) -> str:
    """`tag` in NFC, without stray spaces or empty levels. Empty if nothing is left."""
    parts = (" ".join(level.split()) for level in levels(unicodedata.normalize("NFC", tag)))
    return join(part for part in parts if part)


def key(tag: str) -> str:
    """What all spellings of a tidy tag share: `Dog` and `dog` are one tag."""
    return tag.casefold()


def squeeze(tag: str) -> str:
    """`tag` as Flickr would store it, and without accents: `São Paulo` is `saopaulo`."""
    folded = key(tag)
    if folded.isascii() and folded.isalnum():
        return folded
    return _SQUEEZED_OUT.sub("", unicodedata.normalize("NFKD", folded)) or folded


def commonest_spellings(tags: Iterable[str]) -> dict[str, str]:
    """Map the key of each tag to its commonest spelling; ties go to the first in sort order.

    A mapping is taken as the tags' counts.
    """
    counts = Counter(tags)
    spellings: dict[str, str] = {}
    for tag in counts:
        rival = spellings.setdefault(key(tag), tag)
        if rival is not tag and (-counts[tag], tag) < (-counts[rival], rival):
            spellings[key(tag)] = tag
    return spellings
