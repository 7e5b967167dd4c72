"""Where Kintag keeps its own files, which is never among the photos."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder of indexes and cached features: `KINTAG_HOME`, or the user's data folder."""
    moved = os.environ.get("KINTAG_HOME")
    return Path(moved).expanduser() if moved else platformdirs.user_data_path("kintag", False)


def models() -> Path:
    """The folder of prepared models, inside the user's cache folder."""
    return platformdirs.user_cache_path("kintag", False) / "models"
