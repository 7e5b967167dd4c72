"""Bringing the index up to date with the files, opening only those that are new or changed."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path

from kintag.arrays import Mask
from kintag.errors import UnreadableFileError
from kintag.features.cache import FeatureCache
from kintag.features.embedding import Embedder
from kintag.features.extract import cache_of, extract
from kintag.library.decisions import decide
from kintag.library.index import Entry, Index, Stamp, ending_of
from kintag.library.writing.outside import Verdict, outside_edits
from kintag.library.writing.records import Record, load, save
from kintag.library.writing.recovery import recover
from kintag.photos.find import File, PhotoFiles, find_photos
from kintag.photos.formats import is_sidecar
from kintag.photos.merge import merge
from kintag.photos.metadata import Metadata, read_metadata
from kintag.progress import Progress

_BATCH = 500


@dataclass
class Scan:
    """The library as it is now. Paths are relative to `root`."""

    root: Path
    entries: list[Entry]
    """The photos that are there and could be read, by path."""
    skipped: dict[str, str]
    """Why each other file could not be read. These are tried again on every run."""
    skipped_elsewhere: dict[str, str] = field(default_factory=dict)
    """Likewise for the photos of another collection, by their absolute paths."""
    files: dict[str, PhotoFiles] = field(default_factory=dict)
    """The files of each photo, by its path."""


def scan(root: Path, index: Index, progress: Progress) -> Scan:
    """Read the metadata of new and changed photos, and note which are absent.

    A write that was cut short is cleared up, and other applications' edits become decisions.
    """
    with index.exclusive(progress):
        recover(root, index)
        return _scan(root, index, progress)


def _scan(root: Path, index: Index, progress: Progress) -> Scan:
    found = find_photos(root)
    skipped = dict(found.skipped)
    photos = {photo.path: photo for photo in found.photos if _nameable(photo, skipped)}
    entries = index.entries()
    toggled = [entry for path, entry in entries.items() if entry.present != (path in photos)]
    for entry in toggled:
        entry.present = not entry.present
    index.update(toggled)
    new = [photo for path, photo in photos.items() if path not in entries]
    if new:
        entries |= _entries_for(new, [entry for entry in entries.values() if not entry.present])
    stale = [
        photo
        for path, photo in photos.items()
        if entries[path].path != path or entries[path].files != _stamps(photo)
    ]
    for start in range(0, len(stale), _BATCH):
        batch = stale[start : start + _BATCH]
        records = load(index, [entries[photo.path] for photo in batch])
        decisions = [
            (record.entry, *verdict)
            for photo, record in zip(batch, records, strict=True)
            for verdict in _read(root, photo, record, skipped)
        ]
        with index.transaction():
            save(index, records)
            if decisions:
                decide(index, decisions)
        progress("Reading keywords", start + len(batch), len(stale))
    readable = [entries[path] for path in photos if path not in skipped]
    return Scan(root, readable, skipped, files=photos)


def embed(
    found: Scan, wanted: Sequence[Entry], index: Index, embedder: Embedder, progress: Progress
) -> int:
    """See that the `wanted` photos have embeddings, and count the new ones.

    Afterwards `found` holds just the photos that have one, wanted or not.
    """
    cache = cache_of(embedder)
    missing = {found.root / e.path: e for e in compress(wanted, ~_embedded(wanted, cache))}
    computed = 0
    if missing:
        result = extract(list(missing), embedder, progress)
        for path, entry in missing.items():
            entry.digest, entry.damage = result.digests.get(path), result.damaged.get(path)
        index.update(missing.values())
        found.skipped |= {missing[path].path: cause for path, cause in result.skipped.items()}
        cache, computed = result.cache, result.computed
    found.entries = list(compress(found.entries, _embedded(found.entries, cache)))
    return computed


def _embedded(entries: Sequence[Entry], cache: FeatureCache) -> Mask:
    return cache.has(entry.digest or b"" for entry in entries)


def _nameable(photo: PhotoFiles, skipped: dict[str, str]) -> bool:
    """Whether the photo's path is text, as the index, JSON and tables all need it to be."""
    shown = photo.path.encode(errors="replace").decode()
    if shown != photo.path:
        skipped[shown] = "its name is not valid Unicode; rename it"
    return shown == photo.path


def _files(photo: PhotoFiles) -> dict[str, File]:
    """The photo's files by their endings."""
    return {ending_of(file.path, photo.path): file for file in (*photo.images, *photo.sidecars)}


def _stamps(photo: PhotoFiles) -> dict[str, Stamp]:
    # The change time counts because some applications restore a file's modification time.
    return {ending_of(path, photo.path): stamp for path, *stamp in photo.images + photo.sidecars}


def _entries_for(new: Sequence[PhotoFiles], absent: Sequence[Entry]) -> dict[str, Entry]:
    """An entry for each new path: that of the absent photo with the same files, if just one has.

    Failing that, one image is enough: a sidecar may have been edited, or a RAW's twin deleted.
    """

    def whole(files: dict[str, Stamp]) -> list[Hashable]:
        return [tuple(sorted((size, modified) for size, modified, _ in files.values()))]

    def images(files: dict[str, Stamp]) -> list[Hashable]:
        return [tuple(stamp[:2]) for end, stamp in files.items() if not is_sidecar(f"a{end}")]

    found: dict[str, Entry] = {}
    left = {entry.path: entry for entry in absent}
    for signs in (whole, images):
        counts = Counter(sign for entry in left.values() for sign in signs(entry.files))
        paths = {s: e.path for e in left.values() for s in signs(e.files) if counts[s] == 1}
        for photo in (photo for photo in new if paths and photo.path not in found):
            fitting = (paths[sign] for sign in signs(_stamps(photo)) if paths.get(sign) in left)
            if path := next(fitting, None):
                found[photo.path] = left.pop(path)
    return {photo.path: found.get(photo.path) or Entry(photo.path) for photo in new}


def _read(root: Path, photo: PhotoFiles, record: Record, skipped: dict[str, str]) -> list[Verdict]:
    """Update a photo's `record` from its changed files, and give what the user decided there."""
    entry, before = record.entry, record.readings
    files, stamps = _files(photo), _stamps(photo)
    unchanged = {
        end for end in stamps if entry.path == photo.path and entry.files.get(end) == stamps[end]
    }
    now: dict[str, Metadata] = {}
    for end, file in files.items():
        try:
            now[end] = before[end] if end in unchanged else read_metadata(root / file.path)
        except UnreadableFileError as error:
            skipped[file.path] = str(error)
    verdicts = []
    if before:
        now = {end: record.keeping_marks(end, said) for end, said in now.items()}
        changed = {end: (root / files[end].path, now[end]) for end in now.keys() - unchanged}
        verdicts = outside_edits(record, changed, before.keys() - files.keys())

    def by_path(readings: dict[str, Metadata]) -> dict[str, Metadata]:
        return {files[end].path if end in files else end: said for end, said in readings.items()}

    entry.metadata = merge(photo, by_path(now), by_path(before), entry.metadata.tags)
    image = next(iter(files))
    if image not in unchanged or image != next(iter(entry.files)):
        entry.digest = entry.damage = None
    entry.path, entry.present = photo.path, True
    entry.files = {end: stamps[end] for end in now}
    record.readings = {end: said for end, said in (before | now).items() if end in files}
    return verdicts
