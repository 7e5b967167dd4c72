"""Tags of events and places, which TagProp spreads by time, place and likeness together.

Its votes always sum to 1, however far the neighbours are, so a tag spreads only as far as it was
seen to spread rightly among the tagged photos: within a shoot, or also between shoots.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from kintag.annotate.tagprop import TagProp
from kintag.arrays import Floats, Integers, Mask, Sparse
from kintag.features.circumstances import Circumstances
from kintag.features.neighbours import Neighbours

_PER_SHOOT = 3
"""How many photos stand for a shoot in votes between shoots."""
_AGREED = 0.8
_LEAST_PRECISION = 0.9
_FEWEST_HITS = 3
_STANDS_OUT = 0.15


class Spread(NamedTuple):
    """A tag for a photo, with the chance that it is right and the photos that voted most for it."""

    photo: int
    tag: int
    chance: float
    voters: list[int]


class _Votes(NamedTuple):
    """Every tag that most of a photo's neighbours agree on, one a row."""

    photos: Integers
    tags: Integers
    shares: Floats
    carriers: Integers
    """(rows, neighbours): the neighbours that have the tag, weightiest first, then -1."""


def spread_tags(photos: Circumstances, labels: Sparse, far: Mask) -> list[Spread]:
    """The tags that are safe to spread to photos that lack them.

    `labels` is (photos, tags). Only the tags marked `far` may spread between shoots.
    """
    placed = np.isfinite(photos.hours[:, 0]) | np.isfinite(photos.points).all(axis=1)
    tagged = np.flatnonzero(placed & (np.diff(labels.indptr) > 0))
    if len(tagged) < _FEWEST_HITS:
        return []
    near_tagged = placed & np.isin(photos.shoots, photos.shoots[tagged])
    within = _within_shoots(photos, labels, np.flatnonzero(near_tagged), tagged)
    between = _between_shoots(photos, labels, np.flatnonzero(placed), tagged)
    # Where a shoot has tagged photos of its own, they have had their say.
    return within + [each for each in between if far[each.tag] and not near_tagged[each.photo]]


def _within_shoots(
    photos: Circumstances, labels: Sparse, asking: Integers, tagged: Integers
) -> list[Spread]:
    alone, shoots = np.arange(len(photos.shoots)), photos.shoots
    votes = _vote(photos, labels, asking, tagged, alone)
    same_shoot = (shoots[votes.carriers] == shoots[votes.photos, None]) & (votes.carriers >= 0)
    found = _earned(votes, np.asarray(same_shoot.any(axis=1)), labels, tagged, alone)
    looks, carriers = _ShootLooks(photos), labels.T.tocsr()
    picked = {tag for tag in {each.tag for each in found} if looks.picked(carriers[[tag]].indices)}
    return [each for each in found if each.tag not in picked]


def _between_shoots(
    photos: Circumstances, labels: Sparse, asking: Integers, tagged: Integers
) -> list[Spread]:
    if len(np.unique(photos.shoots[tagged])) < _FEWEST_HITS:
        return []
    votes = _vote(photos, labels, asking, _speakers(tagged, photos.shoots), photos.shoots)
    return _earned(votes, _within_reach(votes, photos, labels), labels, tagged, photos.shoots)


class _ShootLooks:
    """What each shoot looks like as a whole, measured once however many tags ask."""

    def __init__(self, photos: Circumstances) -> None:
        self._photos = photos
        self._order = np.argsort(photos.shoots, kind="stable")
        self._starts = np.concatenate([[0], np.bincount(photos.shoots).cumsum()])
        self._measured: dict[int, tuple[Floats, float]] = {}

    def picked(self, examples: Integers) -> bool:
        """Whether a tag's examples look unlike the rest of their shoots.

        Then the user may have picked them for what they show, and the tag is not the occasion's.
        """
        examples = examples[np.argsort(self._photos.shoots[examples], kind="stable")]
        shoots, firsts = np.unique(self._photos.shoots[examples], return_index=True)
        apart = spread = 0.0
        for shoot, having in zip(shoots.tolist(), np.split(examples, firsts[1:]), strict=True):
            others = 1 - len(having) / (self._starts[shoot + 1] - self._starts[shoot])
            if others:
                mean, variance = self._measure(shoot)
                own = self._photos.embeddings[having].mean(axis=0, dtype=np.float32)
                # The squared distance between the two groups' means, less what chance would give.
                gap = np.square((own - mean) / others).sum()
                weight = len(having) * others
                apart, spread = apart + weight * gap - variance, spread + weight * variance
        return apart >= _STANDS_OUT * spread

    def _measure(self, shoot: int) -> tuple[Floats, float]:
        if shoot not in self._measured:
            members = self._order[self._starts[shoot] : self._starts[shoot + 1]]
            x = self._photos.embeddings[members].astype(np.float32)
            self._measured[shoot] = x.mean(axis=0), x.var(axis=0, ddof=1).sum()
        return self._measured[shoot]


def _speakers(tagged: Integers, shoots: Integers) -> Integers:
    """A few photos from each shoot, so that a photo's neighbours reach beyond the nearest shoot."""
    photos = pl.DataFrame({"photo": tagged, "shoot": shoots[tagged]})
    chosen = pl.int_range(pl.len()).shuffle(seed=0).over("shoot") < _PER_SHOOT
    return photos.filter(chosen)["photo"].to_numpy()


def _vote(
    photos: Circumstances, labels: Sparse, asking: Integers, voters: Integers, groups: Integers
) -> _Votes:
    """Fit TagProp on the `voters`, each without its own group, and let them vote on `asking`."""
    found = photos.neighbours(asking, voters, groups)
    assert found.distances is not None
    own = np.searchsorted(asking, voters)
    # Missing neighbours point at one more training photo, which has no tags and no neighbours.
    indices = np.where(found.indices < 0, len(voters), found.indices)
    training = Neighbours(
        np.vstack([indices[own], np.zeros_like(indices[:1])]),
        np.vstack([found.distances[own], np.full_like(found.distances[:1], np.nan)]),
    )
    carried = sparse.vstack([labels[voters], sparse.csr_array((1, labels.shape[1]))], "csr")
    model = TagProp(sigmoid=False, epsilon=0.01).fit(training, carried)
    weights = model.neighbours(Neighbours(indices, found.distances))[1] * (found.indices >= 0)
    weights /= weights.sum(axis=1, keepdims=True).clip(1e-12)
    starts = np.arange(len(indices) + 1) * indices.shape[1]
    ballots = sparse.csr_array(
        (weights.ravel(), indices.ravel(), starts), (len(asking), len(voters) + 1)
    )
    votes = (ballots @ carried).tocoo()
    rows, tags, shares = (
        part[votes.data >= _AGREED] for part in (votes.row, votes.col, votes.data)
    )
    order = np.take_along_axis(indices, np.argsort(-weights, axis=1), axis=1)[rows]
    has = _at(carried, order, tags[:, None])
    return _Votes(asking[rows], tags, shares, np.where(has, np.append(voters, -1)[order], -1))


def _at(labels: Sparse, photos: Integers, tags: Integers) -> Mask:
    photos, tags = np.broadcast_arrays(photos, tags)
    if not photos.size:
        return np.zeros(photos.shape, bool)
    return np.asarray(labels[photos.ravel(), tags.ravel()] > 0).reshape(photos.shape)


def _within_reach(votes: _Votes, photos: Circumstances, labels: Sparse) -> Mask:
    """The votes whose photo lies as near a carrier, or as closely between two, as examples do."""
    absent = votes.carriers < 0
    km = np.linalg.norm(photos.points[votes.carriers] - photos.points[votes.photos, None], axis=2)
    later = photos.hours[votes.carriers, 0] - photos.hours[votes.photos]

    def least(values: Floats, left_out: Mask) -> Floats:
        return np.asarray(np.fmin.reduce(np.where(left_out, np.nan, values), axis=1))

    nearest = least(km, absent)
    gap = least(later, absent | (later < 0)) + least(-later, absent | (later > 0))
    hits = _at(labels, votes.photos, votes.tags)
    table = pl.DataFrame(
        {"tag": votes.tags, "hit": hits, "km": nearest, "gap": gap}, nan_to_null=True
    )

    def near(name: str, slack: float) -> pl.Expr:
        usual = pl.col(name).filter("hit").median().over("tag")
        return pl.col(name) <= 2 * usual + slack

    return table.select(pl.coalesce(near("km", 0.5), near("gap", 0), False)).to_series().to_numpy()


def _earned(
    votes: _Votes, eligible: Mask, labels: Sparse, tagged: Integers, groups: Integers
) -> list[Spread]:
    """The eligible votes for missing tags, of the tags whose votes on tagged photos were right."""
    count = labels.shape[1]
    right = _at(labels, votes.photos, votes.tags)
    tested = eligible & np.isin(votes.photos, tagged)

    def tally(chosen: Mask) -> Integers:
        pairs = np.unique(np.array([votes.tags[chosen], groups[votes.photos[chosen]]]), axis=1)
        return np.bincount(pairs[0], minlength=count)

    hits, misses = tally(tested & right), tally(tested & ~right)
    earned = (hits >= _FEWEST_HITS) & (hits >= _LEAST_PRECISION * (hits + misses))
    chances = votes.shares * ((hits + 1) / (hits + misses + 1.5))[votes.tags]
    return [
        Spread(
            int(votes.photos[i]),
            int(votes.tags[i]),
            float(chances[i]),
            [c for c in votes.carriers[i].tolist() if c >= 0][:3],
        )
        for i in np.flatnonzero(eligible & ~right & earned[votes.tags])
    ]
