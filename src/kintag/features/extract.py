"""From files to cached vectors, on every core."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import xxhash
from numpy.typing import DTypeLike, NDArray
from PIL.Image import Image

from kintag.errors import UnreadableFileError
from kintag.features.blocks import in_blocks
from kintag.features.cache import KEY_BYTES, FeatureCache
from kintag.photos.decode import decode
from kintag.progress import Progress, silent

_SAMPLE_BYTES = 1 << 16


class Extractor(Protocol):
    """Turns photos into vectors. Threads call it at once, so it should release the GIL."""

    name: str
    """Names the cache; it changes whenever the vectors would."""
    stage: str
    """What to call the work in progress reports."""
    side: int
    """The shorter side, in pixels, that photos are decoded to at least."""
    batch: int
    width: int
    dtype: DTypeLike

    def prepare(self, progress: Progress) -> Callable[[Sequence[Image]], NDArray[Any]]:
        """The function from images to vectors (images, width). Asked for only if there is work."""


@dataclass
class Extraction:
    """What became of some files."""

    cache: FeatureCache
    digests: dict[Path, bytes] = field(default_factory=dict)
    """The cache key of each usable file: a digest of its pixels."""
    skipped: dict[Path, str] = field(default_factory=dict)
    """Why each other file could not be used."""
    damaged: dict[Path, str] = field(default_factory=dict)
    """What is wrong with files that were used all the same."""
    computed: int = 0
    """How many vectors were not in the cache."""

    def vectors(self, paths: Sequence[Path]) -> NDArray[Any]:
        """The vectors (paths, width) of usable files."""
        return self.cache.get(self.digests[path] for path in paths)


def cache_of(extractor: Extractor) -> FeatureCache:
    """The vectors that `extractor` has computed so far, by digest."""
    return FeatureCache(extractor.name, extractor.width, extractor.dtype)


def extract(paths: Sequence[Path], extractor: Extractor, progress: Progress = silent) -> Extraction:
    """Bring the vectors of `paths` into the cache. Each batch is stored as soon as it is done.

    Vectors are keyed by pixels, so a photo whose metadata was edited is decoded again but not
    recomputed. A file that was only moved is recognised without decoding it.
    """
    found = Extraction(cache_of(extractor))
    seen = FeatureCache(f"digests-{extractor.side}", KEY_BYTES, np.uint8)
    signatures: dict[Path, bytes] = {}
    for path in paths:
        try:
            signatures[path] = _signature(path)
        except OSError as error:
            found.skipped[path] = error.strerror or str(error)
    familiar = [path for path, signature in signatures.items() if signature in seen]
    for path, digest in zip(familiar, seen.get(signatures[p] for p in familiar), strict=True):
        if digest.tobytes() in found.cache:
            found.digests[path] = digest.tobytes()
    pending = [path for path in signatures if path not in found.digests]
    if not pending:
        return found

    compute = extractor.prepare(progress)

    def work(batch: slice) -> int:
        images: dict[bytes, Image] = {}
        intact: dict[bytes, bytes] = {}
        for path in pending[batch]:
            try:
                decoded = decode(path, extractor.side)
            except UnreadableFileError as error:
                found.skipped[path] = str(error)
                continue
            digest = found.digests[path] = _digest(decoded.image)
            if decoded.damage:
                found.damaged[path] = decoded.damage
            else:
                intact[signatures[path]] = digest
            if digest not in found.cache:
                images[digest] = decoded.image
        if images:
            found.cache.add(list(images), compute(list(images.values())))
        if intact:
            seen.add(list(intact), np.array([list(digest) for digest in intact.values()]))
        return len(images)

    # Each thread decodes and then computes, so one core's decoding overlaps another's inference.
    found.computed = sum(in_blocks(work, len(pending), extractor.batch, extractor.stage, progress))
    return found


def _signature(path: Path) -> bytes:
    """What a file keeps when it moves and loses when it is edited."""
    with path.open("rb") as file:
        stat = os.fstat(file.fileno())
        head = file.read(_SAMPLE_BYTES)
        file.seek(max(len(head), stat.st_size - _SAMPLE_BYTES))
        return xxhash.xxh3_128_digest(
            f"{stat.st_size} {stat.st_mtime_ns}".encode() + head + file.read()
        )


def _digest(image: Image) -> bytes:
    return xxhash.xxh3_128_digest(image.tobytes(), seed=image.width)
