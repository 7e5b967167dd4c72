"""From collections to the report."""

import json
from collections.abc import Sequence
from pathlib import Path

from kintag.errors import KintagError
from kintag.evaluate.recommendation.aspects import read_aspects
from kintag.fairness.audit.findings import Audit
from kintag.fairness.audit.run import audit_subjects, open_subjects
from kintag.fairness.audit.tables import cell
from kintag.progress import Progress, silent
from kintag.reports.page import render
from kintag.reproduce import REPORT, RESULTS
from kintag.reproduce.fair_collections import figures
from kintag.reproduce.fair_collections.results import TABLES, Results, results

SAMPLE = 25_000
"""More photos than any benchmark in the paper's experiment has."""


def reproduce_fair_collections(
    sources: Sequence[str | Path],
    out: Path,
    *,
    review: Path | None = None,
    aspects: Path | None = None,
    sample: int | None = None,
    progress: Progress = silent,
) -> Results:
    """Compute the paper's tables and figure, and write the report and its JSON into `out`.

    JEC runs on at most `sample` photos of each collection that has image files. `aspects` is the
    file with the grouped tags of one collection's test photos.
    """
    grouped = read_aspects(aspects) if aspects else {}
    subjects = open_subjects(sources, "tags", progress)
    out.mkdir(parents=True, exist_ok=True)
    audits = audit_subjects(subjects, review, SAMPLE if sample is None else sample, progress)
    found = results(subjects, audits, grouped)
    if grouped and not found["aspects"]:
        raise KintagError(f"{aspects} names no test photo of these collections.")
    found["skipped"] = {photo: cause for audit in audits for photo, cause in audit.skipped.items()}
    (out / RESULTS).write_text(json.dumps(found, indent=1, ensure_ascii=False), "utf-8")
    (out / REPORT).write_text(_report(found, audits), "utf-8")
    return found


def _report(found: Results, audits: Sequence[Audit]) -> str:
    tagged = [audit for audit in audits if audit.tags]
    charts = {
        "ambiguous": [figures.ambiguity(tagged)] if tagged else [],
        "thirds": [figures.popularity(a) for a in audits if a.checks["popularity"]["thirds"].rows],
    }
    values = {"results": found, "titles": TABLES, "charts": charts}
    return render("kintag.reproduce.fair_collections", values, cell=cell)
