"""Photos that are one picture: copies that were resized, re-encoded or slightly cropped.

Each photo is cached as a tiny grey picture. The rough layout of its edges, which a crop barely
changes, finds a few candidates, and laying one picture over the other decides.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike
from PIL import Image
from scipy import sparse

from kintag.arrays import Floats, Integers, Mask, Pixels
from kintag.features.alignment import SIDE, agreement, soft_cells
from kintag.features.blocks import in_blocks
from kintag.features.extract import Extraction, extract
from kintag.features.neighbours import nearest
from kintag.progress import Progress, silent

_CANDIDATES = 8
_LEAST_LIKENESS = 0.7
_LEAST_AGREEMENT = 0.8
_LEAST_CONTRAST = 1.0
"""The standard deviation, in grey levels, under which a photo shows nothing."""
_CELLS = 4
_CELL_SPREAD = 0.12
_BLOCK = 1024


def near_duplicates(paths: Sequence[Path], progress: Progress = silent) -> Integers:
    """A group number (paths,) for each photo, counting from 0 in the order of `paths`.

    Every member of a group is a near-duplicate of one central photo, so a slow pan does not chain
    into one group. A photo that is unreadable, or too flat or dark to tell, is alone in its group.
    """
    pictures = _Pictures.of(paths, progress)
    _, centres = _join(pictures, progress)
    groups = len(centres) + np.arange(len(paths))
    usable = pictures.shown_by >= 0
    groups[usable] = centres[pictures.shown_by[usable]]
    _, firsts, numbers = np.unique(groups, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[numbers]


def near_duplicate_pairs(paths: Sequence[Path], progress: Progress = silent) -> Integers:
    """Positions (pairs, 2) in `paths` of photos that were compared and matched, the lower first.

    There are a few pairs a photo at most, so of a great many copies not every two are listed.
    Photos with identical pixels are each paired with the first of them, which stands for all.
    """
    pictures = _Pictures.of(paths, progress)
    photos = np.flatnonzero(pictures.shown_by >= 0)
    identical = np.stack([pictures.firsts[pictures.shown_by[photos]], photos], axis=1)
    matched, _ = _join(pictures, progress)
    return _distinct(np.concatenate([identical, pictures.firsts[matched]]))


class _Miniatures:
    """An `Extractor` of grey pictures of SIDE × SIDE pixels."""

    name = f"miniatures-{SIDE}"
    stage = "Shrinking photos"
    side = 2 * SIDE
    batch = 128
    width = SIDE * SIDE
    dtype: DTypeLike = np.uint8

    def prepare(self, progress: Progress) -> Callable[[Sequence[Image.Image]], Pixels]:
        return _shrink


def _shrink(images: Sequence[Image.Image]) -> Pixels:
    small = (image.convert("L").resize((SIDE, SIDE), Image.Resampling.BILINEAR) for image in images)
    return np.frombuffer(b"".join(x.tobytes() for x in small), np.uint8).reshape(len(images), -1)


@dataclass(frozen=True)
class _Pictures:
    """The distinct pictures, flat ones aside, that some photos show."""

    paths: Sequence[Path]
    found: Extraction
    shown_by: Integers
    """(photos,) The picture that each photo shows, or -1."""
    firsts: Integers
    """(pictures,) The first photo that shows each, ascending."""
    layouts: Floats

    @classmethod
    def of(cls, paths: Sequence[Path], progress: Progress) -> "_Pictures":
        found = extract(paths, _Miniatures(), progress)
        seen: dict[bytes | None, int] = {None: -1}
        twins = [seen.setdefault(found.digests.get(path), n) for n, path in enumerate(paths)]
        firsts = np.fromiter(seen.values(), np.intp)[1:]
        layouts = np.empty((len(firsts), 4 * _CELLS**2), np.float32)
        telling = np.empty(len(firsts), bool)

        def describe(rows: slice) -> None:
            pixels = _miniatures(found, paths, firsts[rows]).astype(np.float32)
            layouts[rows], telling[rows] = _layouts(pixels), pixels.std((1, 2)) >= _LEAST_CONTRAST

        in_blocks(describe, len(firsts), _BLOCK)
        numbers = np.full(len(paths) + 1, -1)
        numbers[firsts[telling]] = np.arange(telling.sum())
        return cls(paths, found, numbers[twins], firsts[telling], layouts[telling])

    def match(self, pairs: Integers) -> Mask:
        """Which `pairs` (pairs, 2) of pictures are near-duplicates."""
        first, second = (_miniatures(self.found, self.paths, self.firsts[x]) for x in pairs.T)
        matched: Mask = agreement(first, second) >= _LEAST_AGREEMENT
        return matched


def _miniatures(found: Extraction, paths: Sequence[Path], photos: Integers) -> Pixels:
    return found.vectors([paths[photo] for photo in photos.tolist()]).reshape(-1, SIDE, SIDE)


def _layouts(pictures: Floats) -> Floats:
    """Unit vectors (pictures, 64): how much edge faces each of 4 ways in each of 16 soft cells."""
    across = pictures[:, 1:-1, 2:] - pictures[:, 1:-1, :-2]
    down = pictures[:, 2:, 1:-1] - pictures[:, :-2, 1:-1]
    damping = np.sqrt(np.sqrt(across * across + down * down) + 2)
    across /= damping
    down /= damping
    weights = soft_cells(SIDE - 2, _CELLS, _CELL_SPREAD)
    pool = np.kron(weights, weights)
    faces = (np.maximum(x, 0).reshape(len(pictures), -1) for x in (across, -across, down, -down))
    layouts: Floats = np.sqrt(np.hstack([face @ pool for face in faces]))
    layouts -= layouts.mean(axis=1, keepdims=True)
    layouts /= np.linalg.norm(layouts, axis=1, keepdims=True) + 1e-6
    return layouts


def _join(pictures: _Pictures, progress: Progress) -> tuple[Integers, Integers]:
    """The pairs (pairs, 2) of pictures that match, and each picture's centre (pictures,)."""
    count = len(pictures.layouts)
    asked = known = np.arange(count)
    centres: Integers = known
    pairs: Integers = np.empty((0, 2), np.intp)
    while len(asked) and len(known) > 1:
        before = len(pairs)
        found = _confirmed(
            pictures, _candidates(pictures.layouts, asked, known, progress), progress
        )
        pairs = _distinct(np.concatenate([pairs, found]))
        if len(pairs) == before:
            break
        centres = _centres(count, pairs, pictures.match)
        # In a crowd of copies all candidates are one's own, so its centre looks again, at centres.
        sizes = np.bincount(centres)
        asked, known = np.flatnonzero(sizes > _CANDIDATES), np.flatnonzero(sizes)
    return pairs, centres


def _candidates(layouts: Floats, asked: Integers, known: Integers, progress: Progress) -> Integers:
    """Pairs (pairs, 2) of each picture that is `asked` about and the `known` ones most like it."""
    queries = None if len(asked) == len(known) else layouts[asked]
    near, distances = nearest(layouts[known], _CANDIDATES, queries, progress)
    rows, ranks = np.nonzero(1 - distances**2 / 2 >= _LEAST_LIKENESS)
    return _distinct(np.stack([asked[rows], known[near[rows, ranks]]], axis=1))


def _confirmed(pictures: _Pictures, pairs: Integers, progress: Progress) -> Integers:
    def confirm(block: slice) -> Integers:
        return pairs[block][pictures.match(pairs[block])]

    blocks = in_blocks(confirm, len(pairs), _BLOCK, "Checking look-alikes", progress)
    return np.concatenate([pairs[:0], *blocks])


def _distinct(pairs: Integers) -> Integers:
    """Each pair of two different numbers once, the lower first, in order."""
    low, high = np.minimum(*pairs.T), np.maximum(*pairs.T)
    return np.stack(np.divmod(np.unique((low << 32 | high)[low < high]), 1 << 32), axis=1)


def _centres(count: int, pairs: Integers, match: Callable[[Integers], Mask]) -> Integers:
    """The central picture (count,) of each picture's group.

    The picture with the most matches founds a group. The group spreads along the pairs, but only
    to pictures that match its founder too.
    """
    links = sparse.csr_array((np.ones(len(pairs), bool), pairs.T), shape=(count, count))
    links = (links + links.T).tocsr()
    starts, linked = links.indptr, links.indices
    matches = np.diff(starts)
    centres, free = np.arange(count), np.ones(count, bool)

    def reach(members: Integers) -> Integers:
        runs = [linked[starts[member] : starts[member + 1]] for member in members]
        near: Integers = np.unique(np.concatenate(runs))
        return near[free[near]]

    for centre in np.argsort(-matches, kind="stable")[: np.count_nonzero(matches)]:
        if not free[centre]:
            continue
        free[centre] = False
        joining = reach(np.array([centre]))
        while len(joining):
            centres[joining], free[joining] = centre, False
            joining = reach(joining)
            if len(joining):
                joining = joining[match(np.stack([np.full_like(joining, centre), joining], 1))]
    return centres
