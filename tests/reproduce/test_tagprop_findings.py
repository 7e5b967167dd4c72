import numpy as np

from kintag.evaluate.measures import Measures
from kintag.evaluate.resampling import Estimate
from kintag.reproduce.tagprop import paper
from kintag.reproduce.tagprop.findings import findings
from kintag.reproduce.tagprop.outcome import SIZES, VARIANTS, Outcome

NOISE = np.random.default_rng(0)


def measured(value):
    """Measures whose resamples scatter by a tenth of a point."""
    values = value + np.r_[0, NOISE.normal(0, 0.001, 200)]
    return Measures({name: Estimate(values) for name in paper.MEASURES}, {})


def outcome(changes=(), sign=1, best=200, theta=(5, 3, 1, 0, 0)):
    """The paper's own results, with curves that follow its text if `sign` is 1."""
    tables = [
        {model: v for (row, model), v in paper.published(n).items() if row == "mAP"}
        for n in (1, 2, 3)
    ]
    for table, model, value in changes:
        tables[table - 1][model] = value

    def point(variant, size):
        lacking = (not variant.sigmoid) + (variant.combine == "equal")
        return measured(0.46 - 0.03 * sign * lacking - 0.01 * (size != best))

    return Outcome(
        [{model: measured(value) for model, value in table.items()} for table in tables],
        {variant: {size: point(variant, size) for size in SIZES} for variant in VARIANTS},
        dict(zip(["gist", "dense-sift", "rgb", "lab", "hsv"], theta, strict=True)),
        {},
        np.empty((0, 0)),
    )


def test_the_papers_own_numbers_bear_out_every_finding():
    assert [finding.verdict for finding in findings(outcome())] == ["held"] * 8


def test_opposite_numbers_bear_out_none():
    harmful_tags = [(n, s, 0.1) for n in (2, 3) for s in ("v+t", "p+t", "v+p+t")]
    changes = [(1, "rank", 0.40), (1, "svm", 0.39), (3, "v", 0.45), *harmful_tags]
    found = findings(outcome(changes, sign=-1, best=50, theta=(1, 1, 2, 2, 2)))
    assert [finding.verdict for finding in found] == ["did not hold"] * 8


def test_a_lead_within_the_noise_is_no_win():
    verdicts = {f.claim: f.verdict for f in findings(outcome([(1, "svm", 0.466)]))}
    assert verdicts["The SVM wins on clean labels."] == "partly held"
