"""Problem 3: photos too small or too poor to show what they are tagged with."""

import numpy as np
import polars as pl

from kintag.fairness.audit.findings import Check, Example, Finding, judged, percent, unmeasured
from kintag.fairness.audit.pixels import Pixels

SMALL = 224
"""The shorter side that most image models read."""

_TOLERATED = 0.05
_SHOWN = 4
_BLANK = pl.col("contrast") < 24
_FLAWS = {
    "blurred": ((pl.col("sharpness") < 0.15) & ~_BLANK, pl.col("sharpness")),
    "heavily compressed": (pl.col("step") > 60, -pl.col("step")),
    "nearly blank": (_BLANK, pl.col("contrast")),
    "cut short": (pl.col("damaged"), pl.col("path")),
}
"""Which photos have each flaw, and an order that puts the worst first."""


def check_quality(pixels: Pixels) -> Check:
    """The photos' size, and their flaws."""
    if pixels.looks.is_empty():
        names = {"size": "Size", "flaws": "Blur and compression"}
        return {name: unmeasured(what, pixels.why_none) for name, what in names.items()}
    return {"size": _size(pixels), "flaws": _flaws(pixels)}


def _size(pixels: Pixels) -> Finding:
    looks = pixels.looks.with_columns(shorter=pl.min_horizontal("width", "height"))
    side = float(looks.select("width", "height").to_numpy().mean())
    small = looks.filter(pl.col("shorter") < SMALL).sort("shorter", maintain_order=True)
    share = len(small) / len(looks)
    shortest, median, longest = np.percentile(looks["shorter"], [0, 50, 100]).astype(int).tolist()
    return judged(
        share > _TOLERATED,
        f"In {pixels.scope(len(looks))}, a side averages {side:,.0f} pixels. The shorter one is "
        f"from {shortest:,} to {longest:,}, and under {SMALL} in {percent(share)}.",
        "Get larger copies. `kintag crawl` takes the largest size short of the original.",
        {"photos": len(looks), "mean_side": side, "median_shorter_side": median, "small": share},
        examples=[
            Example(f"{width} × {height}", [path])
            for path, width, height in small.select("path", "width", "height").head(_SHOWN).rows()
        ],
        whole=pixels.described_all,
    )


def _flaws(pixels: Pixels) -> Finding:
    looks = pixels.looks
    unread = len(pixels.skipped)
    tried = len(looks) + unread
    flawed = {
        name: looks.filter(has).sort(order, maintain_order=True)["path"].to_list()
        for name, (has, order) in _FLAWS.items()
    }
    share = (len(set().union(*flawed.values())) + unread) / tried
    counts = {name: len(paths) for name, paths in flawed.items()} | {"unreadable": unread}
    found = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    return judged(
        share > _TOLERATED,
        f"{percent(share)} of {pixels.scope(tried)} have a flaw"
        + (f": {found}." if found else ", such as blur or heavy compression."),
        "Replace these photos, or leave them out.",
        {"photos": tried, "flawed": share} | counts,
        [{"photo": path, "flaw": name} for name, paths in flawed.items() for path in paths],
        [Example(name, paths[:_SHOWN]) for name, paths in flawed.items() if paths],
        whole=pixels.described_all,
    )
