"""What `kintag audit` says."""

from collections.abc import Iterator, Sequence
from textwrap import fill, indent

from kintag.cli.summary import count
from kintag.cli.terminal import aligned
from kintag.fairness.audit.findings import TITLES, Audit, Finding, Row, verdict_of
from kintag.fairness.audit.tables import cell, summary_row

_WIDTH = 100
_ROWS, _TAGS_TO_FIX = 5, 50
_LONGEST_CELL = 60
_MARKS = {
    "clean": "+",
    "problem": "!",
    "partly measured": "~",
    "not measured": "?",
    "for review": "*",
}


def audit_lines(audits: Sequence[Audit]) -> Iterator[str]:
    """Each audit, and then Table 1. A library's tags to fix are listed at length."""
    for audit in audits:
        yield f"{audit.name}: {count(audit.photos, 'photo')}, {count(audit.tags, 'tag')}"
        for number, (name, title) in enumerate(TITLES.items(), 1):
            yield from ["", f"{number}. {title}: {verdict_of(audit.checks[name])}"]
            rows = _TAGS_TO_FIX if audit.library and name == "ambiguity" else _ROWS
            for finding in audit.checks[name].values():
                yield from _finding(finding, rows)
        yield ""
    yield table([summary_row(audit) for audit in audits])


def table(rows: Sequence[Row], longest: int = _WIDTH) -> str:
    """Rows under their columns' names, in cells of at most `longest` characters."""
    cells = [[_short(cell(value), longest) for value in row.values()] for row in rows]
    return aligned([list(rows[0]), *cells])


def _finding(finding: Finding, most: int) -> Iterator[str]:
    yield _paragraph(finding.evidence, f"  {_MARKS[finding.verdict]} ")
    if finding.rows:
        yield indent(table(finding.rows[:most], _LONGEST_CELL), " " * 6)
    if len(finding.rows) > most:
        yield f"      and {len(finding.rows) - most:,} more (--json lists them all)"
    if finding.remedy:
        yield _paragraph(f"Remedy: {finding.remedy}", " " * 4)


def _paragraph(text: str, start: str) -> str:
    return fill(text, _WIDTH, initial_indent=start, subsequent_indent=" " * 4)


def _short(text: str, longest: int) -> str:
    """The end of a path and the start of a list both matter, so the middle goes."""
    half = longest // 2
    return text if len(text) <= longest else f"{text[: half - 3]}...{text[-half:]}"
