import numpy as np

from kintag.features.cache import FeatureCache
from kintag.features.likeness import products


def test_agrees_with_numpy_on_a_mapped_cache():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(40_000, 37)) * (random.random((40_000, 37)) > 0.1) / 6
    keys, cache = [random.bytes(16) for _ in vectors], FeatureCache("test", 37, np.float16)
    cache.add(keys, vectors)
    some, vector = random.permutation(40_000)[:35_000], random.normal(size=37) / 6
    found = products(*cache.mapped(keys[row] for row in some), vector)
    np.testing.assert_allclose(found, vectors[some].astype(np.float16) @ vector, atol=1e-4)
