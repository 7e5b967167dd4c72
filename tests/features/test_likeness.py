import numpy as np

from kintag.features.likeness import products


def test_agrees_with_numpy_on_rows_inside_records():
    random = np.random.default_rng(0)
    records = np.zeros(40_000, [("vector", np.float16, (37,)), ("key", "V16")])
    records["vector"] = random.normal(size=(40_000, 37)) * (random.random((40_000, 37)) > 0.1) / 6
    rows, vector = random.permutation(40_000)[:35_000], random.normal(size=37) / 6
    expected = records["vector"][rows].astype(float) @ vector
    np.testing.assert_allclose(products(records["vector"], rows, vector), expected, atol=1e-4)
