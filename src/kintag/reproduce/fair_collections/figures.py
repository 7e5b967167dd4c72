"""Figure 1."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from kintag.fairness.audit.charts import AMBIGUOUS, draw_thirds
from kintag.fairness.audit.findings import Audit
from kintag.reports.charts import draw_shares

_SIZE = (5.4, 3.2)


def ambiguity(audits: Sequence[Audit]) -> Figure:
    """The left half: each collection's ambiguous tags, annotations and photos."""
    figure = Figure((max(_SIZE[0], 1.3 * len(audits)), _SIZE[1]), layout="constrained")
    shares = {
        part: [audit.figure("ambiguity", "synonyms", part) for audit in audits]
        for part in AMBIGUOUS
    }
    draw_shares(figure.add_subplot(), [audit.name for audit in audits], shares)
    return figure


def popularity(audit: Audit) -> Figure:
    """The right half, for one collection: JEC with each subset of the tags."""
    figure = Figure(_SIZE, layout="constrained")
    axes = figure.add_subplot()
    draw_thirds(axes, audit.checks["popularity"]["thirds"])
    axes.set_xlabel(audit.name, parse_math=False)
    return figure
