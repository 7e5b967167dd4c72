"""What must stay on one side of the split, and fair draws from within such groups."""

from pathlib import Path

import numpy as np
import polars as pl

from kintag.arrays import Integers
from kintag.collection.shoots import find_shoots
from kintag.collection.splits import joined
from kintag.fairness.build.recipes import Recipe
from kintag.fairness.build.selection import Selection
from kintag.progress import Progress

RANDOM_SPLIT = "The split is random, so photographers and near-duplicates may be on both sides."


def inseparable(
    selection: Selection, recipe: Recipe, progress: Progress
) -> tuple[Integers, list[str]]:
    """Each photo's group, counted from 0, and the datasheet's sentences on what the groups are."""
    if recipe.random_split:
        return np.arange(len(selection.collection)), [RANDOM_SPLIT]
    groups = selection.users()
    notes = ["No photographer is on both sides."]
    if groups is None:
        groups = find_shoots(selection.collection)
        notes = ["No two photographers are known, so it is shoots that stay on one side."]
    paths = selection.collection.photos["path"]
    files = {row: Path(paths[row]) for row in paths.is_not_null().arg_true()}
    files = {row: file for row, file in files.items() if file.is_file()}
    if not files:
        return groups, [*notes, "There are no photo files, so near-duplicates were not looked for."]

    from kintag.features.near_duplicates import near_duplicates

    alike = np.arange(len(groups)) + len(files)
    alike[list(files)] = near_duplicates(list(files.values()), progress)
    sets = np.count_nonzero(np.bincount(alike) > 1)
    notes.append(f"No set of near-duplicates is on both sides; there are {sets:,}.")
    if missing := len(groups) - len(files):
        notes.append(f"{missing:,} photos have no file, and were not compared.")
    return joined(groups, alike), notes


def turns(groups: Integers, seed: int) -> Integers:
    """Each photo's place, from 0, in a random order of its group."""
    lots = pl.DataFrame(
        {"group": groups, "lot": np.random.default_rng(seed).permutation(len(groups))}
    )
    return lots.select(pl.col("lot").rank("ordinal").over("group") - 1).to_series().to_numpy()
