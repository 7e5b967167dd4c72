"""Our tables beside the paper's, as plain data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, TypeAlias

from kintag.evaluate.recommendation.aspects import Aspects
from kintag.fairness.aspects.merging import PAPER, summarise
from kintag.fairness.audit.findings import Audit, Row
from kintag.fairness.audit.subject import Subject
from kintag.fairness.audit.tables import summary_row
from kintag.reproduce.fair_collections import paper
from kintag.reproduce.fair_collections.synonyms import fate, top_pairs, used_together

Results: TypeAlias = dict[str, Any]

TABLES = {
    "table1": "Table 1. The collections",
    "table2": "Table 2. Top synonym pairs",
    "paper_pairs": "The paper's pairs here",
    "ambiguous": "Figure 1, left. What has a synonym",
    "thirds": "Figure 1, right. JEC with each third of the tags",
    "table3": "Table 3. Collections for tag recommendation",
    "aspects": "Section 4.3. The test photos' aspects",
    "together": "Section 4.2. Synonyms used together",
}
"""The results that are lists of rows, with their titles."""


def results(
    subjects: Mapping[str, Subject], audits: Sequence[Audit], aspects: Mapping[str, Aspects]
) -> Results:
    """All `TABLES`, with shares from 0 to 1, and the `verdicts` on Figure 1's experiment."""
    clustered = {name: _aspects_of(subject, aspects) for name, subject in subjects.items()}
    table3 = [_table3_row(audit, clustered[audit.name]) for audit in audits if audit.test]
    return {
        "table1": list(_table1(audits)),
        "table2": [_table2_row(audit) for audit in audits],
        "paper_pairs": [
            {"Collection": audit.name, "Pair": pair, "Here": fate(pair, audit)}
            for audit in audits
            for pair in _published_pairs(audit)
        ],
        "ambiguous": [
            {"Collection": audit.name}
            | {
                p: audit.figure("ambiguity", "synonyms", p)
                for p in ("tags", "annotations", "photos")
            }
            | {"tags, with the offered pairs": audit.figure("ambiguity", "offered", "tags")}
            for audit in audits
        ],
        "thirds": [
            {"Collection": audit.name, **row}
            for audit in audits
            for row in audit.checks["popularity"]["thirds"].rows
        ],
        "verdicts": {audit.name: _verdict(audit) for audit in audits},
        "table3": [*table3, *map(_theirs, paper.TABLE_3)],
        "aspects": _aspect_rows({name: found for name, found in clustered.items() if found}),
        "together": [row for audit in audits for row in used_together(subjects[audit.name], audit)],
    }


def _theirs(row: Row) -> Row:
    return {**row, "Collection": f"paper: {row['Collection']}"}


def _table1(audits: Sequence[Audit]) -> Iterator[Row]:
    """Each of ours above its counterpart, and then the paper's other rows."""
    remaining = dict(paper.TABLE_1)
    for audit in audits:
        yield summary_row(audit)
        if published := remaining.pop(paper.counterpart(audit.name) or "", None):
            yield _theirs(published)
    yield from map(_theirs, remaining.values())


def _published_pairs(audit: Audit) -> Sequence[str]:
    return paper.TABLE_2.get(paper.counterpart(audit.name) or "", ())


def _table2_row(audit: Audit) -> Row:
    ours, theirs = ", ".join(top_pairs(audit)), ", ".join(_published_pairs(audit))
    return {"Collection": audit.name, "Ours": ours or "none", "Paper": theirs}


def _verdict(audit: Audit) -> dict[str, Any]:
    finding = audit.checks["popularity"]["thirds"]
    leads = finding.figures.get("leads")
    if not leads:
        verdict = "not measured"
    elif any(lead["interval"][1] < 0 for lead in leads.values()):
        verdict = "did not hold"
    else:
        verdict = "held" if finding.figures["held"] else "undecided"
    return {"verdict": verdict, "evidence": finding.evidence, **finding.figures}


def _aspects_of(subject: Subject, aspects: Mapping[str, Aspects]) -> list[Aspects]:
    """The aspects of the collection's test photos, as far as there are any."""
    tested = subject.ids.filter(subject.given[1]).to_list() if subject.given else []
    return [aspects[photo] for photo in tested if photo in aspects and aspects[photo].groups]


def _table3_row(audit: Audit, aspects: Sequence[Aspects]) -> Row:
    sources = " and ".join(sorted({photo.source for photo in aspects}))
    return {
        "Collection": audit.name,
        "Training": audit.train,
        "Test": audit.test,
        "Tags": audit.tags,
        "Free": summary_row(audit)["Free"],
        "Ground truth": f"clustered tags ({sources})" if aspects else "tags",
    }


def _aspect_rows(clustered: Mapping[str, Sequence[Aspects]]) -> list[Row]:
    if not clustered:
        return []
    summaries = {name: summarise(p.groups for p in photos) for name, photos in clustered.items()}
    # A float in a row is a share, so the means go in as text.
    return [
        {"Collection": name}
        | {
            field.replace("_", " "): f"{value:.2f}" if "_a" in field else value
            for field, value in asdict(summary).items()
        }
        for name, summary in (summaries | {"paper: Flickr-PTR": PAPER}).items()
    ]
