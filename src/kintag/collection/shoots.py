"""Shoots: groups of photos that are not independent, and so must not vouch for each other."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from kintag.arrays import Floats, Integers, Mask
from kintag.collection.table import Collection

GAP_HOURS = 4
"""A longer pause between two photos ends a shoot."""
SMALL_FOLDER = 200
"""A leaf folder with no more photos than this is one shoot, as far as they have no dates."""
NEAR_DUPLICATE = 0.96
"""The cosine of two embeddings from which their photos count as the same picture."""
COPY = 0.995
"""The same for two photos whose dates set them apart."""

_TREES = 6
_LEAF = 1024


def find_shoots(collection: Collection, embeddings: Floats | None = None) -> Integers:
    """Number each photo's shoot (photos,). With `embeddings`, near-duplicates share one."""
    taken, user = collection.column("taken", pl.Datetime), collection.column("user", pl.String)
    photos = collection.photos.with_columns(taken, user).with_row_index("row")
    pairs = [_close_in_time(photos), _in_one_small_folder(photos)]
    if embeddings is not None:
        pairs += _near_duplicates(embeddings, taken.is_not_null().to_numpy())
    first, second = np.concatenate(pairs, axis=1)
    links = sparse.coo_array((np.ones(len(first), bool), (first, second)), (len(photos),) * 2)
    return np.asarray(connected_components(links, directed=False)[1])


def _chain(photos: pl.DataFrame, continues: pl.Expr) -> Integers:
    """Pairs (2, pairs) of each row that `continues` the one before it, with that row."""
    links = photos.select("row", previous=pl.col("row").shift(), continues=continues)
    return links.filter("continues").select("row", "previous").to_numpy().T.astype(np.intp)


def _close_in_time(photos: pl.DataFrame) -> Integers:
    user, taken = pl.col("user"), pl.col("taken")
    soon = taken.diff() <= pl.duration(hours=GAP_HOURS)
    return _chain(
        photos.drop_nulls("taken").sort("user", "taken"), user.eq_missing(user.shift()) & soon
    )


def _in_one_small_folder(photos: pl.DataFrame) -> Integers:
    folder = pl.col("folder")
    photos = photos.with_columns(
        folder=pl.col("path").str.replace_all("\\", "/", literal=True).str.replace("[^/]*$", ""),
    )
    names = photos["folder"].drop_nulls().unique().sort().to_list()
    # A folder that holds every photo says nothing about which of them belong together.
    following = [*names[1:], ""] if len(names) > 1 else []
    leaves = [
        name for name, after in zip(names, following, strict=False) if not after.startswith(name)
    ]
    small = folder.is_in(leaves) & (pl.len().over(folder) <= SMALL_FOLDER)
    undated = photos.filter(small).filter(pl.col("taken").is_null())
    return _chain(undated.sort("folder"), folder == folder.shift())


def _near_duplicates(embeddings: Floats, dated: Mask) -> Iterator[Integers]:
    """Pairs (2, pairs) that link near-duplicates, compared within the leaves of random trees."""
    # Where all photos look alike, as scans or drawings do, duplicates must be closer still.
    mean = embeddings.sum(axis=0, dtype=np.float32) / max(1, len(embeddings))
    least = np.clip(1 - (1 - mean @ mean) / 5, NEAR_DUPLICATE, COPY)
    for tree in _projections(embeddings):
        for rows in _leaves(tree):
            vectors = embeddings[rows].astype(np.float32)
            near = vectors @ vectors.T >= np.where(dated[rows, None] & dated[rows], COPY, least)
            groups = connected_components(sparse.csr_array(near), directed=False)[1]
            firsts = np.unique(groups, return_index=True)[1]
            yield np.array([rows, rows[firsts[groups]]])


def _projections(embeddings: Floats) -> Floats:
    """(trees, depth, photos): where the photos lie along each tree's random directions."""
    photos, width = embeddings.shape
    depth = max(0, (photos - 1) // _LEAF).bit_length()
    shape = _TREES if depth else 1, width, depth
    directions = np.random.default_rng(0).standard_normal(shape, np.float32)
    blocks = np.array_split(embeddings, photos // _LEAF + 1)
    return np.concatenate([block @ directions for block in blocks], axis=1).transpose(0, 2, 1)


def _leaves(tree: Floats) -> list[Integers]:
    """Halve the photos along one random direction after another until the parts are small."""
    parts = [np.arange(tree.shape[1])]
    for along in tree:
        parts = [half for part in parts for half in np.array_split(part[along[part].argsort()], 2)]
    return [part for part in parts if len(part)]
