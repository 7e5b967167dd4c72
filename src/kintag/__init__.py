"""Kintag learns your own tags from the photos you have tagged, and tags the rest."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kintag.errors import KintagError

if TYPE_CHECKING:
    from kintag.features.computing import computing
    from kintag.library.advice import suggest
    from kintag.library.export import export
    from kintag.library.library import Library

__all__ = ["KintagError", "Library", "computing", "export", "suggest"]

_HOMES = {
    "computing": "kintag.features.computing",
    "Library": "kintag.library.library",
    "export": "kintag.library.export",
    "suggest": "kintag.library.advice",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line starts at once.
    if name not in _HOMES:
        raise AttributeError(f"module 'kintag' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
