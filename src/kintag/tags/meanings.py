"""What a word most likely means when it is a photo's tag.

WordNet's counts come from prose. On a photo a word more often means a thing that can be seen, so
`home` is a dwelling rather than an address, and `tiger` an animal rather than a fierce person.
"""

from functools import lru_cache
from typing import NamedTuple

from kintag.tags.hierarchy import leaf
from kintag.tags.spelling import squeeze
from kintag.tags.wordnet import Sense, wordnet

THINGS = frozenset({"animal", "artifact", "body", "food", "object", "plant", "substance"})
"""The categories of what a camera sees."""
_WEIGHTS = {
    **dict.fromkeys(("tops", "phenomenon"), 1.0),
    **dict.fromkeys(THINGS | {"location", "shape", "time"}, 0.6),
    **dict.fromkeys(("person", "group"), 0.4),
}
_ABSTRACT_WEIGHT = 0.2
_LANDMARKS = "land.4", "body of water.1", "geological formation.1", "structure.1", "way.6"
_SHORTEST_BASE = 3
_OWN_SHARE = 0.1


class Meaning(NamedTuple):
    """A sense, with the chance that a tag has it."""

    sense: Sense
    chance: float


def word_of(tag: str) -> str:
    """The leaf of `tag`, squeezed and in the singular: `Plants|Palm Trees` is `palmtree`.

    A plural stays one if it is a word of its own, like `glasses`.
    """
    word = squeeze(leaf(tag))
    bases = wordnet().base_forms(word)
    if not bases:
        return word
    base = max(bases, key=_uses)
    own = wordnet().senses(word)
    if not own:
        return base if len(base) >= _SHORTEST_BASE or _uses(base) else word
    if is_named_place(own[0]) or _familiarity(word) >= _familiarity(base):
        return word
    return word if is_visible(own[0]) and own[0].uses > _OWN_SHARE * _uses(base) else base


@lru_cache(maxsize=1 << 16)
def meanings(word: str) -> tuple[Meaning, ...]:
    """The senses of a squeezed noun, likeliest first."""
    senses = wordnet().senses(word)
    weights = [(sense.uses + 1 / rank) * _weight(sense) for rank, sense in enumerate(senses, 1)]
    total = sum(weights)
    found = (Meaning(sense, weight / total) for sense, weight in zip(senses, weights, strict=True))
    return tuple(sorted(found, key=lambda meaning: -meaning.chance))


def is_visible(sense: Sense) -> bool:
    """Whether `sense` is a kind of thing, or a colour."""
    if sense.category == "attribute":
        return is_kind_of(sense, "color.1")
    return sense.category in THINGS and not sense.is_proper


def is_named_place(sense: Sense) -> bool:
    """Whether `sense` is one country, town, river, mountain or building."""
    if not sense.is_proper:
        return False
    if sense.category == "location":
        return True
    return sense.is_instance and is_kind_of(sense, *_LANDMARKS)


def is_kind_of(sense: Sense, *kinds: str) -> bool:
    """Whether `sense` lies under any of `kinds`, each a noun with WordNet's number: `land.4`."""
    above = wordnet().ancestors(sense.synset)
    return any(_synset(kind) in above for kind in kinds)


def _weight(sense: Sense) -> float:
    return 1.0 if is_visible(sense) else _WEIGHTS.get(sense.category, _ABSTRACT_WEIGHT)


@lru_cache
def _synset(kind: str) -> int:
    word, _, number = kind.partition(".")
    return wordnet().senses(word)[int(number) - 1].synset


def _familiarity(word: str) -> tuple[int, int]:
    return _uses(word), len(wordnet().senses(word))


def _uses(word: str) -> int:
    return sum(sense.uses for sense in wordnet().senses(word))
