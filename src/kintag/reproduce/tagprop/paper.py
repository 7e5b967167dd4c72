"""What the paper reports, and its names for things."""

import csv
from importlib.resources import files

TAGS = 457
FOLDS = 10
NEIGHBOURS = {"distance": 200, "rank": 1000}
"""K for each kind of weights, in the tables."""
SOURCES = ("v", "p", "t", "v+p", "v+t", "p+t", "v+p+t")
"""The SVMs' features: visual, TagProp's predictions of the owners' tags, and those tags."""
MEASURES = ("mAP", "BEP", "iAP", "iBEP")
PHOTOS = 25_000
CROP_SIDE = 256
"""The published photos are 500 pixels long. Copies up to this long have lost much of them."""


def concept_name(name: str) -> str:
    """The paper's name for one of MIRFLICKR's concepts. A strict one ends with `*`."""
    return "plant" if name == "plant_life" else name.replace("_r1", "*")


def published(table: int) -> dict[tuple[str, str], float]:
    """The values, from 0 to 1, of Table 1, 2 or 3 by (row, model).

    Rows are concepts and measures. Table 1's iAP and iBEP are from the text of section 4.2.
    """
    text = (files(__package__) / f"paper_table{table}.csv").read_text("utf-8")
    return {
        (row["row"], model): round(float(value) / 100, 3)
        for row in csv.DictReader(text.splitlines())
        for model, value in row.items()
        if model != "row" and value
    }
