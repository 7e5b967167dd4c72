"""What a library learns from: its own photos and tags, and whatever the user adds to them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import xxhash

from kintag.errors import KintagError
from kintag.features.embedding import Embedder
from kintag.features.extract import extract
from kintag.library.index import Entry
from kintag.library.scan import Scan
from kintag.photos.metadata import Metadata
from kintag.progress import Progress
from kintag.tags.spelling import key
from kintag.tags.starter import starter_tags


@dataclass(frozen=True)
class Extras:
    """What to learn beyond the library's own tags."""

    tags: Sequence[str] = ()
    learn_from: str | None = None
    column: str = "tags"


@dataclass(frozen=True)
class Lesson:
    """Photos with embeddings. Borrowed ones, from another collection, have absolute paths."""

    root: Path
    own: list[Entry]
    borrowed: list[Entry] = field(default_factory=list)
    names: Sequence[str] = ()
    """Tags to suggest even if no photo has them."""

    @property
    def entries(self) -> list[Entry]:
        """All photos, the library's own first."""
        return self.own + self.borrowed

    def fingerprint(self, *context: object) -> str:
        """Changes whenever anything that the lesson teaches does."""
        digest = xxhash.xxh3_128(repr((context, len(self.own), list(self.names))).encode())
        for entry in self.entries:
            said = entry.metadata
            facts = said.people, str(said.taken), said.lat, said.lon, said.creator
            photo = entry.path, entry.digest, entry.tags, entry.rejected, facts
            digest.update(repr(photo).encode())
        return digest.hexdigest()


def make_lesson(
    found: Scan, extras: Extras, taught: Sequence[str], embedder: Embedder, progress: Progress
) -> Lesson:
    """The lesson of the photos that were `found`, with the names that were `taught` in review.

    A library that came without any tag has the starter vocabulary, and keeps it through review.
    """
    borrowed = []
    if extras.learn_from:
        borrowed = _borrow(Path(extras.learn_from), extras.column, found, embedder, progress)
    entries = chain(found.entries, borrowed)
    tagged = any(key(tag) not in entry.decided for entry in entries for tag in entry.tags)
    names = extras.tags if tagged or extras.tags else starter_tags()
    return Lesson(found.root, found.entries, borrowed, [*names, *taught])


def _borrow(
    source: Path, column: str, found: Scan, embedder: Embedder, progress: Progress
) -> list[Entry]:
    """The tagged photos of a collection. Those that cannot be read are added to the skipped."""
    from kintag.library.sources import open_collection

    collection = open_collection(source, progress)
    rows = zip(collection.photos.iter_rows(named=True), collection.tags(column), strict=True)
    tagged = {Path(row["path"]): (row, tags) for row, tags in rows if tags and row["path"]}
    result = extract(list(tagged), embedder, progress)
    if not result.digests:
        cause = next((f" {path}: {cause}." for path, cause in result.skipped.items()), "")
        raise KintagError(f"{source} has no readable photo with tags to learn from.{cause}")
    found.skipped_elsewhere |= {str(path): cause for path, cause in result.skipped.items()}
    own = {found.root / entry.path: set(entry.tags) for entry in found.entries}
    return [
        Entry(
            str(path),
            metadata=Metadata(
                tuple(tags),
                taken=row.get("taken"),
                lat=row.get("lat"),
                lon=row.get("lon"),
                creator=row.get("user"),
            ),
            digest=result.digests[path],
        )
        for path, (row, tags) in tagged.items()
        if path in result.digests and own.get(path) != set(tags)
    ]
