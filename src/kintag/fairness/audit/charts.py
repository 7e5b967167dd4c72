"""An audit's findings as charts."""

from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from kintag.fairness.audit.findings import Finding
from kintag.fairness.audit.subject import GUESSES
from kintag.reports.charts import BLUE, draw_shares, tidy

AMBIGUOUS = ("tags", "annotations", "photos")
RATES = tuple(f"{name}@{GUESSES}" for name in ("P", "R", "F1"))


def chart_of(finding: Finding, name: str) -> Figure | None:
    """The chart of the finding called `name`, if it has one and was measured."""
    if name not in _DRAWINGS or not finding.figures:
        return None
    figure = Figure((4.6, 2.9), layout="constrained")
    _DRAWINGS[name](figure.add_subplot(), finding)
    return figure


def draw_thirds(axes: Axes, finding: Finding) -> None:
    """Figure 1, right: JEC's scores with each subset of the tags."""
    subsets = [str(row["annotating with"]) for row in finding.rows]
    rates = {rate: [float(row[rate] or 0) for row in finding.rows] for rate in RATES}
    draw_shares(axes, subsets, rates)


def _draw_synonyms(axes: Axes, finding: Finding) -> None:
    draw_shares(axes, AMBIGUOUS, {"with a synonym": [finding.figures[n] for n in AMBIGUOUS]})


def _draw_long_tail(axes: Axes, finding: Finding) -> None:
    _draw_ranking(axes, finding, "Tags, the commonest first")


def _draw_users(axes: Axes, finding: Finding) -> None:
    _draw_ranking(axes, finding, "Photographers, the busiest first")


def _draw_ranking(axes: Axes, finding: Finding, label: str) -> None:
    curve = finding.figures["curve"]
    axes.loglog(curve["ranks"], curve["photos"], ".-", color=BLUE, markersize=3)
    axes.set(xlabel=label, ylabel="Photos", ylim=(0.8, None), xlim=(0.9, None))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axis.set_minor_formatter(NullFormatter())
    tidy(axes)


_DRAWINGS: dict[str, Callable[[Axes, Finding], None]] = {
    "synonyms": _draw_synonyms,
    "long_tail": _draw_long_tail,
    "thirds": draw_thirds,
    "photos_a_user": _draw_users,
}
