"""Which of a history's tags say the same thing: spellings, plurals, synonyms and translations."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import polars as pl
import xxhash

from kintag.arrays import Floats, Integers
from kintag.collection.splits import joined
from kintag.recommend.history import History
from kintag.recommend.usage import Usage
from kintag.tags.meanings import meanings, word_of
from kintag.tags.synonyms import by_branch, synonym_groups
from kintag.tags.wordnet import wordnet

_MOST_TAGS = 10_000
_MOST_PHOTOS = 200_000


def variant_groups(history: History, names: Floats | None = None) -> Integers:
    """A number for each tag, which its variants share.

    `names` embeds the names of the commonest tags, in that order, and finds more translations.
    """
    tags = [history.vocabulary.tags[column] for column in history.commonest]
    if not tags:
        return np.zeros(0, np.int64)
    photos = np.random.default_rng(0).permutation(len(history))[:_MOST_PHOTOS]
    labels = history.labels[photos][:, history.commonest[:_MOST_TAGS]]
    people = _people(history)
    usage = Usage.of(tags[:_MOST_TAGS], labels, history.groups[photos])
    links = [
        *(() if names is None else usage.named_alike(names)),
        *(() if people is None else Usage.of(usage.tags, labels, people[photos]).translated()),
        *usage.spelled_alike(),
        *usage.offered(),
    ]
    # Each tag follows one commoner tag, the last and surest, so that it cannot bridge two groups.
    heads = np.arange(len(tags))
    for rarer, commoner in sorted(dict(links).items()):
        heads[rarer] = heads[commoner]
    numbers = joined(synonym_groups(tags), heads)
    groups: dict[int, list[int]] = defaultdict(list)
    for place in np.flatnonzero(np.bincount(numbers)[numbers] > 1).tolist():
        groups[numbers[place]].append(place)
    # Use and WordNet go by the last level alone, and may have joined two branches.
    for places in groups.values():
        heads[places] = np.take(places, by_branch([tags[place] for place in places]))
    return heads[np.argsort(history.commonest)]


@dataclass(frozen=True)
class Words:
    """Finds the tag that says what an unknown one does, such as `dog` for `Dogs`."""

    digests: Integers
    columns: Integers

    @classmethod
    def of(cls, history: History) -> "Words":
        """The commonest tag for each word of a history."""
        tags = history.vocabulary.tags
        digests = np.array([_digest(word_of(tags[c])) for c in history.commonest], np.uint64)
        distinct, firsts = np.unique(digests, return_index=True)
        return cls(distinct, history.commonest[firsts])

    def stand_in(self, tag: str) -> list[int]:
        """The column of another spelling of `tag` or else of a synonym, if there is either."""
        word = word_of(tag)
        if found := self._column(word):
            return found
        others = [w for sense, _ in meanings(word)[:1] for w in wordnet().words(sense.synset)]
        for other in filter(self._column, map(word_of, others)):
            if not synonym_groups([word, other]).any():
                return self._column(other)
        return []

    def _column(self, word: str) -> list[int]:
        digest = np.uint64(_digest(word))
        place = np.searchsorted(self.digests, digest)
        return [int(self.columns[place])] if digest in self.digests[place : place + 1] else []


def _digest(word: str) -> int:
    return xxhash.xxh3_64_intdigest(word.encode(errors="replace"))


def _people(history: History) -> Integers | None:
    """Who tagged each photo, or None for what looks like one person's library: dates, no names."""
    users = history.collection.column("user", pl.String)
    if users.null_count() < len(users):
        return users.fill_null("").rank("dense").to_numpy()
    return history.groups if np.isnan(history.hours).all() else None
