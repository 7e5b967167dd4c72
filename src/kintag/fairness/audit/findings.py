"""What an audit says: seven checks, each made of findings with evidence and a remedy."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np

from kintag.arrays import Integers

Verdict = Literal["clean", "problem", "partly measured", "not measured", "for review"]
Row: TypeAlias = Mapping[str, str | int | float | None]
"""One line of a table, by column. A float is a share, from 0 to 1."""

TITLES = {
    "ambiguity": "Ambiguous tags",
    "popularity": "Popularity bias",
    "quality": "Image size and quality",
    "metadata": "Metadata",
    "diversity": "Diversity",
    "unseen": "Tags that cannot be seen",
    "licenses": "Licences",
}
"""The checks, in the order of the paper's section 3.2."""

_POINTS = 60


@dataclass(frozen=True)
class Example:
    """Photos that show a finding."""

    caption: str
    paths: Sequence[str]


@dataclass(frozen=True)
class Finding:
    """One measurement: in words, as `figures`, and in detail as `rows`, the weightiest first."""

    verdict: Verdict
    evidence: str
    remedy: str = ""
    figures: Mapping[str, Any] = field(default_factory=dict)
    rows: Sequence[Row] = ()
    examples: Sequence[Example] = ()


Check: TypeAlias = dict[str, Finding]


def judged(
    problem: bool,
    evidence: str,
    remedy: str,
    figures: Mapping[str, Any],
    rows: Sequence[Row] = (),
    examples: Sequence[Example] = (),
    *,
    whole: bool = True,
) -> Finding:
    """A finding that was measured. Unless on the `whole` collection, it cannot be clean."""
    verdict: Verdict = "problem" if problem else "clean" if whole else "partly measured"
    return Finding(verdict, evidence, remedy if problem else "", figures, rows, examples)


def unmeasured(what: str, cause: str, remedy: str = "") -> Finding:
    """A finding that could not be measured."""
    return Finding("not measured", f"{what}: not measured, because {cause}.", remedy)


def percent(share: float) -> str:
    """A share to a tenth of a percent, or finer where that would make it look like none or all."""
    return f"{share:.2%}" if 0 < min(abs(share), 1 - share) < 0.001 else f"{share:.1%}"


def ranking(counts: Integers) -> dict[str, list[int]]:
    """Points of the curve of `counts`, which fall, at ranks that are even on a log scale."""
    ranks = np.unique(np.geomspace(1, len(counts), _POINTS).round().astype(int))
    return {"ranks": ranks.tolist(), "photos": counts[ranks - 1].tolist()}


def verdict_of(check: Check) -> Verdict:
    """A check is clean only if every part of it was measured and found so."""
    verdicts = {finding.verdict for finding in check.values()} - {"for review"}
    if "problem" in verdicts:
        return "problem"
    return verdicts.pop() if len(verdicts) == 1 else "partly measured"


@dataclass(frozen=True)
class Audit:
    """The audit of one collection."""

    name: str
    library: bool
    """Whether it is a folder of photos."""
    photos: int
    tags: int
    annotations: int
    train: int | None
    test: int | None
    checks: dict[str, Check]
    """By the keys of `TITLES`."""
    skipped: dict[str, str]
    """Why each photo that could not be read is left out."""

    @property
    def photos_a_tag(self) -> float | None:
        """The paper's I/T."""
        return self.annotations / self.tags if self.tags else None

    def figure(self, check: str, finding: str, name: str) -> Any:
        """One figure of a finding, or None if that was not measured."""
        found = self.checks[check].get(finding)
        return found.figures.get(name) if found else None

    def as_json(self) -> dict[str, Any]:
        """Everything as plain data, with shares from 0 to 1."""
        checks = {
            name: {
                "verdict": verdict_of(check),
                "findings": {part: _plain(finding) for part, finding in check.items()},
            }
            for name, check in self.checks.items()
        }
        return vars(self) | {"photos_a_tag": self.photos_a_tag, "checks": checks}


def _plain(finding: Finding) -> dict[str, Any]:
    return vars(finding) | {"examples": [asdict(example) for example in finding.examples]}
