"""Audits side by side as the paper's Table 1, and any table's cells as text."""

from kintag.fairness.audit.findings import Audit, Row, percent
from kintag.fairness.audit.metadata import COVERED


def summary_row(audit: Audit) -> Row:
    """A row of Table 1. None stands for what was not measured."""
    coverage = (audit.figure("metadata", "coverage", name) for name in ("time", "place"))
    free = {"clean": "yes", "problem": "no"}.get(audit.checks["licenses"]["free"].verdict)
    side = audit.figure("quality", "size", "mean_side")
    return {
        "Collection": audit.name,
        "Images": audit.photos,
        "Tags": audit.tags,
        "Ambiguity": audit.figure("ambiguity", "synonyms", "tags"),
        "Time/Loc": "yes" if min(coverage) >= COVERED else "no",
        "Free": free,
        "Size": side and round(side),
        "Train": audit.train,
        "Test": audit.test,
        "I/T": audit.photos_a_tag and round(audit.photos_a_tag),
    }


def cell(value: str | int | float | None) -> str:
    """A value of a `Row`, for people to read."""
    if value is None:
        return "?"
    if isinstance(value, str):
        return value
    return percent(value) if isinstance(value, float) else f"{value:,}"
