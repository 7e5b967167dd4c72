from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

from kintag.collection.table import Collection

TOPICS = [
    ["beach", "sand", "wave", "Places|Étretat"],
    ["forest", "moss", "fern", "Animals|Deer"],
    ["street", "taxi", "neon", "Places|Osaka"],
]


def _collection(tags, **columns):
    return Collection(
        pl.DataFrame(
            {"id": [f"p{row}" for row in range(len(tags))], "path": None, "tags": tags, **columns},
            schema_overrides={"id": pl.String, "path": pl.String, "tags": pl.List(pl.String)},
        )
    )


@pytest.fixture(scope="session")
def collection_of():
    """A function from lists of tags, and any other columns, to a collection."""
    return _collection


@pytest.fixture(scope="session")
def topics():
    """Photos that each have three of one topic's four tags, and `holiday` on every other one."""
    random = np.random.default_rng(0)
    tags = [
        [*random.permutation(TOPICS[row % 3])[:3].tolist(), *["holiday"] * (row % 2)]
        for row in range(120)
    ]
    taken = [datetime(2020, 1, 1) + timedelta(days=row) for row in range(120)]
    return _collection(tags, user=[f"u{row % 4}" for row in range(120)], taken=taken)
