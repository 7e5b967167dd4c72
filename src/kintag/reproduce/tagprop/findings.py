"""Whether each of the paper's conclusions holds in the measured numbers.

One model beats another if the 95% interval of their paired difference lies above 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from kintag.evaluate.measures import Measures
from kintag.reproduce.tagprop import paper
from kintag.reproduce.tagprop.outcome import SIZES, Outcome, Variant

_ABOUT_EQUAL = 0.015
_NEGLIGIBLE_SHARE = 0.01


@dataclass(frozen=True)
class Check:
    """One part of a finding, with the numbers that decide it."""

    evidence: str
    holds: bool


@dataclass(frozen=True)
class Finding:
    """A conclusion of the paper."""

    claim: str
    checks: Sequence[Check]

    @property
    def verdict(self) -> str:
        """`held` if every check does, `did not hold` if none does, and else `partly held`."""
        holding = sum(check.holds for check in self.checks)
        if holding == len(self.checks):
            return "held"
        return "partly held" if holding else "did not hold"


def findings(outcome: Outcome) -> list[Finding]:
    """The paper's findings, in its order."""
    clean, with_tags, noisy = outcome.tables
    return [
        Finding("Sigmoids help iAP.", [_sigmoids(outcome, w) for w in paper.NEIGHBOURS]),
        Finding(
            "A learned combination of distances beats their equal sum.",
            [_combination(outcome, weights) for weights in paper.NEIGHBOURS],
        ),
        Finding("The learned weights are sparse, and led by Gist and SIFT.", _weights(outcome)),
        Finding("Rank and distance weights do about equally well.", [_about_equal(clean)]),
        Finding("K of 200 to 500 is best for distance weights.", [_best_size(outcome)]),
        Finding(
            "The SVM wins on clean labels.",
            [_beats(f"SVM over {w} weights", clean["svm"], clean[w]) for w in paper.NEIGHBOURS],
        ),
        Finding(
            "TagProp wins on noisy labels.",
            [
                _beats(f"{w.title()} weights over SVM v", noisy[w], noisy["v"])
                for w in paper.NEIGHBOURS
            ],
        ),
        Finding(
            "Tags as features help.",
            [
                _beats(f"{base}+t over {base}, {labels} labels", table[f"{base}+t"], table[base])
                for labels, table in (("clean", with_tags), ("noisy", noisy))
                for base in ("v", "p", "v+p")
            ],
        ),
    ]


def _beats(what: str, first: Measures, second: Measures, measure: str = "mAP") -> Check:
    gain = first.averages[measure] - second.averages[measure]
    low, high = gain.interval(lowest=-1)
    evidence = f"{what}: {100 * gain.value:+.1f} {measure} ({100 * low:+.1f} to {100 * high:+.1f})"
    return Check(evidence, low > 0)


def _sigmoids(outcome: Outcome, weights: str) -> Check:
    size = paper.NEIGHBOURS[weights]
    with_them, without = (
        outcome.curves[Variant(weights, "learned", s)][size] for s in (True, False)
    )
    return _beats(f"{weights.title()} weights, K = {size}", with_them, without, "iAP")


def _combination(outcome: Outcome, weights: str) -> Check:
    # The equal sum gets its best K on the test half, which can only count against the finding.
    equal = outcome.curves[Variant(weights, "equal", True)]
    best = max(SIZES, key=lambda size: _map(equal[size]))
    what = f"{weights.title()} weights over the equal sum at its best K, {best}"
    return _beats(what, outcome.tables[0][weights], equal[best])


def _weights(outcome: Outcome) -> list[Check]:
    total = sum(outcome.theta.values()) or 1
    shares = {name: theta / total for name, theta in outcome.theta.items()}
    unused = sum(share < _NEGLIGIBLE_SHARE for share in shares.values())
    leading = sum(share for name, share in shares.items() if name == "gist" or "sift" in name)
    return [
        Check(
            f"{unused} of {len(shares)} distances get under {_NEGLIGIBLE_SHARE:.0%} of the weight "
            "(sparse: a third or more; the paper has 8)",
            3 * unused >= len(shares),
        ),
        Check(f"Gist and SIFT get {leading:.0%} of it (leading: over half)", leading > 0.5),
    ]


def _about_equal(clean: dict[str, Measures]) -> Check:
    gap = _map(clean["rank"]) - _map(clean["distance"])
    evidence = f"Rank minus distance: {100 * gap:+.1f} mAP (equal: within {100 * _ABOUT_EQUAL:.1f})"
    return Check(evidence, abs(gap) <= _ABOUT_EQUAL)


def _best_size(outcome: Outcome) -> Check:
    curve = {
        size: _map(m) for size, m in outcome.curves[Variant("distance", "learned", True)].items()
    }
    values = ", ".join(f"{100 * value:.1f} at {size}" for size, value in curve.items())
    return Check(f"mAP by K: {values}", 200 <= max(curve, key=curve.__getitem__) <= 500)


def _map(measures: Measures) -> float:
    return measures.averages["mAP"].value
