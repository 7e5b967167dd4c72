"""Replacing many files, each all at once, with the waits for the disk shared between them.

`kintag.drafts` does this for one of Kintag's own files. The user's files also keep their
permissions and links, and are left alone if another program has changed them meanwhile.
"""

import os
import shutil
import stat
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kintag.photos.formats import is_sidecar
from kintag.photos.span import cause_of
from kintag.photos.writing.difference import common_length
from kintag.photos.writing.refusal import UnwritableFileError

CHANGED = "another program changed it meanwhile; try again"
# File systems commit the flushes that wait at the same time together.
_FLUSHES_AT_ONCE = 16


@dataclass
class Swap:
    """The file `path`, no symbolic link, goes from `before` to `after`. None is no file."""

    path: Path
    draft: Path
    before: bytes | None
    after: bytes | None
    failure: str | None = None
    modified_ns: int = 0
    """When the new content was written."""


def resolved(path: Path) -> Path:
    """The file that a symbolic link stands for, or else `path`."""
    return path.resolve() if path.is_symlink() else path


def content(path: Path) -> bytes | None:
    """The bytes of a file, if it exists."""
    try:
        with path.open("rb", buffering=0) as file:
            return file.readall()
    except FileNotFoundError:
        return None


def check_writable(path: Path, status: os.stat_result | None) -> None:
    """Refuse a file, new if it has no `status`, that must not or cannot be replaced."""
    # Renaming would override the file's permissions, and so would the superuser.
    if status and not (status.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise UnwritableFileError("it is read-only")
    if not os.access(path.parent, os.W_OK):
        raise UnwritableFileError("its folder is read-only")
    if status and status.st_nlink > 1 and not is_sidecar(path.name):
        raise UnwritableFileError("it has other hard links, from which replacing it would part it")


def swap_all(swaps: Sequence[Swap]) -> None:
    """Make the swaps durably, and give each that cannot be made its `failure`."""
    try:
        for swap in swaps:
            _attempt(_write_draft, swap)
        with ThreadPoolExecutor(_FLUSHES_AT_ONCE) as pool:
            shares = (swaps[start::_FLUSHES_AT_ONCE] for start in range(_FLUSHES_AT_ONCE))
            list(pool.map(_flush_drafts, shares))
        for swap in swaps:
            _attempt(_replace, swap)
    finally:
        for swap in swaps:
            with suppress(OSError):
                swap.draft.unlink()
    for folder in {swap.path.parent for swap in swaps}:
        # Windows and some network drives cannot flush a folder.
        with suppress(OSError):
            _flush(folder)


def is_torn(now: bytes, before: bytes, after: bytes) -> bool:
    """Whether a file is what an interrupted `overwrite` of `before` with `after` leaves."""
    written = common_length(now, after)
    return now not in (before, after) and now[written:] == before[written:]


def overwrite(path: Path, data: bytes) -> None:
    """Change a file in place, which its other hard links see too."""
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def _attempt(step: Callable[[Swap], None], swap: Swap) -> None:
    try:
        if not swap.failure:
            step(swap)
    except OSError as error:
        swap.failure = cause_of(error)


def _write_draft(swap: Swap) -> None:
    if swap.after is None:
        return
    with swap.draft.open("xb") as file:
        if swap.before is not None:
            _copy_permissions(swap.path, swap.draft)
        file.write(swap.after)
    # Of two sidecars the newer wins, and the clock for files is too coarse to order them.
    with suppress(OSError):
        os.utime(swap.draft, ns=(time.time_ns(),) * 2)
    swap.modified_ns = swap.draft.stat().st_mtime_ns


def _copy_permissions(path: Path, draft: Path) -> None:
    """The owner, mode and extended attributes, as far as the drive and the user's rights allow."""
    status = path.stat()
    if hasattr(os, "chown"):
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    with suppress(OSError):
        shutil.copystat(path, draft)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(status.st_mode))


def _flush_drafts(swaps: Sequence[Swap]) -> None:
    for swap in swaps:
        if swap.after is not None:
            _attempt(lambda each: _flush(each.draft, os.O_RDWR), swap)


def _flush(path: Path, mode: int = os.O_RDONLY) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _replace(swap: Swap) -> None:
    if os.path.lexists(swap.path) if swap.before is None else content(swap.path) != swap.before:
        swap.failure = CHANGED
    elif swap.after is None:
        swap.path.unlink()
    elif swap.before is None or swap.path.stat().st_nlink == 1:
        swap.draft.replace(swap.path)
    else:
        try:
            overwrite(swap.path, swap.after)
        except BaseException:
            # The blocks for the old content are still there, even on a full disk.
            overwrite(swap.path, swap.before)
            raise
        swap.modified_ns = swap.path.stat().st_mtime_ns
