"""Which library a folder belongs to. Nothing is marked among the photos, so they are recognised."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from kintag import folders
from kintag.drafts import drafting
from kintag.errors import KintagError
from kintag.library import decisions
from kintag.library.index import Index
from kintag.library.view import View
from kintag.library.writing.journal import Journal
from kintag.library.writing.recovery import recover
from kintag.photos.find import is_walked

_SAMPLE = 25


@dataclass(frozen=True)
class Location:
    """A library's own files lie in `store`, and its photos under `root`."""

    store: Path
    root: Path

    def index(self) -> Index:
        """Open the index."""
        return Index(self.store / "index.sqlite")

    def fits(self, root: Path) -> bool:
        """Whether most of a sample of the library's photos lie under `root` now."""
        try:
            sample = self.index().sample(_SAMPLE)
        except KintagError:
            # An index that cannot be opened concerns only those who ask for its own folder.
            return root == self.root
        return 2 * sum(_size(root / path) == size for path, size in sample.items()) > len(sample)

    def moved_to(self, root: Path) -> "Location":
        """Record that the photos lie under `root`."""
        with drafting(self.store / "root") as draft:
            draft.write_bytes(os.fsencode(root))
        return replace(self, root=root)


def locate(folder: Path) -> Location:
    """The library that holds `folder`: a known one, perhaps mounted elsewhere, or a new one."""
    if str(folder) != str(folder).encode(errors="replace").decode():
        raise KintagError(f"The name of {folder} is not valid Unicode. Rename it.")
    with _libraries() as (libraries, known):
        roots = [folder, *(above for above in folder.parents if is_walked(folder, above))]
        here = [library for root in roots for library in known if library.root == root]
        if at_home := next((library for library in here if library.fits(library.root)), None):
            return at_home
        for library in known:
            root = next(filter(library.fits, roots), None)
            if root and not library.fits(library.root):
                return library.moved_to(root)
        if here:
            return here[0]
        store = libraries / uuid.uuid4().hex
        store.mkdir()
        return Location(store, folder).moved_to(folder)


def take_over(outer: Location, folder: Path) -> None:
    """Make the libraries below `folder` part of `outer`, with all that is known of them."""
    with _libraries() as (_, known):
        for inner in (library for library in known if is_walked(library.root, folder)):
            old, new = inner.index(), outer.index()
            with old.exclusive(), new.exclusive():
                recover(inner.root, old)
                recover(outer.root, new)
                # After a kill between these two steps, nothing must be copied twice.
                if new.setting("taken over") != inner.store.name:
                    with new.transaction():
                        _copy(old, new, View(outer.root, inner.root).prefix)
                        new.remember("taken over", inner.store.name)
                (inner.store / "root").unlink()
            shutil.rmtree(inner.store)


def _copy(old: Index, new: Index, prefix: str) -> None:
    """Add an index to another, in which its photos' paths start with `prefix`."""
    entries = list(old.entries().values())
    ids = {path: entry.id for path, entry in new.entries().items()}
    moved = [replace(e, path=prefix + e.path, id=ids.get(prefix + e.path)) for e in entries]
    new.store(zip(moved, old.readings(entries), strict=True))
    photos = {entry.id: there.id for entry, there in zip(entries, moved, strict=True)}
    decisions.adopt(new, old, photos)
    Journal(new).adopt(old, photos)
    for name in ("quality", "device", "application"):
        new.remember(name, new.setting(name) or old.setting(name))
    new.remember("never", new.setting("never", []) + old.setting("never", []))


@contextmanager
def _libraries() -> Iterator[tuple[Path, list[Location]]]:
    """The folder of all libraries, and those in it, which no other process changes meanwhile."""
    libraries = folders.home() / "libraries"
    try:
        libraries.mkdir(parents=True, exist_ok=True)
        lock = FileLock(libraries / "lock").acquire()
    except OSError as error:
        raise KintagError(
            f"Cannot keep an index in {libraries}: {error.strerror}. "
            "Set KINTAG_HOME to a folder that you can write to."
        ) from error
    with lock:
        files = sorted(libraries.glob("*/root"))
        yield libraries, [Location(f.parent, Path(os.fsdecode(f.read_bytes()))) for f in files]


def _size(path: Path) -> int | None:
    try:
        return path.stat().st_size
    except OSError:
        return None
