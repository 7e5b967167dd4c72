"""What a write or an undo did, or in a dry run would do."""

from dataclasses import dataclass

from kintag.photos.writing.applications import Application

__all__ = ["Application", "Change", "Writing"]


@dataclass(frozen=True)
class Change:
    """What happens to one `file` of a `photo`. Paths are relative to the folder asked for.

    `added` holds the user's tags that the file gains, or that stop being unreviewed there;
    `unreviewed` the suggestions that it gains; and `removed` the tags of either kind that it
    loses. The file is `new` if a write makes it, and `deleted` if an undo takes it away again.
    """

    photo: str
    file: str
    new: bool
    added: tuple[str, ...]
    unreviewed: tuple[str, ...]
    removed: tuple[str, ...]
    deleted: bool = False


@dataclass(frozen=True)
class Writing:
    """The `changes`, the cause for each file that `failed`, and `notes` for the user to read.

    `application` is the one that new sidecars are named for, if any was named or noticed.
    """

    changes: list[Change]
    failed: dict[str, str]
    notes: list[str]
    application: Application | None
