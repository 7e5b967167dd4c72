"""The photos in a folder, each with its sidecars. No file is opened."""

import os
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from kintag.errors import KintagError, cause_of
from kintag.photos.formats import (
    PHOTO_SUFFIXES,
    RAW_SUFFIXES,
    SIDECAR_SUFFIX,
    TWIN_SUFFIXES,
    is_sidecar,
    suffix_of,
)

# Thumbnails, previews, bins and snapshots of systems and photo applications.
_JUNK_FOLDERS = frozenset(
    {"@eadir", "@recycle", "@recently-snapshot", "@__thumb", "#recycle", "#snapshot"}
    | {"$recycle.bin", "recycler", "system volume information", "lost+found", "__macosx"}
    | {"captureone"}
)
_JUNK_FOLDER_ENDINGS = (".lrdata", ".lrcat-data", ".lrlibrary")
# Packages in which an application keeps previews beside its copies of the originals.
_PACKAGE_ENDINGS = (".photoslibrary", ".aplibrary", ".cocatalog")
_ORIGINALS = ("originals", "masters")


class File(NamedTuple):
    """A file's POSIX path relative to the root, and what shows that it has changed."""

    path: str
    size: int
    modified_ns: int
    changed_ns: int


class PhotoFiles(NamedTuple):
    """The files of one photo. `path` is the image to decode, and the first of `images`."""

    path: str
    images: tuple[File, ...]
    sidecars: tuple[File, ...]


@dataclass(frozen=True)
class Found:
    """The photos sorted by path, and the cause for each folder or link that could not be read."""

    photos: list[PhotoFiles]
    skipped: dict[str, str]


def find_photos(root: Path) -> Found:
    """Every photo under `root`. Raises KintagError if `root` itself cannot be listed."""
    walk = _Walk(root)
    photos = [photo for files in walk.folders() for photo in _group(files)]
    if "" in walk.skipped:
        raise KintagError(f"Cannot read the folder {root}: {walk.skipped['']}.")
    return Found(sorted(photos, key=attrgetter("path")), dict(sorted(walk.skipped.items())))


def is_walked(folder: Path, root: Path) -> bool:
    """Whether finding the photos under `root` takes in those of its subfolder `folder`."""
    steps = [step for step in (folder, *folder.parents) if root in step.parents]
    return bool(steps) and not any(_is_junk(step.name, step.parent.name) for step in steps)


def sidecars_of(image: File, photo: PhotoFiles) -> list[File]:
    """The sidecars that describe `image`. In a pair, `IMG.xmp` belongs to the RAW."""
    takes_short_name = len(photo.images) == 1 or _is_raw(image)
    names = [fold_name(image.path), *([fold_name(_stem(image))] if takes_short_name else [])]
    return [sidecar for sidecar in photo.sidecars if fold_name(_stem(sidecar)) in names]


class _Walk:
    """Follows links last, so that a photo is listed under its real path if it has one."""

    def __init__(self, root: Path) -> None:
        self.skipped: dict[str, str] = {}
        self._root = os.path.realpath(root)
        self._above = set(map(str, Path(self._root).parents))
        self._pending = deque([("", self._root)])
        self._links: deque[tuple[str, str]] = deque()
        # Real paths, and not inodes, which some network drives make up.
        self._visited: set[str] = set()
        self._linked_files: set[str] = set()
        self._with_links: list[tuple[list[File], list[tuple[File, str]]]] = []

    def folders(self) -> Iterator[list[File]]:
        """The images and sidecars of each folder."""
        while self._pending or self._links:
            folder, real = (self._pending or self._links).popleft()
            # A link to a folder above the root would pull in everything around the library.
            if real in self._visited or real in self._above:
                continue
            self._visited.add(real)
            files, links = self._list(folder, real)
            if links:
                self._with_links.append((files, links))
            else:
                yield files
        for files, links in self._with_links:
            yield files + [file for file, target in links if self._is_new(target)]

    def _is_new(self, target: str) -> bool:
        folder, name = os.path.split(target)
        if is_sidecar(name):
            return True
        listed = folder in self._visited and _is_wanted(name)
        new = not listed and target not in self._linked_files
        self._linked_files.add(target)
        return new

    def _list(self, folder: str, real: str) -> tuple[list[File], list[tuple[File, str]]]:
        """A folder's own files, and its links to files with their targets."""
        files: list[File] = []
        links: list[tuple[File, str]] = []
        try:
            with os.scandir(real) as listing:
                entries = sorted(listing, key=attrgetter("name"))
        except OSError as error:
            self.skipped[folder] = cause_of(error)
            return files, links
        for entry in entries:
            path = f"{folder}/{entry.name}" if folder else entry.name
            try:
                if entry.is_dir():
                    if not _is_junk(entry.name, folder):
                        queue = self._links if entry.is_symlink() else self._pending
                        queue.append((path, os.path.realpath(entry.path)))
                elif _is_wanted(entry.name):
                    status = entry.stat()
                    file = File(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
                    if entry.is_file(follow_symlinks=False):
                        files.append(file)
                    elif entry.is_file():
                        links.append((file, os.path.realpath(entry.path)))
            except OSError as error:
                self.skipped[path] = cause_of(error)
        return files, links


def _is_wanted(name: str) -> bool:
    suffix = suffix_of(name)
    return name[0] != "." and (suffix in PHOTO_SUFFIXES or suffix == SIDECAR_SUFFIX)


def _is_junk(name: str, parent: str) -> bool:
    name = name.lower()
    if parent.lower().endswith(_PACKAGE_ENDINGS):
        return name not in _ORIGINALS
    return name[0] == "." or name in _JUNK_FOLDERS or name.endswith(_JUNK_FOLDER_ENDINGS)


def _stem(file: File) -> str:
    return file.path.rpartition(".")[0]


def fold_name(path: str) -> str:
    """What the names that some file system takes for one name have in common."""
    return unicodedata.normalize("NFC", path).lower()


def _is_raw(file: File) -> bool:
    return suffix_of(file.path) in RAW_SUFFIXES


def _group(files: Iterable[File]) -> Iterator[PhotoFiles]:
    """One folder's files as photos."""
    namesakes: dict[str, list[File]] = defaultdict(list)
    sidecars: dict[str, list[File]] = defaultdict(list)
    for file in files:
        group = sidecars if is_sidecar(file.path) else namesakes
        group[fold_name(_stem(file))].append(file)
    for stem, images in namesakes.items():
        names = {stem, *[fold_name(image.path) for image in images]} if sidecars else ()
        beside = sorted([sidecar for name in names for sidecar in sidecars.get(name, ())])
        if len(images) == 1:
            yield PhotoFiles(images[0].path, (images[0],), tuple(beside))
            continue
        for photo in _pair(images):
            own = [each for each in beside if not set(photo).isdisjoint(_owners(each, images))]
            yield PhotoFiles(photo[0].path, photo, tuple(own))


def _owners(sidecar: File, images: Sequence[File]) -> list[File]:
    """Which of the `images` that share a name the sidecar describes. The closest match wins."""
    name = _stem(sidecar)
    candidates = [image for image in images if _is_raw(image)] or images
    return (
        [image for image in images if image.path == name]
        or [image for image in images if fold_name(image.path) == fold_name(name)]
        or [image for image in candidates if _stem(image) == name]
        or list(candidates)
    )


def _pair(images: Sequence[File]) -> list[tuple[File, ...]]:
    """Images that share a name, as photos: one RAW and its developed twin, the others alone."""
    raws = [image for image in images if _is_raw(image)]
    twins = [image for image in images if suffix_of(image.path) in TWIN_SUFFIXES]
    if not raws or not twins:
        return [(image,) for image in images]
    pair = (
        min(twins, key=lambda twin: TWIN_SUFFIXES.index(suffix_of(twin.path))),
        min(raws, key=lambda raw: suffix_of(raw.path) == ".dng"),
    )
    return [pair, *((image,) for image in images if image not in pair)]
