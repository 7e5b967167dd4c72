"""All that speaks for each candidate tag, as one row of numbers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kintag.arrays import Floats, Integers, Mask
from kintag.recommend.default.pixels import Pixels, Sight
from kintag.recommend.default.voters import Absent, Photo, Voters, Votes, largest
from kintag.recommend.recommender import first_wanted

CANDIDATES = 60

_COMMON_CANDIDATES = 10
_FLOOR = 1e-3
_UNRELATED_NAMES = 0.85
# What the pixels and a tag's frequency add to the polls, in the first guess.
_PIXEL_WEIGHT, _FREQUENCY_WEIGHT = 0.5, 0.05


class Candidates(NamedTuple):
    """The likeliest tags by a rule of thumb."""

    columns: Integers
    guess: Floats
    """That rule's log-odds, which the ranker corrects."""
    features: Floats
    """(tags, features)"""


@dataclass(frozen=True)
class Evidence:
    """The sources of evidence that were fitted to one history."""

    voters: Voters
    commonest: Integers
    ranks: Integers
    """Each tag's place among the `commonest`, which is also its place in a `Sight`."""
    pixels: Pixels | None
    blind: Sight
    """What stands in for the sight of a photo without an embedding."""

    @classmethod
    def of(cls, voters: Voters, commonest: Integers, pixels: Pixels | None) -> "Evidence":
        """Put the sources together."""
        blind = pixels.blind() if pixels else Sight(np.zeros(0), np.zeros((0, 0)))
        return cls(voters, commonest, np.argsort(commonest), pixels, blind)

    def candidates(
        self,
        photo: Photo,
        sight: Sight | None,
        wanted: Mask,
        count: int = CANDIDATES,
        absent: Absent | None = None,
    ) -> Candidates:
        """Up to `count` of the `wanted` tags, with their features."""
        votes = self.voters.vote(photo, absent)
        polled = _polled(votes) * wanted[votes.columns]
        found = [votes.columns[largest(polled, 2 * count)]]
        found.append(first_wanted(self.commonest, wanted, _COMMON_CANDIDATES))
        if sight:
            visible = self.commonest[: len(sight.chances)]
            found.append(visible[largest(sight.chances * wanted[visible], count)])
        sight = sight or self.blind
        columns = np.unique(np.concatenate(found))
        columns = columns[wanted[columns]]

        places = np.full(len(wanted), -1, np.int32)
        places[votes.columns] = np.arange(len(votes.columns))
        photos = self.voters.counts(columns, absent)
        guess = _take(polled, places[columns])
        guess = guess + _PIXEL_WEIGHT * _take(sight.chances, self.ranks[columns])
        guess += _FREQUENCY_WEIGHT * photos / len(self.voters.groups) + 1e-5
        best = largest(guess * (photos > 0), min(count, int(np.count_nonzero(photos))))
        columns, chances = columns[best], np.minimum(guess[best], 0.95)
        setting = _setting(votes)
        features = [
            *_poll_features(votes, places[columns]),
            _take(sight.features, self.ranks[columns]),
            *self._kinship(columns, photo.given),
            np.log(photos[best]),
            np.log(np.maximum(self.voters.spread(columns, absent), 1)),
            np.broadcast_to(setting, (len(best), len(setting))),
        ]
        odds = np.log(chances / (1 - chances))
        return Candidates(columns, odds, np.column_stack(features).astype(np.float32))

    def _kinship(self, columns: Integers, given: Integers) -> list[Floats]:
        """How near each tag's name is to the nearest given one, and to all of them."""
        if not (self.pixels and self.pixels.names):
            return []
        names, ranks = self.pixels.names.vectors, self.ranks[given]
        cosines = _take(names, self.ranks[columns]) @ names[ranks[ranks < len(names)]].T
        nearness = (cosines - _UNRELATED_NAMES) * (cosines != 0)
        return [nearness.max(axis=1, initial=0), nearness.sum(axis=1) / max(len(given), 1)]


def _polled(votes: Votes) -> Floats:
    """The mean share over the polls, in which one with a small turnout counts for less."""
    turnout = np.concatenate([votes.turnout, votes.given_turnout])
    trust = turnout / (turnout + 0.1)
    polls = len(votes.turnout)
    total = votes.shares @ trust[:polls] + votes.by_given @ trust[polls:]
    return np.asarray(total / (trust.sum() + 0.5))


def _setting(votes: Votes) -> Floats:
    """How much there is to go by, which is the same for all candidates."""
    given = votes.given_turnout
    sizes = [len(given), given.max(initial=0), given.min(initial=given.sum())]
    return np.concatenate([np.log(votes.turnout + 1e-6), np.log1p(sizes)])


def _poll_features(votes: Votes, rows: Integers) -> list[Floats]:
    shares = _take(votes.shares, rows)
    by_given = _take(votes.by_given, rows) * (votes.given_turnout / (votes.given_turnout + 2))
    if not by_given.shape[1]:
        by_given = np.zeros((len(rows), 1))
    logs = np.log(by_given + _FLOOR)
    return [
        np.log(shares + _FLOOR),
        shares,
        by_given.mean(axis=1),
        logs.max(axis=1),
        logs.mean(axis=1),
    ]


def _take(values: Floats, rows: Integers) -> Floats:
    """Some rows of `values`, with zeros for those that it does not have."""
    there = (rows >= 0) & (rows < len(values))
    taken = np.zeros((len(rows), *values.shape[1:]), values.dtype)
    taken[there] = values[rows[there]]
    return taken
