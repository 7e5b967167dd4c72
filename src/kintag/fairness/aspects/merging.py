"""Several workers' groupings as one, how far they agree, and the paper's summary of the result."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb

from scipy.cluster.hierarchy import DisjointSet

Grouping = Sequence[Sequence[str]]
"""One photo's tags in groups, each tag in exactly one."""
Pair = tuple[str, str]


@dataclass(frozen=True)
class Summary:
    """The figures of the paper's "Summary" paragraph."""

    photos: int
    tags_a_photo: float
    aspects_a_photo: float
    tags_an_aspect: float
    redundancy: float
    """The share of tags that could go without losing an aspect."""


PAPER = Summary(1000, 21.5, 9.87, 2.18, 1 - 9.87 / 21.5)


@dataclass(frozen=True)
class Agreement:
    """Each pair of one photo's tags is a question, which a worker answers together or apart."""

    pairs: float
    """How often two workers give the same answer. Most pairs are apart, so this runs high."""
    kappa: float | None
    """Fleiss' kappa, which corrects that for chance. None if every answer is the same."""
    unanimous: float
    """The share of photos that all their workers grouped alike."""


def joined_pairs(grouping: Grouping) -> set[Pair]:
    """The pairs of tags that share a group, each in sort order."""
    return {pair for group in grouping for pair in combinations(sorted(group), 2)}


def connect(tags: Sequence[str], pairs: Iterable[Pair]) -> list[list[str]]:
    """The smallest groups that keep each pair together, in the order of `tags`."""
    sets = DisjointSet(tags)
    for first, second in pairs:
        sets.merge(first, second)
    groups: dict[str, list[str]] = {}
    for tag in tags:
        groups.setdefault(sets[tag], []).append(tag)
    return list(groups.values())


def merge(tags: Sequence[str], groupings: Sequence[Grouping]) -> list[list[str]]:
    """One photo's aspects: tags join if most workers grouped them; groups sharing a tag merge."""
    votes = _votes(groupings)
    return connect(tags, (pair for pair, count in votes.items() if 2 * count > len(groupings)))


def summarise(photos: Iterable[Grouping]) -> Summary:
    """The summary of the aspects of one or more photos."""
    sizes = [[len(aspect) for aspect in aspects] for aspects in photos]
    count, aspects, tags = len(sizes), sum(map(len, sizes)), sum(map(sum, sizes))
    return Summary(count, tags / count, aspects / count, tags / aspects, 1 - aspects / tags)


def agreement(photos: Sequence[Sequence[Grouping]]) -> Agreement:
    """The agreement on photos of two or more tags, each grouped by equally many workers."""
    workers = len(photos[0])
    questions = sum(comb(sum(map(len, groupings[0])), 2) for groupings in photos)
    votes = [_votes(groupings).values() for groupings in photos]
    disputes = [sum(count * (workers - count) for count in counts) for counts in votes]
    observed = 1 - sum(disputes) / (questions * comb(workers, 2))
    together = sum(map(sum, votes)) / (questions * workers)
    by_chance = together**2 + (1 - together) ** 2
    kappa = (observed - by_chance) / (1 - by_chance) if by_chance < 1 else None
    return Agreement(observed, kappa, disputes.count(0) / len(photos))


def _votes(groupings: Iterable[Grouping]) -> Counter[Pair]:
    return Counter(pair for grouping in groupings for pair in joined_pairs(grouping))
