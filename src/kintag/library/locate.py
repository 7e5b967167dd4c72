"""Which library a folder belongs to. Nothing is marked among the photos, so they are recognised."""

import os
import shutil
import uuid
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from kintag import folders
from kintag.errors import KintagError
from kintag.library.index import Index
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

    def prefix(self, folder: Path) -> str:
        """What the paths of the photos in `folder` start with."""
        return "".join(f"{name}/" for name in folder.relative_to(self.root).parts)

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
        draft = self.store / "root.draft"
        draft.write_bytes(os.fsencode(root))
        draft.replace(self.store / "root")
        return replace(self, root=root)


def locate(folder: Path) -> Location:
    """The library that holds `folder`: a known one, perhaps mounted elsewhere, or a new one."""
    libraries = folders.home() / "libraries"
    libraries.mkdir(parents=True, exist_ok=True)
    with FileLock(libraries / "lock"):
        files = sorted(libraries.glob("*/root"))
        known = [Location(file.parent, Path(os.fsdecode(file.read_bytes()))) for file in files]
        roots = [*(r for r in reversed(folder.parents) if is_walked(folder, r)), folder]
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
        inner = [library for library in known if is_walked(library.root, folder)]
        for library in inner:
            _take_over(library, Location(store, folder))
        outer = Location(store, folder).moved_to(folder)
        for library in inner:
            shutil.rmtree(library.store)
        return outer


def _take_over(inner: Location, outer: Location) -> None:
    """Copy what is known of a subfolder that has been a library of its own."""
    old, new = inner.index(), outer.index()
    prefix = outer.prefix(inner.root)
    entries = list(old.entries().values())
    moved = (replace(entry, path=prefix + entry.path, id=None) for entry in entries)
    new.store(zip(moved, old.readings(entries), strict=True))
    new.remember("quality", new.setting("quality") or old.setting("quality"))
    new.remember("never", new.setting("never", []) + old.setting("never", []))


def _size(path: Path) -> int | None:
    try:
        return path.stat().st_size
    except OSError:
        return None
