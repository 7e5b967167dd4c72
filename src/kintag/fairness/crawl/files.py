"""The files in a crawl's folder."""

import json
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from kintag.collection.read import CRAWL_STATE, TABLE
from kintag.drafts import drafting
from kintag.errors import KintagError, UnreadableFileError
from kintag.fairness.crawl.records import Row
from kintag.fairness.crawl.state import Image
from kintag.photos.decode import decode


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make `folder`, and keep other crawls out of it."""
    if (folder / TABLE).exists() and not (folder / CRAWL_STATE).exists():
        raise KintagError(f"{folder / TABLE} is not from a crawl. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / ".crawl.lock").acquire(blocking=False)
    except Timeout:
        raise KintagError(f"Another crawl is running in {folder}.") from None
    with held:
        yield


def image_path(photo: str) -> str:
    """Where a photo's image goes: one of a thousand folders, so that none grows huge."""
    return f"images/{photo[-3:]:0>3}/{photo}.jpg"


def write_image(path: Path, content: bytes) -> None:
    """Save a download if it is a whole image. Otherwise raise UnreadableFileError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _drafting_afresh(path) as draft:
        draft.write_bytes(content)
        if damage := decode(draft, side=1).damage:
            raise UnreadableFileError(damage)


def write_table(path: Path, photos: Iterable[tuple[Row, Image]]) -> None:
    """Write one line a photo, with a `path` if its image is saved."""
    with _drafting_afresh(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        for row, image in photos:
            names = {"id": row["id"], "path": image_path(row["id"]) if image == "saved" else None}
            file.write(json.dumps(names | row, ensure_ascii=False) + "\n")


def _drafting_afresh(path: Path) -> AbstractContextManager[Path]:
    # The folder is claimed, so any other draft is one that a killed crawl left.
    for stale in path.parent.glob(f".*.{path.name}"):
        stale.unlink()
    return drafting(path)
