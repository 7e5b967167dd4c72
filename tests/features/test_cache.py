import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kintag.features import cache as caching
from kintag.features.cache import FeatureCache

# Zero bytes at either end are where NumPy's strings could go wrong.
KEYS = [n.to_bytes(16, order) for n in range(1, 8) for order in ("big", "little")] + [bytes(16)]


@pytest.fixture(autouse=True, scope="module")
def index_small_caches():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(caching, "_MOST_RECENT", 2)
        yield


def opened(folder):
    return FeatureCache("c", 1, np.int32, folder)


@given(st.lists(st.tuples(st.booleans(), st.lists(st.sampled_from(KEYS), min_size=1)), max_size=6))
def test_behaves_as_a_dictionary_across_reopenings(tmp_path_factory, steps):
    folder, expected = tmp_path_factory.mktemp("cache"), {}
    cache = opened(folder)
    for step, (reopen, keys) in enumerate(steps):
        cache.add(keys, np.full((len(keys), 1), step))
        expected |= dict.fromkeys(keys, step)
        cache = opened(folder) if reopen else cache
        present = [key in expected for key in KEYS]
        assert cache.has(KEYS).tolist() == [key in cache for key in KEYS] == present
        assert cache.get(expected).ravel().tolist() == list(expected.values())


@pytest.mark.parametrize("fate", ["deleted", "empty", "cut", "of other records"])
def test_an_unusable_index_is_made_again(tmp_path, fate):
    opened(tmp_path).add(KEYS, np.zeros((len(KEYS), 1)))
    index = tmp_path / "c.v1.keys"
    other = index.read_bytes()
    (tmp_path / "c.v1").unlink()
    opened(tmp_path).add(KEYS[::-1], np.arange(len(KEYS))[:, None])
    own = index.read_bytes()
    index.unlink()
    if fate != "deleted":
        index.write_bytes({"empty": b"", "cut": own[:-40], "of other records": other}[fate])
    assert opened(tmp_path).get(KEYS[::-1]).ravel().tolist() == list(range(len(KEYS)))


def test_an_absent_key_never_gets_anothers_vector(tmp_path):
    cache = opened(tmp_path)
    cache.add(KEYS[:-1], np.zeros((len(KEYS) - 1, 1)))
    assert b"" not in cache
    with pytest.raises(KeyError):
        cache.get(KEYS)
