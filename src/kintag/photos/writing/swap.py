"""Replacing many files, each all at once, with the waits for the disk shared between them.

`kintag.drafts` does this for one of Kintag's own files. The user's files also keep their
permissions and links, and are left alone if another program has changed them meanwhile.
"""

import ctypes
import io
import os
import shutil
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from kintag.errors import cause_of
from kintag.photos.formats import is_sidecar
from kintag.photos.writing.difference import common_length
from kintag.photos.writing.refusal import UnwritableFileError

CHANGED = "another program changed it meanwhile; try again"
_MANY = 16
"""So many threads wait for a flush at once. From so many files on, the drive is flushed whole."""
_RENAMERS = 3
"""Renaming waits less, so more threads would only fight over the interpreter."""


@dataclass
class Swap:
    """The file `path`, no symbolic link, goes from `before` to `after`. None is no file."""

    path: Path
    draft: Path
    before: bytes | None
    after: bytes | None
    failure: str | None = None
    drafted: bool = False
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
    folders = {swap.path.parent for swap in swaps}
    try:
        _attempt(_write_draft, swaps)
        whole = len(swaps) >= _MANY and _flush_drives(folders)
        # File systems in user space, such as ntfs-3g, pass on only the flush of a file.
        _attempt_at_once(_flush_draft, swaps[-1:] if whole else swaps, _MANY)
        _attempt_at_once(_replace, swaps, _RENAMERS)
    finally:
        for swap in swaps:
            if swap.drafted:
                with suppress(OSError):
                    swap.draft.unlink()
    for folder in folders:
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


def _attempt(step: Callable[[Swap], None], swaps: Iterable[Swap]) -> None:
    for swap in swaps:
        try:
            if not swap.failure:
                step(swap)
        except OSError as error:
            swap.failure = cause_of(error)


def _attempt_at_once(step: Callable[[Swap], None], swaps: Iterable[Swap], threads: int) -> None:
    # Two swaps of one file go to the same thread, so that the second sees the first's change.
    shares = defaultdict(list)
    for swap in swaps:
        shares[hash(swap.path.name) % threads].append(swap)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(partial(_attempt, step), shares.values()))


def _write_draft(swap: Swap) -> None:
    if swap.after is None:
        return
    # A given buffer size spares a question to the system, and every call counts here.
    with swap.draft.open("xb", buffering=io.DEFAULT_BUFFER_SIZE) as file:
        swap.drafted = True
        if swap.before is not None:
            _copy_permissions(swap.path, swap.draft)
        file.write(swap.after)
    # Of two sidecars the newer wins, and the clock for files is too coarse to order them.
    with suppress(OSError):
        os.utime(swap.draft, ns=(time.time_ns(),) * 2)
    swap.modified_ns = swap.draft.stat().st_mtime_ns


def _copy_permissions(path: Path, draft: Path) -> None:
    """The owner, mode and extended attributes, as far as the drive and the user's rights allow."""
    status, own = path.stat(), draft.stat()
    if (status.st_uid, status.st_gid) != (own.st_uid, own.st_gid):
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(draft, owner, group)
    with suppress(OSError):
        if status.st_mode != own.st_mode:
            draft.chmod(status.st_mode)
        shutil.copystat(path, draft)


def _flush_drives(folders: Iterable[Path]) -> bool:
    """Flush the whole drives that hold some folders, as only Linux can. Gives whether it did."""
    if sys.platform != "linux":
        return False

    def syncfs(descriptor: int) -> None:
        if ctypes.CDLL(None).syncfs(descriptor):
            raise OSError

    try:
        for folder in {folder.stat().st_dev: folder for folder in folders}.values():
            _flush(folder, how=syncfs)
    except OSError:
        return False
    return True


def _flush_draft(swap: Swap) -> None:
    if swap.drafted:
        _flush(swap.draft, os.O_RDWR)


def _flush(path: Path, mode: int = os.O_RDONLY, how: Callable[[int], None] = os.fsync) -> None:
    descriptor = os.open(path, mode)
    try:
        how(descriptor)
    finally:
        os.close(descriptor)


def _replace(swap: Swap) -> None:
    if os.path.lexists(swap.path) if swap.before is None else content(swap.path) != swap.before:
        swap.failure = CHANGED
    elif swap.after is None:
        swap.path.unlink()
    elif swap.before is None or swap.path.stat().st_nlink == 1:
        swap.draft.replace(swap.path)
        swap.drafted = False
    else:
        try:
            overwrite(swap.path, swap.after)
        except BaseException:
            # The blocks for the old content are still there, even on a full disk.
            overwrite(swap.path, swap.before)
            raise
        swap.modified_ns = swap.path.stat().st_mtime_ns
