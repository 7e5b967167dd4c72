"""Audits as one HTML page that needs no other file."""

from collections.abc import Sequence
from pathlib import Path

from kintag.drafts import drafting
from kintag.errors import UnreadableFileError
from kintag.fairness.audit.charts import chart_of
from kintag.fairness.audit.findings import TITLES, Audit, verdict_of
from kintag.fairness.audit.tables import cell, summary_row
from kintag.reports.page import render
from kintag.reports.pictures import photo_address


def write_report(audits: Sequence[Audit], path: Path) -> None:
    """Write the page, with charts and the example photos inside it."""
    values = {"audits": audits, "titles": TITLES}
    page = render(
        "kintag.fairness.audit",
        values,
        cell=cell,
        drawing=chart_of,
        summary=summary_row,
        thumbnails=_thumbnails,
        verdict=verdict_of,
    )
    with drafting(path) as draft:
        draft.write_text(page, "utf-8")


def _thumbnails(paths: Sequence[str]) -> dict[str, str]:
    """Each readable photo's address, by its path. Examples may lie outside the sample."""
    addresses = {}
    for path in paths:
        try:
            addresses[path] = photo_address(path)
        except UnreadableFileError:
            continue
    return addresses
