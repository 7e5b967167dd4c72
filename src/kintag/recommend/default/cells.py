"""The photos nearest to one unit vector, from a few thousand comparisons however many there are."""

from dataclasses import dataclass

import numpy as np

from kintag.arrays import Floats, Integers
from kintag.features.blocks import in_blocks

_COMPARED = 2500
_PHOTOS_A_CELL = 100
_MOST_CELLS = 2048
_BLOCK = 4096


@dataclass(frozen=True)
class Cells:
    """Photos sorted by the nearest of some photos drawn at random."""

    centres: Floats
    photos: Integers
    vectors: Floats
    """Those of `photos`, so that a cell is one stretch of memory."""
    starts: Integers

    @classmethod
    def of(cls, vectors: Floats) -> "Cells":
        """Index `vectors` (photos, width), but for those with NaN."""
        photos = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(vectors[:, 0])))
        centres = vectors[photos[: min(len(photos) // _PHOTOS_A_CELL + 1, _MOST_CELLS)]]

        def nearest(rows: slice) -> Integers:
            return np.asarray((vectors[photos[rows]] @ centres.T).argmax(axis=1))

        cells = np.concatenate([photos[:0], *in_blocks(nearest, len(photos), _BLOCK)])
        order = np.argsort(cells, kind="stable")
        starts = np.searchsorted(cells[order], np.arange(len(centres) + 1))
        return cls(centres, photos[order], vectors[photos[order]], starts)

    def near(self, vector: Floats) -> tuple[Integers, Floats]:
        """The photos of the cells nearest to `vector`, and their cosines with it."""
        order = np.argsort(-(self.centres @ vector))
        sizes = np.minimum(np.diff(self.starts), _COMPARED)
        order = order[sizes[order] > 0]
        order = order[: np.searchsorted(np.cumsum(sizes[order]), _COMPARED) + 1]
        cells = [slice(self.starts[cell], self.starts[cell] + sizes[cell]) for cell in order]
        return (
            np.concatenate([self.photos[:0], *(self.photos[cell] for cell in cells)]),
            np.concatenate([vector[:0], *(self.vectors[cell] @ vector for cell in cells)]),
        )
