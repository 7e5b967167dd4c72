"""From users' tags to the classes of an annotation collection (section 3.3, "Removing Noise")."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import polars as pl

from kintag.arrays import Integers, Mask
from kintag.collection.labels import ones_at
from kintag.collection.splits import FEWEST_USERS
from kintag.fairness.build.places import in_one_spot
from kintag.fairness.build.recipes import AiaRecipe
from kintag.fairness.build.selection import Selection
from kintag.fairness.review_file import BY_REVIEW, Verdicts, commonest, verdicts_for
from kintag.tags.kinds import unseen_kind
from kintag.tags.spelling import key

_NOISE = "camera", "award", "group"
_REMOVALS = {
    "Remove place tags": ("place",),
    "Remove time tags": ("time",),
    "Remove tags that are not common nouns in WordNet": ("not a noun", "unknown word"),
    "Remove other tags that the review file drops": (BY_REVIEW,),
}
# The paper's assessors read 1,000 tags to find 500. This leaves room for far more noise than that.
_READ_FOR_EACH_TAG = 10
_MANY_UNKNOWN = 1 / 3
_KEEPING = "WordNet knows only English: change `drop` to `keep` in a review file (--review FILE)."


def choose_classes(
    selection: Selection, recipe: AiaRecipe, review: Path | None
) -> tuple[Verdicts, dict[str, str]]:
    """Whittle the tags down to visible nouns that many users give.

    Returns the verdicts, and why each tag that they removed was removed.
    """
    users = selection.users()
    if users is not None and users.max() + 1 < FEWEST_USERS:
        users = None
    unit = "photos" if users is None else "users"
    popularity = selection.photo_counts() if users is None else _user_counts(selection, users)
    counts = {tag: n for tag, n in zip(selection.tags, popularity.tolist(), strict=True) if n}
    common = {tag: count for tag, count in counts.items() if count >= recipe.min_users}
    shortlist = _shortlist(common, recipe.top_tags)
    places = _places(selection, shortlist, users)
    size = len(shortlist)
    verdicts = verdicts_for(counts, review, places=places, judged=size, listed=size)
    reasons = {tag: why for tag in shortlist if (why := verdicts.dropped.get(key(tag)))}

    noise = {tag for tag, why in reasons.items() if why in _NOISE}
    selection.keep_tags("Remove camera, award and group tags", ~_among(selection, noise))
    top = [tag for tag in shortlist if tag not in noise][: recipe.top_tags]
    # The file may merge rarer tags into these.
    classes = {key(verdicts.merged.get(key(tag), tag)) for tag in top if tag not in reasons}
    joining = {t for t, head in verdicts.merged.items() if key(head) in classes}
    top += [tag for tag in counts if key(tag) in joining and key(tag) not in verdicts.dropped]
    selection.keep_tags(
        f"Keep the top {recipe.top_tags:,} tags by {unit} (at least {recipe.min_users})",
        _among(selection, top),
        "Add photos, or lower --min-users.",
    )
    for name, kinds in _REMOVALS.items():
        removed = [tag for tag, why in reasons.items() if why in kinds]
        selection.keep_tags(name, ~_among(selection, removed), _KEEPING)
    if sum(reasons.get(tag) == "unknown word" for tag in top) > _MANY_UNKNOWN * len(top):
        selection.warnings.append(f"Many top tags are unknown words, and are left out. {_KEEPING}")
    return verdicts, reasons


def _user_counts(selection: Selection, users: Integers) -> Integers:
    labels = selection.labels
    rows = np.repeat(users, np.diff(labels.indptr))
    given = ones_at(rows, labels.indices, (int(users.max()) + 1, len(selection.tags)))
    return np.bincount(given.indices, minlength=len(selection.tags))


def _shortlist(counts: Mapping[str, int], size: int) -> list[str]:
    """The commonest tags, as far as it takes to find `size` that are not noise."""
    shortlist = []
    for tag in commonest(counts, _READ_FOR_EACH_TAG * size):
        shortlist.append(tag)
        size -= unseen_kind(tag) not in _NOISE
        if not size:
            break
    return shortlist


def _places(selection: Selection, tags: Iterable[str], users: Integers | None) -> set[str]:
    if users is None or not (selection.has("lat") and selection.has("lon")):
        return set()
    columns = np.flatnonzero(_among(selection, tags))
    lat, lon = (selection.collection.column(c, pl.Float64).to_numpy() for c in ("lat", "lon"))
    local = in_one_spot(selection.labels[:, columns], lat, lon, users)
    return {selection.tags[column] for column in columns[local]}


def _among(selection: Selection, tags: Iterable[str]) -> Mask:
    return np.fromiter(map(set(tags).__contains__, selection.tags), bool, len(selection.tags))
