"""Problem 4: photos without a photographer, a time or a place."""

import polars as pl

from kintag.fairness.audit.findings import Check, judged, percent
from kintag.fairness.audit.subject import Subject

COVERED = 0.95
"""The share of photos from which a field counts as included."""


def check_metadata(subject: Subject) -> Check:
    """How many photos have each field."""
    column = subject.collection.column
    known = {
        "user": column("user", pl.String).is_not_null(),
        "time": column("taken", pl.Datetime).is_not_null(),
        "place": column("lat", pl.Float64).is_not_null() & column("lon", pl.Float64).is_not_null(),
    }
    shares = {name: int(there.sum()) / len(there) for name, there in known.items()}
    columns = {"user": "user", "time": "taken", "place": "lat, lon"}
    lacking = [columns[name] for name, share in shares.items() if share < COVERED]
    coverage = judged(
        bool(lacking),
        f"{percent(shares['user'])} of the photos have a photographer, "
        f"{percent(shares['time'])} a time and {percent(shares['place'])} a place.",
        f"Fill in {', '.join(lacking)}, so that models can use context and splits can respect it.",
        shares,
    )
    return {"coverage": coverage}
