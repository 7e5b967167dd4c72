"""From files to cached vectors, on every core or on a cluster."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from kintag.features.cache import KEY_BYTES, FeatureCache
from kintag.features.computing import current
from kintag.features.describe import Described, Extractor, describe, describe_afar, with_sizes
from kintag.features.workers import cluster_workers, local_workers
from kintag.progress import Progress, silent

_SAMPLE_BYTES = 1 << 16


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
    recomputed. A file that was only moved is recognised without decoding it. The work is done
    where `computing` says, and the cache is always this computer's.
    """
    found = Extraction(cache_of(extractor))
    seen = FeatureCache(f"digests-{extractor.side}", KEY_BYTES, np.uint8)
    signatures: dict[Path, bytes] = {}
    for path in paths:
        try:
            signatures[path] = _signature(path)
        except OSError as error:
            found.skipped[path] = error.strerror or str(error)
    familiar = list(compress(signatures, seen.has(signatures.values())))
    digests = seen.get(signatures[path] for path in familiar).view(f"V{KEY_BYTES}")[:, 0].tolist()
    found.digests.update(compress(zip(familiar, digests, strict=True), found.cache.has(digests)))
    pending = [path for path in signatures if path not in found.digests]
    if not pending:
        return found

    size = extractor.batch
    batches = [pending[start : start + size] for start in range(0, len(pending), size)]
    with _described(batches, extractor, found.cache, progress) as results:
        for number, (batch, result) in enumerate(zip(batches, results, strict=True), 1):
            intact = _keep(found, batch, result)
            if intact:
                rows = np.array([list(found.digests[path]) for path in intact])
                seen.add([signatures[path] for path in intact], rows)
            progress(extractor.stage, min(number * size, len(pending)), len(pending))
    return found


@contextmanager
def _described(
    batches: list[list[Path]], extractor: Extractor, cache: FeatureCache, progress: Progress
) -> Iterator[Iterator[Described]]:
    """Each batch in turn, from this computer's cores or from the cluster."""
    scheduler = current().scheduler
    work: Callable[[Any], Described]
    jobs: Iterable[Any]
    if scheduler:
        workers = cluster_workers(scheduler, progress)
        work, jobs = partial(describe_afar, extractor, extractor.name), map(with_sizes, batches)
    else:
        workers = local_workers()
        work, jobs = partial(describe, extractor.prepare(progress), extractor.side, cache), batches
    with workers as pool, closing(pool.map(work, jobs)) as results:
        yield results


def _keep(found: Extraction, batch: list[Path], result: Described) -> list[Path]:
    """Store a batch's new vectors, and give its intact files."""
    new = {digest: row for digest, row in result.vectors.items() if digest not in found.cache}
    if new:
        found.cache.add(list(new), np.array(list(new.values())))
        found.computed += len(new)
    for path, digest, problem in zip(batch, result.digests, result.problems, strict=True):
        if digest:
            found.digests[path] = digest
        if problem:
            (found.damaged if digest else found.skipped)[path] = problem
    return [path for path, problem in zip(batch, result.problems, strict=True) if not problem]


def _signature(path: Path) -> bytes:
    """What a file keeps when it moves and loses when it is edited."""
    with path.open("rb") as file:
        stat = os.fstat(file.fileno())
        head = file.read(_SAMPLE_BYTES)
        file.seek(max(len(head), stat.st_size - _SAMPLE_BYTES))
        return xxhash.xxh3_128_digest(
            f"{stat.st_size} {stat.st_mtime_ns}".encode() + head + file.read()
        )
