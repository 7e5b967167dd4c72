"""Figures 2 to 4."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kintag.reports.charts import BLUE, GREEN, tidy
from kintag.reproduce.tagprop import paper

_COMBINATIONS = {"learned": ("learned combination", GREEN), "equal": ("equal sum", BLUE)}
_RANKS_SHOWN = 50


def neighbourhood_sizes(curves: Sequence[Mapping[str, Any]]) -> Figure:
    """Figure 2: each measure against K, in a row for each kind of weights."""
    figure = Figure((11, 5.6), layout="constrained")
    grid = figure.subplots(2, len(paper.MEASURES), sharex=True, sharey="col", squeeze=False)
    for row, weights in zip(grid, ("rank", "distance"), strict=True):
        row[0].set_ylabel(f"{weights.title()} weights (%)")
        for axes, measure in zip(row, paper.MEASURES, strict=True):
            for curve in (curve for curve in curves if curve["weights"] == weights):
                _draw_curve(axes, curve, measure)
    for top, bottom, measure in zip(grid[0], grid[1], paper.MEASURES, strict=True):
        top.set_title(measure)
        bottom.set_xlabel("Neighbours, K")
    legend = grid[0, 0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside upper center", ncols=4, frameon=False)
    return figure


def distance_weights(theta: Mapping[str, float]) -> Figure:
    """Figure 3: the coefficient of each distance."""
    figure = Figure((11, 3.6), layout="constrained")
    _draw_bars(figure.add_subplot(), theta, "Coefficient θ")
    return figure


def rank_weights(gamma: Mapping[str, Sequence[float]]) -> Figure:
    """Figure 4: the weights summed by list, and by rank."""
    figure = Figure((11, 6), layout="constrained")
    _draw_bars(figure.add_subplot(211), {n: sum(w) for n, w in gamma.items()}, "Total weight")
    by_rank, axes = np.sum(list(gamma.values()), axis=0)[:_RANKS_SHOWN], figure.add_subplot(212)
    axes.bar(np.arange(len(by_rank)) + 1, by_rank, color=BLUE)
    axes.set(xlabel="Rank", ylabel="Total weight", xmargin=0.01)
    tidy(axes)
    return figure


def _draw_curve(axes: Axes, curve: Mapping[str, Any], measure: str) -> None:
    name, colour = _COMBINATIONS[curve["combine"]]
    label, line = (f"{name}, sigmoids", "o-") if curve["sigmoid"] else (name, "o--")
    percent = np.multiply(curve[measure], 100)
    axes.semilogx(curve["K"], percent, line, color=colour, label=label, markersize=3)
    axes.set_xticks(curve["K"], map(str, curve["K"]))
    axes.minorticks_off()
    tidy(axes)


def _draw_bars(axes: Axes, values: Mapping[str, float], label: str) -> None:
    axes.bar([name.replace("-", "\n") for name in values], list(values.values()), color=BLUE)
    axes.set(ylabel=label, xmargin=0.01)
    tidy(axes)
