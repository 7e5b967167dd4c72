"""One worker's job: from a batch of files to their vectors."""

import socket
import threading
from collections.abc import Callable, Container, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import xxhash
from numpy.typing import DTypeLike, NDArray
from PIL.Image import Image
from threadpoolctl import threadpool_limits

from kintag.errors import KintagError, UnreadableFileError
from kintag.photos.decode import decode
from kintag.progress import Progress, silent

Compute = Callable[[Sequence[Image]], NDArray[Any]]

_prepared: dict[str, Compute] = {}
"""On a cluster's worker: the last extractor's function, by its name."""
_preparing = threading.Lock()


class Extractor(Protocol):
    """Turns photos into vectors. Threads call it at once, so it should release the GIL.

    A cluster's workers get a copy of it, so it should be small until it is prepared.
    """

    name: str
    """Names the cache; it changes whenever the vectors would."""
    stage: str
    """What to call the work in progress reports."""
    side: int
    """The shorter side, in pixels, that photos are decoded to at least."""
    batch: int
    width: int
    dtype: DTypeLike

    def prepare(self, progress: Progress) -> Compute:
        """The function from images to vectors (images, width). Asked for only if there is work."""


class Described(NamedTuple):
    """What became of a batch."""

    digests: list[bytes | None]
    """Of each file's pixels, unless it is unreadable."""
    problems: list[str | None]
    """Why each file is unreadable, or how it is damaged."""
    vectors: dict[bytes, NDArray[Any]]
    """By digest."""


def describe(
    compute: Compute, side: int, known: Container[bytes], paths: Sequence[Path]
) -> Described:
    """Decode `paths`, and compute the vectors of those whose digests are not `known`.

    As one worker does both, its decoding overlaps another's computing, and no pixels travel.
    """
    found = Described([], [], {})
    images: dict[bytes, Image] = {}
    for path in paths:
        try:
            decoded = decode(path, side)
        except UnreadableFileError as error:
            found.digests.append(None)
            found.problems.append(str(error))
            continue
        digest = xxhash.xxh3_128_digest(decoded.image.tobytes(), seed=decoded.image.width)
        found.digests.append(digest)
        found.problems.append(decoded.damage)
        if digest not in known:
            images[digest] = decoded.image
    if images:
        found.vectors.update(zip(images, compute(list(images.values())), strict=True))
    return found


def with_sizes(paths: Sequence[Path]) -> list[tuple[Path, int | None]]:
    """Files as another machine can find them, and check that they are the same."""
    return [(path.absolute(), _size(path)) for path in paths]


def describe_afar(
    extractor: Extractor, name: str, files: Sequence[tuple[Path, int | None]]
) -> Described:
    """`describe` on another machine. `name` is the extractor's where the job came from."""
    worker = f"The worker on {socket.gethostname()}"
    if extractor.name != name:
        raise KintagError(
            f"{worker} would compute {extractor.name}, not {name}. "
            "Give it the same version of Kintag and the same KINTAG_MODEL."
        )
    for path, size in files:
        if _size(path) != size:
            raise KintagError(
                f"{worker} does not see the same {path}. "
                "Mount the photos at the same path on every machine."
            )
    with _preparing:
        if name not in _prepared:
            _prepared.clear()
            _prepared[name] = extractor.prepare(silent)
            # As in a local run, and as Dask's nanny sets it: more threads round differently.
            threadpool_limits(1)
        compute = _prepared[name]
    return describe(compute, extractor.side, (), [path for path, _ in files])


def _size(path: Path) -> int | None:
    try:
        return path.stat().st_size
    except OSError:
        return None
