"""Finding tags by what someone types: in any letter case, without accents, from any level on."""

import sys
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

import numpy as np

from kintag.arrays import Integers
from kintag.tags.hierarchy import SEPARATOR, join, levels
from kintag.tags.vocabulary import Vocabulary

# Letters whose stroke Unicode does not count as an accent.
_STROKES = str.maketrans("øłđħı", "oldhi")


def plain(text: str) -> str:
    """`text` in lower case and without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_STROKES)
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


@dataclass(frozen=True)
class Lookup:
    """The tails of all tags, sorted: `Animals|Dog` is found as `animals|dog` and as `dog`."""

    tails: list[str]
    columns: Integers

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> "Lookup":
        """The index of a vocabulary."""
        tails = list(map(plain, vocabulary))
        columns = list(range(len(tails)))
        for column, tag in [each for each in enumerate(tails) if SEPARATOR in each[1]]:
            parts = levels(tag)
            tails += [join(parts[depth:]) for depth in range(1, len(parts))]
            columns += [column] * (len(parts) - 1)
        order = sorted(range(len(tails)), key=tails.__getitem__)
        return cls([tails[entry] for entry in order], np.array(columns, np.int32)[order])

    def starting(self, prefix: str) -> Integers:
        """The tags that have a level which starts with `prefix`. One may be listed twice."""
        start = plain(prefix)
        return self._between(start, start + chr(sys.maxunicode))

    def named(self, name: str) -> Integers:
        """The tags that end in the levels of `name`."""
        return self._between(plain(name), plain(name))

    def _between(self, first: str, last: str) -> Integers:
        return self.columns[bisect_left(self.tails, first) : bisect_right(self.tails, last)]
