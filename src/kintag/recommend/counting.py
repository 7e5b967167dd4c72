"""The compiled loop behind `Companions`."""

import numpy as np
from numba import njit

from kintag.arrays import Integers


@njit(cache=True, nogil=True)
def count_pairs(
    ends: Integers,
    photos: Integers,
    photo_ends: Integers,
    ranks: Integers,
    commonest: Integers,
    first: int,
    most: int,
    starts: Integers,
    lengths: Integers,
    found: Integers,
    counts: Integers,
) -> None:
    """Fill the lists of the tags from `first` on, whose photos `ends` marks off in `photos`."""
    tally = np.zeros(len(commonest), np.int32)
    keys = np.empty(len(commonest), np.int64)
    for row in range(len(starts)):
        met = 0
        for photo in photos[ends[row] : ends[row + 1]]:
            for rank in ranks[photo_ends[photo] : photo_ends[photo + 1]]:
                if not tally[rank]:
                    keys[met] = rank
                    met += 1
                tally[rank] += 1
        for entry in range(met):
            rank = keys[entry]
            keys[entry] -= np.int64(tally[rank]) << 32
            tally[rank] = 0
        # The tag itself is among them, so one more is needed.
        best = keys[:met] if met <= 4 * most else np.partition(keys[:met], most)[: most + 1]
        best.sort()
        for key in best:
            tag = commonest[key & 0xFFFFFFFF]
            if tag != first + row and lengths[row] < most:
                found[starts[row] + lengths[row]] = tag
                counts[starts[row] + lengths[row]] = -(key >> 32)
                lengths[row] += 1
