"""Pairs of tags that WordNet cannot vouch for, but whose use shows that they say the same thing.

People add a translation or an abbreviation beside the word itself, so every pair here is one that
is often used together. That alone would pair `clouds` with `sky`: the names must agree as well.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np
from scipy import sparse

from kintag.arrays import Floats, Integers, Sparse
from kintag.tags.hierarchy import SEPARATOR
from kintag.tags.meanings import is_named_place, meanings, word_of
from kintag.tags.synonyms import synonym_pairs
from kintag.tags.wordnet import wordnet

Links = Iterator[tuple[int, int]]
"""Pairs of a rarer and a commoner tag, by their places."""

_OFTEN = 0.2
_LEAST_OFFER = 0.25
_LONGEST_ABBREVIATION = 4
_SHORTEST_COGNATE = 4
_MOSTLY = 0.55
_FEWEST_PEOPLE = 3
_LEAD = 1.5
_LONGEST_FOREIGN_WORD = 12
# Cosines of two names' embeddings. In one language, `puppy` and `dog` come close as well.
_SAME_IN_ONE_LANGUAGE, _SAME_IN_TRANSLATION = 0.975, 0.945


@dataclass(frozen=True)
class Usage:
    """How some tags, the commonest first, are used together."""

    tags: Sequence[str]
    words: list[str]
    english: list[bool]
    groups: Integers
    """How many users or shoots have each tag."""
    shares: Sparse
    """P(column's tag | row's tag), in which each group that has the row's tag counts once."""

    @classmethod
    def of(cls, tags: Sequence[str], labels: Sparse, groups: Integers) -> "Usage":
        """That of `labels` (photos, tags), whose photos belong to `groups`."""
        owners = np.repeat(groups.astype(np.int64), np.diff(labels.indptr))
        uses, places, repeats = np.unique(
            owners * len(tags) + labels.indices, return_inverse=True, return_counts=True
        )
        users = np.bincount(uses % len(tags), minlength=len(tags))
        weights = (1 / (repeats[places] * users[labels.indices])).astype(np.float32)
        weighted = sparse.csr_array((weights, labels.indices, labels.indptr), labels.shape)
        words = list(map(word_of, tags))
        shares = (weighted.T @ labels).tocsr()
        return cls(tags, words, list(map(_is_english, words)), users, shares)

    def offered(self) -> Links:
        """WordNet's doubtful synonyms and plurals, such as `grey` and `gray`."""
        places = {tag: place for place, tag in enumerate(self.tags)}
        for pair in synonym_pairs(self.tags):
            commoner, rarer = sorted((places[pair.first], places[pair.second]))
            likely = not pair.merge and pair.kind != "parent" and pair.strength >= _LEAST_OFFER
            if likely and self.shares[rarer, commoner] >= _OFTEN:
                yield rarer, commoner

    def spelled_alike(self) -> Links:
        """Abbreviations, slips and cognates, such as `bw` and `londres`."""
        rarer, commoner = self._often()
        initials = np.array([ord(word[0]) for word in self.words])
        alike = initials[rarer] == initials[commoner]
        for one, other in zip(rarer[alike].tolist(), commoner[alike].tolist(), strict=True):
            short, long = sorted((self.words[one], self.words[other]), key=len)
            foreign = not (self.english[one] and self.english[other])
            if (short + long).isalpha() and (
                abbreviates(short, long) or (foreign and are_cognates(short, long))
            ):
                yield one, other

    def named_alike(self, names: Floats) -> Links:
        """Tags whose `names` (first tags, width) lie closest together in a multilingual model."""
        rarer, commoner = self._often()
        named = rarer < len(names)
        rarer, commoner = rarer[named], commoner[named]
        cosines = np.einsum("ij,ij->i", names[rarer], names[commoner])
        order = np.argsort(-cosines, kind="stable")
        for best in order[np.unique(rarer[order], return_index=True)[1]]:
            one, other = int(rarer[best]), int(commoner[best])
            across = self.english[one] != self.english[other]
            least = _SAME_IN_TRANSLATION if across else _SAME_IN_ONE_LANGUAGE
            if cosines[best] >= least and (self.words[one] + self.words[other]).isalpha():
                yield one, other

    def translated(self) -> Links:
        """Foreign words that most of their users put beside one English word, and no other.

        The groups must be people: one person's `Bello` always has `Dog` beside it too.
        """
        # A word that goes with everything is weaker evidence.
        weights = np.array(self.english) / np.maximum(self.groups, 1) ** 0.15
        for one in np.flatnonzero(self.groups >= _FEWEST_PEOPLE).tolist():
            row = slice(*self.shares.indptr[one : one + 2])
            others, shares = self.shares.indices[row], self.shares.data[row]
            if self.english[one] or SEPARATOR in self.tags[one]:
                continue
            scores = shares * weights[others]
            best = scores.argmax()
            other = int(others[best])
            if other >= one or not self.english[other] or shares[best] < _MOSTLY:
                continue
            rivals = {self.words[rival] for rival in others[_LEAD * scores > scores[best]]}
            if len(rivals) == 1 and _may_translate(self.words[one], self.words[other]):
                yield one, other

    def _often(self) -> tuple[Integers, Integers]:
        pairs = self.shares.tocoo()
        often = (pairs.col < pairs.row) & (pairs.data >= _OFTEN)
        often &= pairs.data * self.groups[pairs.row] > 1.5
        return pairs.row[often], pairs.col[often]


def abbreviates(short: str, long: str) -> bool:
    """Whether `short` is no ordinary word, and some letters from all over `long`."""
    if not 1 < len(short) <= min(_LONGEST_ABBREVIATION, len(long) // 2):
        return False
    letters = iter(long)
    ordinary = len(short) > 2 and _is_english(short)
    return not ordinary and not long.startswith(short) and all(c in letters for c in short)


def are_cognates(short: str, long: str) -> bool:
    """Whether two words differ in a few letters only."""
    # Languages keep the start of a short word and change its end.
    same_stem = short[:2] == long[:2] and len(short) <= 7 and len(long) - len(short) <= 2
    likeness = SequenceMatcher(None, short, long).ratio()
    return len(short) >= _SHORTEST_COGNATE and likeness >= (0.6 if same_stem else 0.85)


def _is_english(word: str) -> bool:
    return word in wordnet() or wordnet().other_uses(word) is not None


def _may_translate(foreign: str, english: str) -> bool:
    """Words run together are not foreign, and what goes with a name is more often a part of it."""
    senses = [meaning.sense for meaning in meanings(english)]
    if any(map(is_named_place, senses[:2])) or (senses and senses[0].is_proper):
        return False
    halves = ((foreign[:cut], word_of(foreign[cut:])) for cut in range(3, len(foreign) - 2))
    single = foreign.isalpha() and len(foreign) <= _LONGEST_FOREIGN_WORD
    return single and not any(all(map(_is_english, pair)) for pair in halves)
