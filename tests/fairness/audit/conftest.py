import json

import numpy as np
import pytest
from PIL import Image

from kintag.fairness.audit import audit_collections


@pytest.fixture
def table(tmp_path):
    """A function that saves rows, or bare lists of tags, as a table."""

    def save(rows, name="table"):
        rows = [row if isinstance(row, dict) else {"tags": row} for row in rows]
        lines = (json.dumps({"id": f"p{n}"} | row) for n, row in enumerate(rows))
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines), "utf-8")
        return tmp_path / f"{name}.jsonl"

    return save


@pytest.fixture
def audit(table):
    """A function from such rows to their audit."""
    return lambda rows, **options: audit_collections([table(rows)], **options)[0]


@pytest.fixture
def mosaic():
    """A function from a seed to a sharp picture that is like no other."""

    def draw(seed, side=240):
        tiles = np.random.default_rng(seed).integers(0, 256, (8, 8, 3), np.uint8)
        return Image.fromarray(tiles).resize((side, side), Image.Resampling.NEAREST)

    return draw
