"""Problem 2: a few tags are so common that promoting them raises a score."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from kintag.arrays import Integers
from kintag.fairness.audit.findings import Check, Finding, Row, judged, percent, ranking, unmeasured
from kintag.fairness.audit.pixels import Pixels
from kintag.fairness.audit.subject import GUESSES, Subject

if TYPE_CHECKING:
    from kintag.evaluate.resampling import Estimate

THIRDS = ("popular", "medium", "unpopular")
_LOPSIDED = 0.5
"""The popular third's share of the annotations, from which it outweighs the other two."""
_REMEDY = "Report scores on the middle third of the tags too, as `kintag build aia` provides."


def check_popularity(subject: Subject, pixels: Pixels) -> Check:
    """The long tail, what guessing scores, and the paper's experiment."""
    if len(subject.tags) <= GUESSES:
        few = f"there are no more than {GUESSES} tags"
        names = {"long_tail": "The long tail", "guessing": "Guessing", "thirds": "The thirds"}
        return {name: unmeasured(what, few) for name, what in names.items()}
    return {
        "long_tail": _long_tail(subject),
        "guessing": _guessing(subject),
        "thirds": _experiment(pixels),
    }


def thirds(count: int) -> dict[str, Integers]:
    """The ranks of the popular, the medium and the unpopular tags among `count`."""
    return dict(zip(THIRDS, np.array_split(np.arange(count), 3), strict=True))


def _long_tail(subject: Subject) -> Finding:
    counts = subject.counts[subject.by_count]
    shares = {
        name: counts[ranks].sum() / counts.sum() for name, ranks in thirds(len(counts)).items()
    }
    once = np.mean(counts == 1)
    return judged(
        bool(shares["popular"] > _LOPSIDED),
        f"The popular third of the tags has {percent(shares['popular'])} of the annotations, and "
        f"the unpopular third {percent(shares['unpopular'])}. Photos a tag: a median of "
        f"{counts[len(counts) // 2]:,}, and at most {counts[0]:,}. Used once: {percent(once)}.",
        _REMEDY,
        shares | {"used_once": once, "curve": ranking(counts)},
    )


def _guessing(subject: Subject) -> Finding:
    """The score of giving every test photo the training photos' commonest tags."""
    trial = subject.trial()
    taught, true = (trial.labels[side].sum(axis=0) for side in (trial.train, trial.test))
    if not (taught.any() and true.any()):
        return unmeasured("Guessing", "the training or the test photos have no tags")
    guesses = np.argsort(-taught, kind="stable")[:GUESSES]
    hits = true[guesses]
    precision, recall = hits.mean() / len(trial.test), hits.sum() / true.sum()
    chance = GUESSES / len(subject.tags)
    # Averaged over tags, a guessed tag has recall 1, and every other scores nothing.
    by_tag = np.array([hits.sum() / len(trial.test), np.count_nonzero(hits)]) / np.sum(true > 0)
    tags = subject.tags[guesses].to_list()
    return judged(
        bool(recall > 2 * chance),
        f"Always guessing {', '.join(tags)} is right {percent(precision)} of the time and finds "
        f"{percent(recall)} of the test photos' tags, where {GUESSES} tags at random find "
        f"{percent(chance)}. Averaged over tags, it scores P {percent(by_tag[0])} and "
        f"R {percent(by_tag[1])}.",
        "Average over tags, not over photos, and print this baseline beside every score.",
        {"tags": tags, "precision": precision, "recall": recall, "chance": chance}
        | {f"P@{GUESSES}": by_tag[0], f"R@{GUESSES}": by_tag[1]},
    )


def _experiment(pixels: Pixels) -> Finding:
    """Figure 1, right: JEC annotates with each third alone, and is scored on that third."""
    if (jec := pixels.jec) is None:
        return unmeasured("JEC's score on each third of the tags", pixels.why_no_jec)
    photos, count = jec.truth.shape
    subsets = {"entire": np.arange(count)} | thirds(count)
    rates = {name: jec.rates(tags) for name, tags in subsets.items()}
    f1 = {name: found[f"F1@{GUESSES}"] for name, found in rates.items()}
    leads = {f"{a} over {b}": f1[a] - f1[b] for a, b in [("popular", "entire"), *pairwise(THIRDS)]}
    exploitable = _is_positive(leads["popular over entire"])
    entire, popular, medium, unpopular = (percent(score.value) for score in f1.values())
    effect = "raises" if exploitable else "does not clearly raise"
    rows: list[Row] = [
        {"annotating with": name, "tags": len(subsets[name]), **_values(found)}
        for name, found in rates.items()
    ]
    figures = {
        "train": jec.taught.shape[0],
        "test": photos,
        "leads": {name: {"F1": e.value, "interval": e.interval(-1)} for name, e in leads.items()},
        "held": all(map(_is_positive, leads.values())),
    }
    return judged(
        exploitable,
        f"JEC, trained on {figures['train']:,} photos and tested on {photos:,}, scores F1 "
        f"{entire} with all {count:,} tags, and {popular}, {medium} and {unpopular} with the "
        f"popular, medium and unpopular thirds. Keeping to popular tags {effect} its score."
        + ("" if pixels.described_all else " That is on a sample; --sample N takes more."),
        _REMEDY,
        figures,
        rows,
        whole=pixels.described_all,
    )


def _values(rates: dict[str, "Estimate"]) -> dict[str, float]:
    return {measure: estimate.value for measure, estimate in rates.items()}


def _is_positive(difference: "Estimate") -> bool:
    return difference.interval(-1)[0] > 0
