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
    pixels: Pixels | None
    pixel_places: Integers
    """Each tag's place among those that `pixels` knows, or -1."""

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
        others = [first_wanted(self.commonest, wanted, _COMMON_CANDIDATES)]
        if sight is not None and self.pixels is not None:
            promise = (sight.learned + sight.guessed) * wanted[self.pixels.columns]
            others.append(self.pixels.columns[largest(promise, count)])
        polled = _polled(votes) * wanted[votes.columns]
        voted = np.unique(np.concatenate([votes.columns[largest(polled, 2 * count)], *others]))
        columns = voted[wanted[voted]]

        places = np.full(len(wanted), -1, np.int32)
        places[votes.columns] = np.arange(len(votes.columns))
        rows = places[columns]
        seen = self._seen(columns, sight)
        photos, groups = self.voters.counts(columns, absent)
        guess = _take(polled, rows) + 0.3 * (seen[:, 0].clip(0) + seen[:, 2])
        guess += 0.05 * photos / len(self.voters.groups) + 1e-5
        best = largest(guess * (photos > 0), min(count, np.count_nonzero(photos)))
        features = [
            *_poll_features(votes, rows[best]),
            *self._pixel_features(columns[best], seen[best], photo.given),
            np.log(photos[best]),
            np.log(np.maximum(groups[best], 1)),
        ]
        setting = [
            *np.log(votes.turnout + 1e-6),
            np.log1p(len(votes.given_turnout)),
            np.log1p(votes.given_turnout.max(initial=0)),
            np.log1p(votes.given_turnout.min(initial=1000)),
            sight is not None,
        ]
        table = np.column_stack([*features, np.broadcast_to(setting, (len(best), len(setting)))])
        chance = np.minimum(guess[best], 0.95)
        return Candidates(columns[best], np.log(chance / (1 - chance)), table.astype(np.float32))

    def _seen(self, columns: Integers, sight: Sight | None) -> Floats:
        """(tags, 3): the parts of `sight`, or 0."""
        if sight is None:
            return np.zeros((len(columns), 3))
        return _take(np.column_stack(sight), self.pixel_places[columns])

    def _pixel_features(self, columns: Integers, seen: Floats, given: Integers) -> list[Floats]:
        places = self.pixel_places[columns]
        learned, named, guessed = seen.T
        kinship = np.zeros((len(columns), 1))
        if self.pixels is not None and self.pixels.names is not None:
            known = self.pixel_places[given]
            if len(known := known[known >= 0]):
                kinship = _take(self.pixels.names, places) @ self.pixels.names[known].T
        return [
            places >= 0,
            np.arcsinh(learned / 0.01),
            named,
            np.log(guessed + 1e-5),
            np.sqrt(guessed),
            kinship.max(axis=1),
            kinship.mean(axis=1),
        ]


def _polled(votes: Votes) -> Floats:
    """The mean share over the polls, in which one with a small turnout counts for less."""
    turnout = np.concatenate([votes.turnout, votes.given_turnout])
    trust = turnout / (turnout + 0.1)
    polls = len(votes.turnout)
    total = votes.shares @ trust[:polls] + votes.by_given @ trust[polls:]
    return np.asarray(total / (trust.sum() + 0.5))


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
    """Some rows of `values`, with zeros for -1."""
    taken = np.zeros((len(rows), *values.shape[1:]), values.dtype)
    taken[rows >= 0] = values[rows[rows >= 0]]
    return taken
