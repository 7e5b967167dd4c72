"""A collection for tag recommendation, built as Flickr-PTR was (section 4.3 of the paper)."""

from pathlib import Path

import numpy as np
import polars as pl

from kintag.arrays import Integers, Mask
from kintag.collection.labels import label_lists, set_numbers
from kintag.collection.splits import draw_groups, sample
from kintag.collection.table import NORMALISED, Collection
from kintag.errors import KintagError
from kintag.fairness.build.recipes import PTR_TEST_PHOTOS, PtrRecipe
from kintag.fairness.build.selection import Built, Selection, eligible_photos
from kintag.fairness.build.sides import inseparable, turns
from kintag.fairness.review_file import verdicts_for
from kintag.progress import Progress, silent
from kintag.tags.spelling import key

# Of the photos, the shares that may be kept out of training: as few as it takes.
_SHARES = 0.1, 0.2, 0.3, 0.4, 0.5
_SHARE_IF_TOO_FEW = 0.2


def build_ptr(
    collection: Collection,
    recipe: PtrRecipe | None = None,
    *,
    review: Path | None = None,
    progress: Progress = silent,
) -> Built:
    """Photos with their raw tags. The test photos are the ones to be grouped into aspects.

    Nothing is merged or removed by default, but a `review` file's own rows are obeyed.
    """
    recipe = recipe or PtrRecipe()
    selection = eligible_photos(collection, recipe)
    if review:
        _obey(selection, review)
    groups, notes = inseparable(selection, recipe, progress)
    testable = _testable(selection, groups, recipe.min_tags)
    if not testable.any():
        raise KintagError(f"No photo has {recipe.min_tags} tags. Lower --min-tags.")
    test = _test_photos(testable, groups, recipe)
    kept = test | ~np.isin(groups, groups[test])
    selection.keep_photos("Remove the other photos of the test photographers or shoots", kept)
    test = test[kept]

    tags = np.diff(selection.labels.indptr)[test].mean()
    notes.append(f"Each test photo has {recipe.min_tags} or more tags, and {tags:.1f} on average.")
    if test.sum() < (recipe.test_photos or PTR_TEST_PHOTOS):
        notes.append("A larger test set would have left too little to train on.")
    photos = selection.collection.photos.drop(NORMALISED, strict=False).with_columns(
        label_lists(selection.labels, selection.tags),
        split=pl.Series(np.where(test, "test", "train")),
    )
    return Built("ptr", recipe, Collection(photos), selection.steps, notes, {}, selection.warnings)


def _obey(selection: Selection, review: Path) -> None:
    if not review.exists():
        raise KintagError(f"There is no review file {review}. `kintag audit --review` writes one.")
    verdicts = verdicts_for(dict.fromkeys(selection.tags, 1), review, judged=0)
    kept = np.array([key(tag) not in verdicts.dropped for tag in selection.tags])
    selection.keep_tags("Remove the tags that the review file drops", kept)
    selection.merge_tags("Merge the tags that the review file merges", verdicts.merged)


def _testable(selection: Selection, groups: Integers, min_tags: int) -> Mask:
    """Photos with enough tags. Of those that a photographer tagged alike, only the first."""
    labels = selection.labels
    batches = pl.DataFrame({"group": groups, "tags": set_numbers(labels)})
    first = batches.to_struct().is_first_distinct()
    return np.asarray(first.to_numpy() & (np.diff(labels.indptr) >= min_tags))


def _test_photos(testable: Mask, groups: Integers, recipe: PtrRecipe) -> Mask:
    """Photos from as many groups as can be spared: one from each, then a second, and so on."""
    wanted = recipe.test_photos or PTR_TEST_PHOTOS
    rows = _spared(testable, groups, wanted, recipe.seed)
    turn = np.full(len(groups), len(groups))
    turn[rows] = turns(groups[rows], recipe.seed)
    last = np.sort(turn[rows])[:wanted][-1]
    earlier = turn < last
    return np.asarray(earlier | sample(turn == last, wanted - int(earlier.sum()), recipe.seed))


def _spared(testable: Mask, groups: Integers, wanted: int, seed: int) -> Integers:
    """The rows of the testable photos in the groups that may be kept out of training."""
    sizes = np.bincount(groups) * (np.bincount(groups, testable) > 0)

    def within(share: float) -> Integers:
        spared = draw_groups(sizes, int(share * len(groups)), seed)
        return np.flatnonzero(testable & spared[groups])

    for least, shares in ((wanted, _SHARES), (1, (_SHARE_IF_TOO_FEW, _SHARES[-1]))):
        for rows in map(within, shares):
            if len(rows) >= least:
                return rows
    raise KintagError(
        "No photographer or shoot can be spared for the test. Add photos, or use --random-split."
    )
