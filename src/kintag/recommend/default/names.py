"""How well a photo matches each tag's name, and how far each name has earned trust.

`dog` tells which photos get that tag. `explore` and `nikon` match some photos too, to no purpose.
"""

from dataclasses import dataclass

import numpy as np

from kintag.arrays import Floats, Integers, Sparse
from kintag.features.blocks import in_blocks

FOLDS = 8
"""A photo that is practised on sees only the record of the groups in the other folds."""

_TEMPERATURE = 112.0
_BLOCK = 1024


@dataclass(frozen=True)
class NameMatcher:
    """The names of some tags, in the photos' space."""

    vectors: Floats
    """(tags, width)"""
    offsets: Floats
    """Log-odds to add: common tags gain, and names that match every photo lose."""

    @classmethod
    def of(cls, vectors: Floats, counts: Integers, mean_photo: Floats) -> "NameMatcher":
        """That of tags which `counts` photos have."""
        offsets = (np.log(counts) - _TEMPERATURE * (vectors @ mean_photo)) / 2
        return cls(np.asarray(vectors, np.float32), offsets.astype(np.float32))

    def match(self, embeddings: Floats) -> tuple[Floats, Floats]:
        """For each photo and tag: the match less the photo's mean, and its share of a softmax."""
        return self.weigh(embeddings @ self.vectors.T)

    def weigh(self, cosines: Floats) -> tuple[Floats, Floats]:
        """The same from the photos' `cosines` (..., tags) with the names."""
        matches = _TEMPERATURE * cosines
        matches -= matches.mean(axis=-1, keepdims=True)
        odds = matches + self.offsets
        shares = np.exp(odds - odds.max(axis=-1, keepdims=True))
        return matches, shares / shares.sum(axis=-1, keepdims=True)

    def records(self, embeddings: Floats, labels: Sparse, folds: Integers) -> Floats:
        """The names' records (FOLDS + 1, 4, tags): without each fold, and lastly on all photos.

        A record is the mean and the spread of the matches, how many spreads higher the tag's own
        photos lie, and the log of how often the name's shares were right.
        """

        def add_up(rows: slice) -> Floats:
            (matches, shares), has = self.match(embeddings[rows]), labels[rows].toarray()
            members = np.eye(FOLDS, dtype=np.float32)[folds[rows]].T
            terms = np.ones_like(has), has, matches, matches**2, matches * has, shares, shares * has
            return np.array([members @ term for term in terms], np.float64)

        by_fold = sum(in_blocks(add_up, len(folds), _BLOCK), np.zeros(()))
        total = by_fold.sum(axis=1, keepdims=True)
        sums = np.concatenate([total - by_fold, total], axis=1)
        photos, own, matches, squares, own_matches, shares, own_shares = sums
        mean = matches / np.maximum(photos, 1)
        spread = np.sqrt((squares - matches * mean + 1).clip(1) / (photos + 1))
        lead = (own_matches - own * mean) / spread / (own + 1)
        precision = np.log((own_shares + 0.1) / (shares + 0.5))
        return np.stack([mean, spread, lead, precision], axis=1).astype(np.float32)


def name_features(matches: Floats, shares: Floats, record: Floats) -> list[Floats]:
    """What one photo's `match` says of each tag, in the light of a record (4, tags)."""
    mean, spread, lead, precision = record
    standard = (matches - mean) / spread
    # The log-likelihood ratio, if the matches are normal with and without the tag.
    ratio = lead * (standard - lead / 2)
    return [np.log(shares + 1e-5), np.sqrt(shares), standard, lead, ratio, precision]
