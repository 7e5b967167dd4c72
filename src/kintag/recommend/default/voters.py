"""The tagged photos that resemble a photo in some way, and the tags that they vote for.

Each way of resembling is a poll: a weight for each voter. The voters of one user or shoot share a
single vote, so that tags pasted on a hundred photos count once.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kintag.arrays import Floats, Integers, Mask, Sparse
from kintag.collection.coordinates import EARTH_KM
from kintag.recommend.default.cells import Cells
from kintag.recommend.history import NOBODY, History, Users

MOST_GIVEN = 8
"""Of more given tags, only the rarest count, which say the most."""

_BY_ONE_TAG, _BY_ALL_TAGS = 500, 1000
_NEAREST = 80
_OWN = 100
_SAMPLE = 24


class Photo(NamedTuple):
    """The photo that is voted on. What is unknown is None, NOBODY or NaN."""

    given: Integers
    look: Floats | None
    user: int
    hour: float
    point: Floats


class Absent(NamedTuple):
    """Who may not vote on one of the history's own photos: it, and its group from some hour on."""

    photo: int
    since: float


class Votes(NamedTuple):
    """For some tags, their share in each poll, and each poll's total weight."""

    columns: Integers
    shares: Floats
    """(tags, polls)"""
    turnout: Floats
    """(polls,)"""
    by_given: Floats
    """(tags, given tags): P(tag | given tag)"""
    given_turnout: Floats


@dataclass(frozen=True)
class Voters:
    """A history's photos, indexed by tag, look, user, time and place."""

    labels: Sparse
    tag_starts: Integers
    by_tag: Integers
    """Each tag's photos in random order, so that the first few hundred are a fair sample."""
    groups: Integers
    users: Users
    hours: Floats
    by_time: Integers
    sorted_hours: Floats
    points: Floats
    by_place: Cells
    looks: Floats
    by_look: Cells

    @classmethod
    def of(cls, history: History, looks: Floats) -> "Voters":
        """Those of a history whose photos have `looks` (photos, width), unit vectors or NaN."""
        shuffled = np.random.default_rng(0).permutation(len(history)).astype(np.int32)
        by_tag = history.labels[shuffled].T.tocsr()
        by_time = np.argsort(history.hours)[: np.count_nonzero(~np.isnan(history.hours))]
        return cls(
            history.labels,
            by_tag.indptr,
            shuffled[by_tag.indices],
            history.groups,
            Users.of(history),
            history.hours,
            by_time,
            history.hours[by_time],
            history.points,
            Cells.of(history.points),
            looks,
            Cells.of(looks),
        )

    def vote(self, photo: Photo, absent: Absent | None = None) -> Votes:
        """Hold all polls on `photo`."""
        counts = self.counts(photo.given, absent)
        rarest = np.argsort(counts, kind="stable")[np.count_nonzero(counts == 0) :][:MOST_GIVEN]
        photo = photo._replace(given=photo.given[rarest])
        voters = self._gather(photo, absent)
        ballots = self.labels[voters]
        has = _has(ballots, photo.given)
        rarity = np.log1p(len(self.groups) / counts[rarest])
        polls = self._polls(photo, voters, has @ (rarity / rarity.sum()))
        weights = np.array([*polls, *has.T], np.float32).T.copy()
        _share_within(self.groups[voters], weights)
        columns, totals = _tally(ballots, weights)
        turnout = weights.sum(axis=0)
        totals /= turnout + np.float32(1e-12)
        return Votes(
            columns,
            totals[:, : len(polls)],
            turnout[: len(polls)],
            totals[:, len(polls) :],
            turnout[len(polls) :],
        )

    def counts(self, columns: Integers, absent: Absent | None) -> Integers:
        """How many photos have each tag.

        That is exact for rare tags, where counting the `absent` would give the answer away.
        """
        counts: Integers = self.tag_starts[columns + 1] - self.tag_starts[columns]
        if absent:
            photos, listed = self._sample(columns)
            counts -= np.count_nonzero(listed & ~self._present(photos, absent), axis=1)
        return counts

    def spread(self, columns: Integers, absent: Absent | None) -> Integers:
        """How many groups a small sample of each tag's photos come from."""
        photos, listed = self._sample(columns)
        groups = np.where(listed & self._present(photos, absent), self.groups[photos], -1)
        groups.sort(axis=1)
        return np.asarray((groups[:, 1:] != groups[:, :-1]).sum(axis=1) + (groups[:, 0] >= 0))

    def _sample(self, columns: Integers) -> tuple[Integers, Mask]:
        entries = self.tag_starts[columns, None] + np.arange(_SAMPLE)
        return self.by_tag.take(entries, mode="clip"), entries < self.tag_starts[columns + 1, None]

    def _gather(self, photo: Photo, absent: Absent | None) -> Integers:
        """By group: a sample of the photos with each given tag, and the nearest in other ways."""

        def nearest(photos: Integers, closeness: Floats) -> Integers:
            present = self._present(photos, absent)
            return photos[present][largest(closeness[present], _NEAREST)]

        starts, stops = self.tag_starts[photo.given], self.tag_starts[photo.given + 1]
        most = min(_BY_ONE_TAG, _BY_ALL_TAGS // max(len(starts), 1))
        found = [self.by_tag[a : min(b, a + most)] for a, b in zip(starts, stops, strict=True)]
        found.append(self.users.around(photo.user, photo.hour, _OWN, _OWN))
        if photo.look is not None:
            found.append(nearest(*self.by_look.near(photo.look)))
        if not np.isnan(photo.point[0]):
            found.append(nearest(*self.by_place.near(photo.point)))
        if not np.isnan(photo.hour):
            now = np.searchsorted(self.sorted_hours, photo.hour)
            found.append(self.by_time[max(0, now - _NEAREST // 2) : now + _NEAREST // 2])
        voters = np.concatenate(found)
        keys = np.sort(self.groups[voters].astype(np.int64) << 32 | voters)
        voters = keys[np.diff(keys, prepend=-1) > 0] & 0xFFFFFFFF
        return np.asarray(voters[self._present(voters, absent)])

    def _present(self, photos: Integers, absent: Absent | None) -> Mask:
        if absent is None:
            return np.ones(photos.shape, bool)
        # An undated photo is absent unless its whole group is present.
        early = (self.hours[photos] <= absent.since) | (absent.since == np.inf)
        others = self.groups[photos] != self.groups[absent.photo]
        return np.asarray((early | others) & (photos != absent.photo))

    def _polls(self, photo: Photo, voters: Integers, match: Floats) -> list[Floats]:
        """Each poll's weights. `match` is how much of the given tags each voter has, up to 1."""
        alike: Floats = np.zeros(len(voters))
        if photo.look is not None:
            alike = _or_zero(np.exp(4 * (self.looks.take(voters, axis=0) @ photo.look - 1)))
        soon = _or_zero(1 / (1 + np.abs(self.hours[voters] - photo.hour)))
        km = EARTH_KM * np.sqrt(np.abs(2 - 2 * self.points.take(voters, axis=0) @ photo.point))
        near = _or_zero(1 / (1 + km / 5))
        own = (self.users.of_photo[voters] == photo.user) & (photo.user != NOBODY)
        sizes = self.labels.indptr[voters + 1] - self.labels.indptr[voters]
        fit = match * match
        close_fit = fit * fit * fit
        return [
            close_fit,
            fit / sizes,
            alike * alike * alike,
            alike * alike * fit,
            alike * close_fit,
            own * 1.0,
            own * close_fit,
            own * soon,
            own * np.sqrt(soon) * (close_fit + 0.002),
            soon * (fit + 0.01),
            near * near,
            near * (fit + 0.001),
        ]


def largest(values: Floats, count: int) -> Integers:
    """Where the `count` largest `values` are, in no order."""
    if len(values) <= count:
        return np.arange(len(values))
    return np.argpartition(-values, count)[:count]


def _or_zero(weights: Floats) -> Floats:
    return np.fmax(weights, 0)


def _has(ballots: Sparse, given: Integers) -> Floats:
    """(voters, given): 1 where a voter has a given tag."""
    has = np.zeros((ballots.shape[0], len(given)))
    for place, tag in enumerate(given.tolist()):
        entries = np.flatnonzero(ballots.indices == tag)
        has[np.searchsorted(ballots.indptr, entries, "right") - 1, place] = 1
    return has


def _share_within(groups: Integers, weights: Floats) -> None:
    """Scale `weights` (voters, polls) so that each run of a group weighs as its heaviest voter."""
    sizes = np.diff(np.flatnonzero(np.diff(groups, prepend=-1, append=-1)))
    rows, sizes = np.flatnonzero(np.repeat(sizes > 1, sizes)), sizes[sizes > 1]
    runs, starts = weights[rows], np.cumsum(sizes) - sizes
    scales = np.maximum.reduceat(runs, starts) / (np.add.reduceat(runs, starts) + 1e-30)
    weights[rows] = runs * np.repeat(scales, sizes, axis=0)


def _tally(ballots: Sparse, weights: Floats) -> tuple[Integers, Floats]:
    """The voters' tags, and the weight (tags, polls) of those who have each."""
    # Numbering the distinct tags through a table is quicker than sorting them.
    tags, entries = ballots.indices.astype(np.intp), np.arange(ballots.nnz, dtype=np.int32)
    places = np.empty(ballots.shape[1], np.int32)
    places[tags[::-1]] = entries[::-1]
    columns = tags[places[tags] == entries]
    places[columns] = entries[: len(columns)]
    parts = np.ones(len(tags), np.float32), places[tags], ballots.indptr
    return columns, sparse.csc_array(parts, (len(columns), len(weights))) @ weights
