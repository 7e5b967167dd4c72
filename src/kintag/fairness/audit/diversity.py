"""Problem 5: photos that are not independent, above all across the split."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from kintag.arrays import Integers
from kintag.collection.labels import set_numbers
from kintag.collection.splits import FEWEST_USERS
from kintag.fairness.audit.findings import (
    Check,
    Example,
    Finding,
    judged,
    percent,
    ranking,
    unmeasured,
)
from kintag.fairness.audit.inflation import Inflation, cooccurrence_inflation
from kintag.fairness.audit.pixels import Pixels
from kintag.fairness.audit.sampling import in_runs
from kintag.fairness.audit.subject import Subject, Trial
from kintag.fairness.build.recipes import AiaRecipe

PHOTOS_A_USER = AiaRecipe.photos_per_user

_MUCH_BULK = 0.2
_LABELS_SAMPLED = 40_000
_USERS_SHOWN = 10
_GROUPS_SHOWN, _COPIES_SHOWN = 8, 4
_NO_USERS = "no photo names its photographer"


def check_diversity(subject: Subject, pixels: Pixels) -> Check:
    """Who took and tagged how much, what the two sides share, and what that is worth."""
    if subject.user_names.is_null().all():
        by_user = {
            "photos_a_user": unmeasured("Photos a user", _NO_USERS),
            "bulk_tagging": unmeasured("Bulk tagging", _NO_USERS),
            "shared_users": unmeasured("Photographers in both train and test", _NO_USERS),
        }
    else:
        by_user = {
            "photos_a_user": _photos_a_user(subject),
            "bulk_tagging": _bulk_tagging(subject),
            "shared_users": _shared_users(subject, pixels),
        }
    return by_user | {
        "near_duplicates": _near_duplicates(subject, pixels),
        "shared_near_duplicates": _shared_near_duplicates(subject, pixels),
    }


def _photos_a_user(subject: Subject) -> Finding:
    users = subject.user_names.drop_nulls().value_counts(name="photos")
    users = users.sort("photos", "user", descending=[True, False])
    counts = users["photos"].to_numpy().astype(int)
    beyond = np.maximum(counts - PHOTOS_A_USER, 0)
    figures = {
        "users": len(counts),
        "most": int(counts[0]),
        "median": int(np.median(counts)),
        "users_over_limit": int(np.count_nonzero(beyond)),
        "photos_over_limit": beyond.sum() / counts.sum(),
        "curve": ranking(counts),
    }
    return judged(
        bool(beyond.any()),
        f"Photographers: {len(counts):,}. Photos each: a median of {figures['median']:,}, and "
        f"at most {counts[0]:,}. A limit of {PHOTOS_A_USER} each would take out "
        f"{percent(figures['photos_over_limit'])} of their photos.",
        f"Keep {PHOTOS_A_USER} photos a user, as `kintag build aia` does.",
        figures,
        users.filter(pl.col("photos") > PHOTOS_A_USER).head(_USERS_SHOWN).to_dicts(),
        whole=not subject.user_names.has_nulls(),
    )


def _bulk_tagging(subject: Subject) -> Finding:
    """Photos with exactly the tags of another by their user. One tag alone repeats by chance."""
    labels, sets = subject.labels, set_numbers(subject.labels)
    photos = pl.DataFrame({"user": subject.user_names, "set": sets, "tags": subject.sizes})
    photos = photos.with_columns(side=subject.collection.column("split", pl.String))
    tagged = photos.with_row_index().filter(pl.col("user").is_not_null(), pl.col("tags") > 0)
    if tagged.is_empty():
        return unmeasured("Bulk tagging", "no tagged photo names its photographer")
    batches = (
        tagged.filter(pl.col("tags") > 1)
        .group_by("user", "set")
        .agg(pl.col("index").min(), photos=pl.len(), sides=pl.col("side").n_unique())
        .filter(pl.col("photos") > 1)
    )
    share = (int(batches["photos"].sum()) - len(batches)) / len(tagged)
    largest = batches.sort("photos", "index", descending=[True, False]).head(_USERS_SHOWN)
    contained = subject.given is not None and not (batches["sides"] > 1).any()
    return judged(
        share > _MUCH_BULK and not contained,
        f"{percent(share)} of the tagged photos repeat all the tags of another by the same user."
        + (" No such batch spans the split." if contained and share else ""),
        "Keep one photo of each such batch, or at least keep the batch on one side of the split.",
        {"repeated": share, "batches": len(batches)},
        [
            {"user": user, "photos": count, "tags": ", ".join(subject.tags[labels[[row]].indices])}
            for user, _, row, count, _ in largest.iter_rows()
        ],
        whole=not subject.user_names.has_nulls(),
    )


def _shared_users(subject: Subject, pixels: Pixels) -> Finding:
    trial, users = subject.trial(), subject.users
    if not (len(trial.train) and len(trial.test)):
        return unmeasured("Photographers in both train and test", "one of the two has no tags")
    leaking = _leaking(trial, users)
    share, count = len(leaking) / len(trial.test), len(np.unique(users[leaking]))
    finding = judged(
        bool(count),
        f"Photographers in both train and test: {count:,}, with {percent(share)} of the test "
        f"photos.{_split_words(subject)}",
        "Split by photographer, as `kintag build` does.",
        {"users": count, "test_photos": share},
        whole=not subject.user_names.has_nulls() and _is_no_luck(subject, users),
    )
    if not count:
        return finding
    if subject.user_names.drop_nulls().n_unique() < FEWEST_USERS:
        return _with_inflation(finding, [], "there are too few photographers")
    rows = in_runs(subject.collection, np.arange(len(users)), _LABELS_SAMPLED)
    trials = [cooccurrence_inflation(subject.trial(rows), users)]
    return _with_inflation(finding, [*trials, pixels.inflation("user")])


def _near_duplicates(subject: Subject, pixels: Pixels) -> Finding:
    if pixels.copies is None:
        return unmeasured("Near-duplicates", pixels.why_none)
    groups = _groups(subject, pixels.copies, pixels.searched)
    spare = sum(map(len, groups)) - len(groups)
    return judged(
        bool(groups),
        f"Near-duplicates in {pixels.scope(len(pixels.searched))}: {spare:,} could go"
        + (f", from {len(groups):,} group{'s' * (len(groups) > 1)}." if groups else "."),
        "Keep one photo of each group.",
        {"photos": len(pixels.searched), "spare": spare, "groups": groups},
        [{"photos": len(group), "copies": ", ".join(group)} for group in groups],
        _examples(subject, groups),
        whole=pixels.searched_all,
    )


def _shared_near_duplicates(subject: Subject, pixels: Pixels) -> Finding:
    what = "Near-duplicates in both train and test"
    if pixels.copies is None:
        return unmeasured(what, pixels.why_none)
    trial = subject.trial(pixels.searched)
    if not (len(trial.train) and len(trial.test)):
        return unmeasured(what, "one of the two has no tags")
    leaking = _leaking(trial, pixels.copies)
    share = len(leaking) / len(trial.test)
    finding = judged(
        bool(len(leaking)),
        f"Test photos with a near-duplicate in training: {len(leaking):,} of the "
        f"{len(trial.test):,} searched ({percent(share)}).{_split_words(subject)}",
        "Keep each group on one side of the split, as `kintag build` does.",
        {"test_photos": share, "ids": subject.ids[leaking].to_list()},
        whole=pixels.searched_all and _is_no_luck(subject, pixels.copies),
    )
    if not len(leaking):
        return finding
    # Copies are few, so the labels' experiment must test them all to see them.
    by_labels = cooccurrence_inflation(trial, pixels.copies, most_tested=len(trial.test))
    return _with_inflation(finding, [by_labels, pixels.inflation("copies")])


def _is_no_luck(subject: Subject, groups: Integers) -> bool:
    """Whether the split is the collection's own, or no random one could divide a group."""
    return subject.given is not None or len(np.unique(groups)) == len(groups)


def _split_words(subject: Subject) -> str:
    return "" if subject.given else " There is no split, so a random one stands in."


def _leaking(trial: Trial, groups: Integers) -> Integers:
    """The test photos whose group has training photos."""
    return trial.test[np.isin(groups[trial.test], groups[trial.train])]


def _with_inflation(
    finding: Finding, trials: Sequence[Inflation | None], cause: str = "too few photos have tags"
) -> Finding:
    measured = [trial for trial in trials if trial]
    rows = [trial.row() for trial in measured]
    gains = " and ".join(
        f"{t.measure} of {t.model} from {percent(t.apart.value)} to {percent(t.shared.value)}"
        for t in measured
    )
    words = (
        f"Sharing them takes {gains}."
        if rows
        else f"What that adds to a score is unknown: {cause}."
    )
    return replace(finding, evidence=f"{finding.evidence} {words}", rows=rows)


def _groups(subject: Subject, copies: Integers, rows: Integers) -> list[list[str]]:
    """The ids in each group of near-duplicates, the largest first."""
    photos = pl.DataFrame({"id": subject.ids[rows], "group": copies[rows]})
    groups = photos.filter(pl.col("group").is_duplicated()).group_by("group", maintain_order=True)
    return sorted(groups.agg("id")["id"].to_list(), key=len, reverse=True)


def _examples(subject: Subject, groups: list[list[str]]) -> list[Example]:
    return [
        Example(
            f"{len(ids)} copies",
            subject.paths.filter(subject.ids.is_in(ids))[:_COPIES_SHOWN].to_list(),
        )
        for ids in groups[:_GROUPS_SHOWN]
    ]
