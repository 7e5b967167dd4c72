"""Several descriptors side by side in one cached vector, and back again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import DTypeLike
from PIL.Image import Image
from scipy import sparse
from threadpoolctl import threadpool_limits

from kintag.arrays import Floats, Pixels, Sparse
from kintag.features.classic.pixels import SIDE, working_copy
from kintag.features.extract import Extraction, extract
from kintag.progress import Progress

_PHOTOS_A_BLOCK = 512


@dataclass
class Descriptors:
    """An `Extractor` of the descriptors in `widths`, which `describe` yields in that order."""

    name: str
    stage: str
    widths: dict[str, int]
    describe: Callable[[Pixels], Iterable[Floats]]
    side: int = SIDE
    batch: int = 32
    dtype: DTypeLike = np.float16

    def __post_init__(self) -> None:
        self.width = sum(self.widths.values())

    def prepare(self, progress: Progress) -> Callable[[Sequence[Image]], Floats]:
        """The function from images to vectors (images, width)."""
        return lambda images: np.array(
            [np.concatenate([*self.describe(working_copy(image))]) for image in images], self.dtype
        )

    def extract(self, paths: Sequence[Path], progress: Progress) -> Extraction:
        """Bring the descriptors of `paths` into the cache."""
        # Each core has a photo of its own, so more threads would only get in each other's way.
        threads = cv2.getNumThreads()
        cv2.setNumThreads(1)
        try:
            with threadpool_limits(1):
                return extract(paths, self, progress)
        finally:
            cv2.setNumThreads(threads)

    def dense(self, found: Extraction, paths: Sequence[Path], name: str) -> Floats:
        """One descriptor (paths, its width)."""
        blocks = [block[name].copy() for block in self._blocks(found, paths)]
        return np.concatenate(blocks, dtype=np.float32)

    def histograms(
        self, found: Extraction, paths: Sequence[Path], names: Sequence[str]
    ) -> dict[str, Sparse]:
        """Some descriptors (paths, their width), as sparse rows that sum to 1."""
        parts: dict[str, list[Sparse]] = {name: [] for name in names}
        for block in self._blocks(found, paths):
            for name in names:
                parts[name].append(_histograms(block[name]))
        return {name: sparse.vstack(parts.pop(name), format="csr") for name in names}

    def _blocks(self, found: Extraction, paths: Sequence[Path]) -> Iterator[dict[str, Floats]]:
        ends = np.cumsum(list(self.widths.values()))
        for start in range(0, len(paths), _PHOTOS_A_BLOCK):
            vectors = found.vectors(paths[start : start + _PHOTOS_A_BLOCK])
            yield dict(zip(self.widths, np.split(vectors, ends[:-1], axis=1), strict=True))


def _histograms(block: Floats) -> Sparse:
    # NumPy compares half-precision numbers slowly, and their bits say as much.
    filled = block.view(np.uint16) != 0
    counts = np.count_nonzero(filled, axis=1)
    starts = np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)
    columns = (np.flatnonzero(filled) % block.shape[1]).astype(np.int32)
    values = block[filled].astype(np.float32)
    values /= np.repeat(np.add.reduceat(values, starts[:-1]), counts)
    return sparse.csr_array((values, columns, starts), shape=block.shape)
