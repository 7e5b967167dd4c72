"""Which tags say the same thing: spellings, plurals, and synonyms by WordNet.

The fair-collections paper (section 3.2) pairs words that share a synset, and has an assessor strike
out pairs like cat and guy. Here a pair is merged if the two words' likeliest meanings are also the
same or next to each other. Weaker pairs are only offered.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product
from math import sqrt
from typing import Literal, NamedTuple

import numpy as np

from kintag.arrays import Integers
from kintag.tags.hierarchy import SEPARATOR, leaf, levels
from kintag.tags.meanings import is_named_place, is_visible, meanings, word_of
from kintag.tags.spelling import key, squeeze
from kintag.tags.wordnet import wordnet

Kind = Literal["spelling", "plural", "abbreviation", "synonym", "parent"]

TAGS_A_PROPOSAL = 4
FEWEST_PROPOSALS = 10
_LEAST_STRENGTH = 0.02
_LEAST_CHANCE = 0.45
_SURE_OVERLAP = 0.65
_SENSES_OF_A_RESPELLING = 4
_PARENT_WEIGHT = 0.4
_SHORTEST_STEM = 4
_MOST_NAMESAKES = 50


class Pair(NamedTuple):
    """Two tags that may say the same thing. `first` came first among the tags."""

    first: str
    second: str
    kind: Kind
    strength: float
    """From 0 to 1."""
    merge: bool
    """The default verdict. The other pairs are only offered."""


def synonym_pairs(tags: Sequence[str]) -> list[Pair]:
    """The pairs to merge and then the pairs to offer, best first, for distinct tags.

    Give the commonest tags first: a group gathers round its first tag. Offers stop at one pair for
    every four tags.
    """
    merged, offered = _judge(tags)
    room = max(len(tags) // TAGS_A_PROPOSAL, FEWEST_PROPOSALS) - len(merged)
    return merged + offered[: max(room, 0)]


def synonym_groups(tags: Sequence[str]) -> Integers:
    """A number for each tag, counted from 0, which the tags that are merged by default share."""
    places = {tag: place for place, tag in enumerate(tags)}
    heads = np.array([places[tag] for tag in tags], np.int64)
    for pair in _judge(tags)[0]:
        heads[places[pair.second]] = places[pair.first]
    while (heads != heads[heads]).any():
        heads = heads[heads]
    return np.unique(heads, return_inverse=True)[1]


def _judge(tags: Sequence[str]) -> tuple[list[Pair], list[Pair]]:
    """The pairs to merge, in which no tag is second twice, and all others worth offering."""
    tag_of: dict[str, str] = {}
    merged: list[Pair] = []
    offered: list[Pair] = []
    for word, namesakes in _by_word(tags).items():
        tag_of[word] = namesakes[0]
        for pair in _namesakes(namesakes):
            (merged if pair.merge else offered).append(pair)
    # Words join only while each heads its group. So a word with two meanings cannot bridge two
    # groups, and the heads that remain have no pair left to merge.
    heads: dict[str, str] = {}
    places = {tag: place for place, tag in enumerate(tags)}
    merged.sort(key=lambda pair: places[pair.second])
    links = _links(list(tag_of))
    for link in links:
        if link.merge and link.first not in heads and link.second not in heads:
            heads[link.second] = link.first
            merged.append(link._replace(first=tag_of[link.first], second=tag_of[link.second]))
    seen = set()
    for link in links:
        groups = frozenset((_head(link.first, heads), _head(link.second, heads)))
        first, second = tag_of[link.first], tag_of[link.second]
        if len(groups) == 2 and groups not in seen and not _nested(first, second):
            seen.add(groups)
            offered.append(link._replace(first=first, second=second, merge=False))
    return merged, offered


def _by_word(tags: Sequence[str]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for tag in dict.fromkeys(tags):
        grouped[word_of(tag)].append(tag)
    return grouped


def by_branch(tags: Sequence[str]) -> list[int]:
    """For tags whose last levels say the same, the place of the first that each one may stand for.

    `Flowers|Rose` may be `Rose` or `Garden|Flowers|Rose`, but not `People|Rose`.
    """
    branches: dict[int, list[set[str]]] = {}
    heads = []
    for place, tag in enumerate(tags):
        above = set(map(word_of, levels(tag)[:-1]))
        fitting = (
            head
            for head, group in islice(branches.items(), _MOST_NAMESAKES)
            if all(above <= other or other <= above for other in group)
        )
        heads.append(next(fitting, place))
        if above not in branches.setdefault(heads[-1], []):
            branches[heads[-1]].append(above)
    return heads


def _namesakes(tags: Sequence[str]) -> Iterator[Pair]:
    """Tags that end in one word. Those of different branches are only offered."""
    for place, head in enumerate(by_branch(tags)[1:] if len(tags) > 1 else (), 1):
        first, tag = tags[head if head < place else 0], tags[place]
        alike = squeeze(leaf(first)) == squeeze(leaf(tag))
        yield Pair(first, tag, "spelling" if alike else "plural", 1.0, head < place)


def _head(word: str, heads: dict[str, str]) -> str:
    while word in heads:
        word = heads[word]
    return word


def _nested(*tags: str) -> bool:
    outer, inner = sorted(map(key, tags), key=len)
    return inner.startswith(outer + SEPARATOR)


def _links(words: list[str]) -> list[Pair]:
    """The best reason to pair any two of `words`, strongest first."""
    places = {word: place for place, word in enumerate(words)}
    nouns = [word for word in words if word in wordnet()]
    chances: dict[int, dict[str, float]] = defaultdict(dict)
    for noun in nouns:
        for sense, chance in meanings(noun):
            chances[sense.synset][noun] = chance
    found = [
        *_synonyms(chances),
        *_parents(chances),
        *_abbreviations(nouns, places),
        *_doubtful_plurals(places),
    ]
    best: dict[tuple[str, str], Pair] = {}
    for link in sorted(found, key=lambda link: (not link.merge, -link.strength)):
        first, second = sorted(link[:2], key=places.__getitem__)
        if first != second and (link.merge or link.strength >= _LEAST_STRENGTH):
            best.setdefault((first, second), link._replace(first=first, second=second))
    return list(best.values())


def _synonyms(chances: dict[int, dict[str, float]]) -> Iterator[Pair]:
    """Words that share synsets. The strength is the overlap of their meanings' chances."""
    overlaps: dict[tuple[str, str], float] = defaultdict(float)
    for words in chances.values():
        for first, second in combinations(words, 2):
            overlaps[first, second] += sqrt(words[first] * words[second])
    for (first, second), overlap in overlaps.items():
        yield Pair(
            first, second, "synonym", min(overlap, 1.0), _mean_the_same(first, second, overlap)
        )


def _mean_the_same(first: str, second: str, overlap: float) -> bool:
    fewer, more = sorted(({m.sense.synset for m in meanings(w)} for w in (first, second)), key=len)
    if len(fewer) >= _SENSES_OF_A_RESPELLING and fewer <= more:
        return True  # Colour and color.
    if len(fewer) > 1 and fewer == more:
        return True  # Aubergine and eggplant, whichever meaning each has first.
    (one, one_chance), (other, other_chance) = meanings(first)[0], meanings(second)[0]
    if min(one_chance, other_chance) < _LEAST_CHANCE and overlap < _SURE_OVERLAP:
        return False
    if one.synset == other.synset:
        # WordNet's ME is Maine and its DE Delaware, which these tags seldom mean.
        short, long = sorted((first, second), key=len)
        return len(short) > 2 or not one.is_proper or short == initials(wordnet().spelling(long))
    if not (is_visible(one) and is_visible(other)):
        return False
    above_one, above_other = (set(wordnet().parents(sense.synset)) for sense in (one, other))
    # Sister features of a landscape shade into each other. Sister foods or species do not.
    sisters = one.category == "object" and not above_one.isdisjoint(above_other)
    return sisters or one.synset in above_other or other.synset in above_one


def _parents(chances: dict[int, dict[str, float]]) -> Iterator[Pair]:
    """Words of which one is a kind of the other, like lawn and field."""
    families: dict[int, dict[str, float]] = defaultdict(dict)
    for synset, words in chances.items():
        for parent in wordnet().parents(synset):
            if parent in chances:
                families[parent] |= {
                    w: c for w, c in words.items() if not meanings(w)[0].sense.is_instance
                }
    for parent, children in families.items():
        # The more children a word has among the tags, the less it is like any one of them.
        weight = _PARENT_WEIGHT / max(sum(children.values()), 1) ** 0.25
        for (word, one), (child, other) in product(chances[parent].items(), children.items()):
            yield Pair(word, child, "parent", weight * sqrt(one * other), False)


def _abbreviations(nouns: Iterable[str], words: dict[str, int]) -> Iterator[Pair]:
    """Initials of a place's name. Two letters are too often something else to be merged."""
    for noun in nouns:
        sense = meanings(noun)[0].sense
        for name in wordnet().words(sense.synset) if is_named_place(sense) else []:
            letters = initials(name)
            if len(letters) > 1 and letters in words and letters not in wordnet():
                sure = len(letters) > 2 and letters.startswith(initials(wordnet().spelling(noun)))
                yield Pair(noun, letters, "abbreviation", 0.8 if sure else 0.3, sure)


def _doubtful_plurals(words: dict[str, int]) -> Iterator[Pair]:
    """Plurals with a meaning of their own, and words unknown to WordNet that differ by an s."""
    for word in words:
        if word.endswith("s") and not word.endswith("ss"):
            stems = [word[:-1]] if len(word) > _SHORTEST_STEM else []
            for stem in wordnet().base_forms(word) or stems:
                if stem in words:
                    yield Pair(stem, word, "plural", 0.6, False)


def initials(name: str) -> str:
    """The first letters of the words of `name`."""
    return "".join(word[0] for word in name.split())
