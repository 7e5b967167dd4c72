"""The look that all charts share."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

BLUE, GREEN = "#1f4e9c", "#2fa36b"
COLOURS = (BLUE, GREEN, "#d98e04", "#8a8f98", "#a04a9c", "#b3261e")


def tidy(axes: Axes) -> None:
    """Take the frame away, and put a faint grid behind the data."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    axes.set_axisbelow(True)


def draw_shares(axes: Axes, groups: Sequence[str], series: Mapping[str, Sequence[float]]) -> None:
    """A group of bars for each of `groups`, one bar from each series of shares, in percent."""
    width, places = 0.8 / len(series), np.arange(len(groups))
    for number, ((label, shares), colour) in enumerate(zip(series.items(), COLOURS, strict=False)):
        offset = (number - (len(series) - 1) / 2) * width
        bars = axes.bar(places + offset, np.multiply(shares, 100), width, color=colour, label=label)
        axes.bar_label(bars, fmt="%.1f", fontsize=8, padding=2)
    axes.set_xticks(places, groups, parse_math=False)
    axes.set(ylabel="Percent", ymargin=0.1)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(series), frameon=False)
    tidy(axes)
