import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from kintag.collection.table import Collection
from kintag.fairness.audit.sampling import affordable, in_runs


@given(st.sets(st.integers(0, 499)), st.integers(1, 600))
def test_a_sample_is_so_many_of_the_rows_in_order(rows, size):
    collection = Collection(pl.DataFrame({"user": [f"u{n % 7}" for n in range(500)]}))
    drawn = in_runs(collection, np.array(sorted(rows), int), size).tolist()
    assert drawn == sorted(rows & set(drawn)) and len(drawn) == min(size, len(rows))


def test_a_photographers_photos_are_drawn_together():
    users = np.arange(20_000) % 2000
    collection = Collection(pl.DataFrame({"user": users.astype(str)}))
    assert len(set(users[in_runs(collection, np.arange(20_000), 1000)])) == 100


def test_fewer_large_files_are_affordable_than_small_ones(tmp_path):
    for name, size in (("small", 10**4), ("large", 2 * 10**6)):
        (tmp_path / name).write_bytes(bytes(size))
    small, large = (affordable(pl.Series([str(tmp_path / n), "gone"])) for n in ("small", "large"))
    assert small > 10 * large
