import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kintag.photos.writing.difference import difference, patch

PIECES = [random.Random(size).randbytes(size) for size in (1, 31, 33, 500, 3000)] + [bytes(2000)]
FILES = st.lists(st.sampled_from(PIECES) | st.binary(max_size=50), max_size=8).map(b"".join)


@given(FILES, FILES)
def test_a_difference_rebuilds_its_target(source, target):
    assert patch(source, difference(source, target)) == target


def test_moved_pieces_cost_almost_nothing():
    chance = random.Random(0)
    header, pixels, preview = (chance.randbytes(size) for size in (3000, 3_000_000, 200_000))
    source = preview + chance.randbytes(5000) + pixels
    target = header + pixels + b"odd" + preview
    changes = difference(source, target)
    assert patch(source, changes) == target
    assert len(changes) < len(header) + 100


def test_a_damaged_difference_is_noticed():
    with pytest.raises(ValueError, match="damaged"):
        patch(b"", difference(b"", b"target")[:-3])
