"""The nouns of WordNet 3.0 (Princeton University; see WORDNET_LICENSE).

Words may be given in any spelling: `New York`, `new_york` and `newyork` are one word.
"""

from collections.abc import Collection, Mapping
from functools import cache, cached_property
from importlib import resources
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from kintag.arrays import Integers
from kintag.tags.spelling import squeeze

TABLE = "wordnet.npz"
FORMAT = 1
# The lexicographer files noun.Tops to noun.time, which are numbered from 3.
CATEGORIES = (
    *("tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication"),
    *("event", "feeling", "food", "group", "location", "motive", "object", "person"),
    *("phenomenon", "plant", "possession", "process", "quantity", "relation", "shape", "state"),
    *("substance", "time"),
)
_FIRST_CATEGORY = 3
_LONGEST_SYMBOL = 2
_SHORT_WORD = 6
_PLURAL_ENDINGS = (
    *(("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh")),
    *(("men", "man"), ("ies", "y")),
)


class Sense(NamedTuple):
    """One meaning of a noun."""

    synset: int
    """The number that this meaning has for all of its words."""
    category: str
    """One of `CATEGORIES`."""
    uses: int
    """How often the word had this meaning in WordNet's corpus."""
    is_proper: bool
    """Whether the word takes a capital in this meaning."""
    is_instance: bool
    """Whether it means one particular thing, as `Paris` does, rather than a kind of thing."""


class WordNet:
    """Look-ups in the table that `scripts/wordnet_table.py` writes."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        self._table = table
        words = table["words"].tobytes().decode()
        self._spellings: list[str] = words.split("\n")
        self._rows = {word: row for row, word in enumerate(squeeze(words).split("\n"))}
        self._sense_starts = _starts(table["sense_counts"])
        self._parent_starts = _starts(table["parent_counts"])
        self._plurals = dict(map(str.split, table["plurals"].tobytes().decode().split("\n")))

    def __contains__(self, word: str) -> bool:
        return squeeze(word) in self._rows

    def spelling(self, word: str) -> str:
        """A noun in lower case and with its spaces: `new york` for `newyork`."""
        return self._spellings[self._rows[squeeze(word)]]

    def senses(self, word: str) -> list[Sense]:
        """The meanings of a noun, most used first. Plurals have only those of their own."""
        row = self._rows.get(squeeze(word))
        if row is None:
            return []
        return [self._sense(i) for i in range(*self._sense_starts[row : row + 2].tolist())]

    def base_forms(self, word: str) -> list[str]:
        """The nouns, squeezed, of which `word` can be the plural; the irregular one first."""
        word = squeeze(word)
        forms = [self._plurals.get(word, "")]
        if word.endswith(("s", "men")) and not word.endswith("ss"):
            forms += [word[: -len(a)] + b for a, b in _PLURAL_ENDINGS if word.endswith(a)]
        return [form for form in dict.fromkeys(forms) if form in self._rows and form != word]

    def parents(self, synset: int) -> list[int]:
        """The synsets that `synset` is a kind or an instance of."""
        start, end = self._parent_starts[synset : synset + 2]
        return list(self._table["parents"][start:end].tolist())

    def ancestors(self, synset: int) -> set[int]:
        """`synset`, its parents, theirs, and so on."""
        return {synset}.union(*map(self.ancestors, self.parents(synset)))

    def words(self, synset: int) -> list[str]:
        """The nouns that can mean `synset`."""
        rows, starts = self._members
        return [self._spellings[row] for row in rows[starts[synset] : starts[synset + 1]]]

    def other_uses(self, word: str) -> int | None:
        """How often `word` was used as a verb, adjective or adverb; None if it cannot be one."""
        return self._other_uses.get(squeeze(word))

    def popular_nouns(self, categories: Collection[str], count: int) -> list[str]:
        """The most familiar common nouns whose first meaning is in one of `categories`.

        The corpus is small, so one article on chemistry makes its terms look common. A familiar
        word is also one that WordNet explains other words with, and it is short (Zipf).
        """
        firsts = self._sense_starts[:-1]
        numbers = [CATEGORIES.index(name) + _FIRST_CATEGORY for name in categories]
        fits = np.isin(self._table["categories"][self._table["synsets"][firsts]], numbers)
        rows = np.flatnonzero(fits & ~self._table["capitals"][firsts])
        words = [self._spellings[row] for row in rows]
        uses = self._table["uses"].astype(np.int64)
        meant = uses[firsts[rows]] + 1
        others = np.array([self.other_uses(word) for word in words], float)
        # A mention is of the first meaning about as often as a use is.
        share = meant / (np.add.reduceat(uses, firsts)[rows] + 1 + np.nan_to_num(others + 1))
        letters = np.maximum([len(word) for word in words], _SHORT_WORD)
        familiarity = np.sqrt(meant * share * self._table["mentions"][rows]) / letters**2
        ranked = (words[place] for place in np.argsort(-familiarity, kind="stable"))
        return list(islice((word for word in ranked if self._is_plain(word)), count))

    def named_places(self) -> list[str]:
        """The nouns whose first meaning is one particular location."""
        synsets = self._table["synsets"][self._sense_starts[:-1]]
        location = CATEGORIES.index("location") + _FIRST_CATEGORY
        named = (self._table["categories"][synsets] == location) & self._table["instances"][synsets]
        return [self._spellings[row] for row in np.flatnonzero(named)]

    def _is_plain(self, word: str) -> bool:
        """Whether a noun is more than a symbol or another noun's plural."""
        return len(word) > _LONGEST_SYMBOL and not self.base_forms(word)

    def _sense(self, place: int) -> Sense:
        table = self._table
        synset = table["synsets"].item(place)
        return Sense(
            synset,
            CATEGORIES[table["categories"].item(synset) - _FIRST_CATEGORY],
            table["uses"].item(place),
            table["capitals"].item(place),
            table["instances"].item(synset),
        )

    @cached_property
    def _members(self) -> tuple[Integers, Integers]:
        synsets = self._table["synsets"]
        rows = np.repeat(np.arange(len(self._spellings)), self._table["sense_counts"])
        return rows[np.argsort(synsets, kind="stable")], _starts(np.bincount(synsets))

    @cached_property
    def _other_uses(self) -> dict[str, int]:
        words = self._table["other_words"].tobytes().decode().split("\n")
        return dict(zip(words, self._table["other_uses"].tolist(), strict=True))


@cache
def wordnet() -> WordNet:
    """The WordNet that ships with Kintag."""
    with resources.files("kintag.tags").joinpath(TABLE).open("rb") as file, np.load(file) as table:
        return WordNet(dict(table))


def popular_nouns(categories: Collection[str], count: int) -> list[str]:
    """The `count` most familiar nouns of some `CATEGORIES`, such as `animal`, in that order."""
    return wordnet().popular_nouns(categories, count)


def _starts(counts: Integers) -> Integers:
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])
