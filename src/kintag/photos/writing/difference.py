"""What it takes to rebuild one file from another that shares most of its bytes.

A difference is a zlib stream of records. Each has three little-endian 64-bit numbers (a length, an
offset and a count) followed by `length` bytes. It stands for those bytes and then for `count` bytes
of the other file from `offset`.
"""

import struct
import zlib

_RECORD = struct.Struct("<3Q")
_PROBE = 32
_MAX_STRIDE = 1 << 16
_BLOCK = 1 << 10


def difference(source: bytes, target: bytes) -> bytes:
    """What `patch` needs to make `target` out of `source`. Pieces may have moved."""
    records = []
    done = position = expected = 0
    stride = _PROBE // 2
    while position + _PROBE <= len(target):
        probe = target[position : position + _PROBE]
        found = source.find(probe, expected)
        if found < 0:
            found = source.find(probe, 0, expected + _PROBE)
        if found < 0:
            # Each miss costs a pass over the file, so a long run of them is crossed in leaps.
            position, stride = position + stride, min(stride + stride // 4, _MAX_STRIDE)
            continue
        reach = min(position - done, found)
        behind = common_length(
            source[found - reach : found][::-1], target[position - reach : position][::-1]
        )
        ahead = common_length(source, target, found, position)
        literal = target[done : position - behind]
        records += [_RECORD.pack(len(literal), found - behind, behind + ahead), literal]
        done = position = position + ahead
        expected, stride = found + ahead, _PROBE // 2
    records += [_RECORD.pack(len(target) - done, 0, 0), target[done:]]
    return zlib.compress(b"".join(records))


def patch(source: bytes, changes: bytes) -> bytes:
    """The target of `difference`. Raises ValueError if `changes` is damaged."""
    try:
        records, position, parts = zlib.decompress(changes), 0, []
        while position < len(records):
            length, offset, count = _RECORD.unpack_from(records, position)
            position += _RECORD.size + length
            parts += [records[position - length : position], source[offset : offset + count]]
    except (zlib.error, struct.error) as error:
        raise ValueError("the difference is damaged") from error
    return b"".join(parts)


def common_length(first: bytes, second: bytes, first_start: int = 0, second_start: int = 0) -> int:
    """How many bytes two files have in common from the given starts."""
    limit = min(len(first) - first_start, len(second) - second_start)
    length, size = 0, _BLOCK
    while size := min(size, limit - length):
        one = first[first_start + length : first_start + length + size]
        other = second[second_start + length : second_start + length + size]
        if one == other:
            length, size = length + size, min(2 * size, _BLOCK << 10)
        elif size > _BLOCK:
            size = _BLOCK
        else:
            unequal_bits = (int.from_bytes(one) ^ int.from_bytes(other)).bit_length()
            return length + size - (unequal_bits + 7) // 8
    return length
