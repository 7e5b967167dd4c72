"""One vector against all of a library's embeddings, at the speed of memory."""

import numba
import numpy as np

from kintag.arrays import Floats, Integers
from kintag.features.blocks import in_blocks

_BLOCK = 1 << 15
_REBIAS = (127 - 15) << 23
"""The difference between the exponents' offsets in single and in half precision."""


def products(halves: Floats, rows: Integers, vector: Floats) -> Floats:
    """`halves[rows, :width] @ vector` in single precision, without a copy of the `halves`."""
    result = np.empty(len(rows), np.float32)
    bits, vector = halves.view(np.int16), np.array(vector, np.float32)
    in_blocks(lambda part: _products(bits, rows[part], vector, result[part]), len(rows), _BLOCK)
    return result


@numba.njit(cache=True, nogil=True, fastmath=True)
def _products(bits: Integers, rows: Integers, vector: Floats, result: Floats) -> None:
    # Numba has no half precision. Zero comes out as 3e-5, which is below the rounding of a sum.
    for i in range(len(rows)):
        row, total = bits[rows[i]], np.float32(0)
        for j in range(len(vector)):
            shifted = np.int32(np.int32(row[j]) << 13)
            single = np.int32((shifted & np.int32(-0x70002000)) + _REBIAS)
            total += single.view(np.float32) * vector[j]
        result[i] = total
