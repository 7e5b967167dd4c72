"""Examples for the ranker: the history's own photos, with some of their tags hidden.

Each is asked about as a new photo would be: with or without its pixels, user, time and place,
and from a user or shoot that is new, under way or nearly done.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from kintag.arrays import Floats, Integers, Mask
from kintag.progress import Progress
from kintag.recommend.default.evidence import Candidates, Evidence
from kintag.recommend.default.pixels import Rehearsal, Sight
from kintag.recommend.default.voters import Absent, Photo
from kintag.recommend.history import NOBODY, History

_GIVEN_CHANCES = np.array([15, 20, 32, 15, 7, 5, 3, 3]) / 100
"""How likely 0, 1, 2 or more tags are to be given."""
_KNOWN = 0.3, 0.8, 1.0
"""How likely each other kind of evidence is to be there. Some photos lack nearly all of it."""
_STAGES = 0.4, 0.2, 0.25, 0.15
"""How likely its group is to be absent, known until weeks ago, known until now, or known whole."""
_TURNS_A_PHOTO = 4
_BLOCK = 256


def practise(
    history: History, evidence: Evidence, rehearsal: Rehearsal | None, most: int, progress: Progress
) -> Iterator[tuple[Candidates, Mask]]:
    """The candidates for up to `most` questions, and which of them the photo really has."""
    random = np.random.default_rng(0)
    photos = np.arange(len(history)) if rehearsal is None else rehearsal.photos
    groups, sizes = history.groups[photos], np.diff(history.labels.indptr)[photos]
    # Bulk taggers should not set the rules, and a photo with one tag has little to teach.
    chances = np.bincount(groups)[groups] ** -0.5 * np.minimum(sizes, 4) ** 2
    turns = np.argsort(random.exponential(size=(_TURNS_A_PHOTO, len(photos))) / chances, axis=None)
    asked = turns[:most] % len(photos)
    for start in range(0, len(asked), _BLOCK):
        rows = asked[start : start + _BLOCK]
        for row, sight in zip(rows, _sights(history, evidence, rehearsal, rows), strict=True):
            yield _ask(history, evidence, int(photos[row]), sight, random)
        progress("Learning to recommend", start + len(rows), len(asked))


def _sights(
    history: History, evidence: Evidence, rehearsal: Rehearsal | None, rows: Integers
) -> Sequence[Sight | None]:
    if rehearsal is None or evidence.pixels is None or history.embeddings is None:
        return [None] * len(rows)
    embeddings = history.embeddings[rehearsal.photos[rows]].astype(np.float32)
    learned = rehearsal.learned[rows].astype(np.float32)
    return evidence.pixels.rehearse(embeddings, learned, rehearsal.folds[rows])


def _ask(
    history: History,
    evidence: Evidence,
    row: int,
    sight: Sight | None,
    random: np.random.Generator,
) -> tuple[Candidates, Mask]:
    voters, ends = evidence.voters, history.labels.indptr
    tags = random.permutation(history.labels.indices[ends[row] : ends[row + 1]]).astype(np.intp)
    given = tags[: min(random.choice(len(_GIVEN_CHANCES), p=_GIVEN_CHANCES), len(tags) - 1)]
    pixels, user, time, place = random.random(4) < random.choice(_KNOWN)
    sight = sight if pixels else None
    nowhere: Floats = np.full(3, np.nan)
    photo = Photo(
        given,
        None if sight is None else voters.looks[row],
        voters.users.of_photo[row] if user else NOBODY,
        history.hours[row] if time else np.nan,
        history.points[row] if place else nowhere,
    )
    hour = np.nan_to_num(history.hours[row], nan=np.inf)
    since = random.choice([-np.inf, hour - random.exponential(1000), hour, np.inf], p=_STAGES)
    wanted = np.ones(len(history.vocabulary), bool)
    wanted[given] = False
    candidates = evidence.candidates(photo, sight, wanted, absent=Absent(row, since))
    return candidates, (candidates.columns[:, None] == tags).any(axis=1)
