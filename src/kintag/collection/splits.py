"""Which photos to train on and which to test on."""

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from kintag.arrays import Integers, Mask
from kintag.collection.table import Collection
from kintag.errors import KintagError

TEST_SHARE = 1 / 3
FEWEST_USERS = 10


def given_split(collection: Collection) -> tuple[Mask, Mask] | None:
    """The collection's own training and test photos, if it names any.

    Validation photos are the test photos where there are no others, and are otherwise unused.
    """
    splits = collection.column("split", pl.String).fill_null("")
    train, validation, test = ((splits == s).to_numpy() for s in ("train", "validation", "test"))
    if not (train | validation | test).any():
        return None
    return train, test if test.any() else validation


def independent_groups(collection: Collection, shoots: Integers) -> tuple[Integers, str]:
    """Each photo's group, and whether that is its `user` or its `shoot`.

    Photographers repeat their subjects and their tags, so where there are enough of them to divide,
    all of one user's photos are a group.
    """
    users = collection.column("user", pl.String)
    if users.drop_nulls().n_unique() < FEWEST_USERS:
        return shoots, "shoot"
    numbers = users.rank("dense").cast(pl.Int64) + int(shoots.max())
    return numbers.fill_null(pl.Series(shoots)).to_numpy(), "user"


def joined(first: Integers, second: Integers) -> Integers:
    """The smallest groups that keep together the photos of any group of either numbering."""
    others = second + first.max() + 1
    links = sparse.coo_array((np.ones(len(first)), (first, others)), (others.max() + 1,) * 2)
    return np.asarray(connected_components(links, directed=False)[1][first])


def seeded_split(groups: Integers, testable: Mask, seed: int = 0) -> tuple[Mask, Mask]:
    """Training and test photos, with about a third of the `testable` ones tested.

    No group is on both sides.
    """
    _, group_of = np.unique(groups, return_inverse=True)
    sizes = np.bincount(group_of, testable)
    if np.count_nonzero(sizes) < 2:
        raise KintagError(
            "The tagged photos all come from one shoot, so none is left for a fair test. "
            "Tag photos from other shoots, or give a table with a split column."
        )
    wanted, tested = TEST_SHARE * sizes.sum(), np.zeros(len(sizes), bool)
    for group in np.random.default_rng(seed).permutation(np.flatnonzero(sizes)):
        if sizes[group] < 2 * wanted:
            tested[group] = True
            wanted -= sizes[group]
    return ~tested[group_of], tested[group_of]


def draw_groups(sizes: Integers, wanted: int, seed: int = 0) -> Mask:
    """Groups (groups,) at random, whose `sizes` add up to `wanted` or a little less."""
    drawn = np.zeros(len(sizes), bool)
    order = np.random.default_rng(seed).permutation(np.flatnonzero(sizes))
    while len(order := order[sizes[order] <= wanted]):
        fitting = order[np.cumsum(sizes[order]) <= wanted]
        drawn[fitting] = True
        wanted -= int(sizes[fitting].sum())
        order = order[len(fitting) :]
    return drawn


def sample(chosen: Mask, size: int, seed: int = 0) -> Mask:
    """`size` of the `chosen` photos, at random. With one seed, larger samples hold smaller ones."""
    drawn = np.zeros_like(chosen)
    drawn[np.random.default_rng(seed).permutation(np.flatnonzero(chosen))[:size]] = True
    return drawn
