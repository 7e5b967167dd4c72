"""A collection for annotation, built as Flickr-AIA was (section 3.3 of the paper)."""

from pathlib import Path

import numpy as np
import polars as pl

from kintag.arrays import Integers, Mask
from kintag.collection.labels import label_lists
from kintag.collection.splits import draw_groups
from kintag.collection.table import NORMALISED, Collection
from kintag.errors import KintagError
from kintag.fairness.build.classes import choose_classes
from kintag.fairness.build.recipes import AIA_TEST_PHOTOS, AiaRecipe
from kintag.fairness.build.selection import Built, Selection, eligible_photos
from kintag.fairness.build.sides import inseparable, turns
from kintag.progress import Progress, silent
from kintag.tags.spelling import key

_MOST_TESTED = 1 / 5
_NAMES_SHOWN = 5


def build_aia(
    collection: Collection,
    recipe: AiaRecipe | None = None,
    *,
    review: Path | None = None,
    progress: Progress = silent,
) -> Built:
    """Photos with visible, distinct classes, split, and with the normalised ground truth.

    The `review` file is obeyed or, if there is none yet, written.
    """
    recipe = recipe or AiaRecipe()
    selection = eligible_photos(collection, recipe)
    verdicts, dropped = choose_classes(selection, recipe, review)
    _limit_users(selection, recipe)
    merged = {
        tag: verdicts.merged[key(tag)] for tag in selection.tags if key(tag) in verdicts.merged
    }
    selection.merge_tags("Merge synonyms", verdicts.merged)
    test, notes = _split(selection, recipe, progress)

    photo_counts = selection.photo_counts()
    ranked = np.argsort(-photo_counts, kind="stable")
    middle = np.sort(np.array_split(ranked, 3)[1])
    names = np.array(selection.tags, object)
    photos = selection.collection.photos.with_columns(
        label_lists(selection.labels, selection.tags),
        label_lists(selection.labels[:, middle], names[middle].tolist()).alias(NORMALISED),
        split=pl.Series(np.where(test, "test", "train")),
    )
    details = {
        "classes": {selection.tags[column]: int(photo_counts[column]) for column in ranked},
        "normalised": names[middle].tolist(),
        "merged": merged,
        "dropped": dropped,
    }
    warnings = selection.warnings
    if unlisted := verdicts.unlisted:
        warnings.append(
            f"{review} says nothing of {len(unlisted):,} of the proposals, such as for "
            f"{', '.join(unlisted[:_NAMES_SHOWN])}, so their default verdicts hold. "
            "To refuse one, give it a row that says keep."
        )
    return Built("aia", recipe, Collection(photos), selection.steps, notes, details, warnings)


def _limit_users(selection: Selection, recipe: AiaRecipe) -> None:
    name = f"Keep at most {recipe.photos_per_user:,} photos a user"
    users = selection.users()
    if users is None:
        selection.record(name, skipped="no two photographers are known")
    else:
        selection.keep_photos(name, turns(users, recipe.seed) < recipe.photos_per_user)


def _split(selection: Selection, recipe: AiaRecipe, progress: Progress) -> tuple[Mask, list[str]]:
    """The test photos, once the classes that could not be learned are gone, and notes on them."""
    groups, notes = inseparable(selection, recipe, progress)
    test = _test_photos(groups, recipe)
    trained = np.bincount(selection.labels[~test].indices, minlength=len(selection.tags)) > 0
    test = test[np.diff(selection.labels[:, trained].indptr) > 0]
    remedy = "Add photos, or use --random-split."
    selection.keep_tags("Remove tags that no training photo has", trained, remedy)
    if not test.any():
        raise KintagError(f"The test photos share no tag with the training photos. {remedy}")
    if not recipe.test_photos and len(groups) * _MOST_TESTED < AIA_TEST_PHOTOS:
        notes.append(f"There are too few photos to test on the paper's {AIA_TEST_PHOTOS:,}.")
    return test, notes


def _test_photos(groups: Integers, recipe: AiaRecipe) -> Mask:
    photos, sizes = len(groups), np.bincount(groups)
    if len(sizes) < 2:
        raise KintagError("All photos are one shoot, so none is a fair test. Use --random-split.")
    wanted = recipe.test_photos or min(AIA_TEST_PHOTOS, int(photos * _MOST_TESTED))
    if wanted >= photos:
        raise KintagError(f"Cannot test on {wanted:,} photos: only {photos:,} are left in all.")
    return draw_groups(sizes, max(wanted, int(sizes.min())), recipe.seed)[groups]
