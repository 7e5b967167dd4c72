"""Embeddings for a collection in which some photos, or all, may have no readable file."""

from pathlib import Path

import numpy as np

from kintag.arrays import Floats, Mask
from kintag.collection.table import Collection
from kintag.features.embedding import Embedder
from kintag.features.extract import extract
from kintag.progress import Progress, silent


def embed_collection(
    collection: Collection,
    embedder: Embedder,
    progress: Progress = silent,
    only: Mask | None = None,
) -> tuple[Floats | None, dict[str, str]]:
    """Embeddings (photos, width), or None if there are none, and why some files were unreadable.

    Photos without one, such as those not among `only`, have a row of zeros.
    """
    written = enumerate(collection.photos["path"])
    paths = {row: Path(path) for row, path in written if path and (only is None or only[row])}
    found = extract(list(paths.values()), embedder, progress)
    unread = {str(path): cause for path, cause in sorted(found.skipped.items())}
    rows = [row for row, path in paths.items() if path in found.digests]
    if not rows:
        return None, unread
    embeddings = np.zeros((len(collection), embedder.width), embedder.dtype)
    embeddings[rows] = found.vectors([paths[row] for row in rows])
    return embeddings, unread
