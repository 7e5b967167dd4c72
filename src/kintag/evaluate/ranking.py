"""Average precision and break-even precision (Verbeek et al., 2010, section 3.2)."""

import numba
import numpy as np

from kintag.arrays import Floats, Integers, Mask
from kintag.evaluate.resampling import Counts
from kintag.features.blocks import in_blocks

_CELLS_A_BLOCK = 1 << 18


def rank_precisions(relevant: Mask, scores: Floats, counts: Counts) -> tuple[Floats, Floats]:
    """AP and BEP (rankings, resamples) for `relevant` and `scores` (rankings, items).

    `counts` (items, resamples) says how often each item occurs. Both measures are NaN where nothing
    is relevant. The order of tied items plays no part: for AP each takes the precision at the end
    of the tie, as in scikit-learn, and BEP is the mean over all their orders.
    """
    average, break_even = np.empty((2, len(scores), counts.shape[1]))

    def fill(block: slice) -> None:
        falling = np.negative(scores[block], order="C", dtype=np.float64)
        wanted = np.ascontiguousarray(relevant[block])
        _walk(np.argsort(falling), falling, wanted, counts, average[block], break_even[block])

    in_blocks(fill, len(scores), _CELLS_A_BLOCK // max(1, scores.shape[1]) + 1)
    return average, break_even


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _walk(
    order: Integers, keys: Floats, relevant: Mask, counts: Counts, average: Floats, even: Floats
) -> None:
    """Go down each ranking once, with all resamples side by side in vector registers."""
    resamples = counts.shape[1]
    for row in range(len(order)):
        total, seen, hits, tied, tied_hits = np.zeros((5, resamples), np.int32)
        precisions, early_hits = np.zeros((2, resamples))
        _add(total, counts, np.flatnonzero(relevant[row]))
        ranked, key, wanted = order[row], keys[row][order[row]], relevant[row][order[row]]
        end = 0
        for rank in np.flatnonzero(wanted):
            if rank < end:
                continue
            passed, start, end = end, int(rank), int(rank) + 1
            while start > passed and key[start - 1] == key[rank]:
                start -= 1
            while end < len(key) and key[end] == key[rank]:
                end += 1
            _add(seen, counts, ranked[passed:start])
            _add(tied, counts, ranked[start:end])
            _add(tied_hits, counts, ranked[start:end][wanted[start:end]])
            for r in range(resamples):
                before_cut = min(max(total[r] - seen[r], 0), tied[r])
                early_hits[r] += tied_hits[r] * (before_cut / max(tied[r], 1))
                seen[r] += tied[r]
                hits[r] += tied_hits[r]
                precisions[r] += tied_hits[r] * (hits[r] / max(seen[r], 1))
                tied[r] = tied_hits[r] = 0
        for r in range(resamples):
            average[row, r] = precisions[r] / total[r]
            even[row, r] = early_hits[r] / total[r]


@numba.njit(cache=True, nogil=True)
def _add(sums: Integers, counts: Counts, items: Integers) -> None:
    """Add the counts of `items` to `sums`, eight at a time to save loads and stores."""
    whole = len(items) - len(items) % 8
    for first in range(0, whole, 8):
        a, b, c, d, e, f, g, h = items[first : first + 8]
        for r in range(len(sums)):
            some = counts[a, r] + counts[b, r] + counts[c, r] + counts[d, r]
            sums[r] += np.uint16(some + counts[e, r] + counts[f, r] + counts[g, r] + counts[h, r])
    for item in items[whole:]:
        for r in range(len(sums)):
            sums[r] += counts[item, r]
