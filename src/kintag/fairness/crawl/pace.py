"""Spacing requests evenly, across restarts and across all of the user's crawls."""

import time
from pathlib import Path

from filelock import FileLock

from kintag import folders
from kintag.drafts import drafting

FORMAT = 1
LONGEST_PAUSE = 3600.0
# Requests arrive less evenly than they leave, so keeping exactly to a limit would overstep it.
_MARGIN = 1.02
_SLOWEST = 64.0
_RECOVERY = 0.98


class Pace:
    """One host's limit. A file holds when the last request left, and the pause that is owed."""

    def __init__(self, name: str, per_hour: int) -> None:
        self.interval = _MARGIN * 3600 / per_hour
        self._slowdown = 1.0
        self._path = folders.home() / "crawl" / f"{name}.v{FORMAT}"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(f"{self._path}.lock")

    def wait(self) -> None:
        """Return when a request may leave. It is counted first, so a kill cannot lose it."""
        with self._lock:
            time.sleep(_owed(self._path))
            self._slowdown = max(1.0, self._slowdown * _RECOVERY)
            self._owe(self.interval * self._slowdown)

    def pause(self, seconds: float) -> None:
        """Let no request leave for `seconds`."""
        with self._lock:
            self._owe(max(_owed(self._path), min(seconds, LONGEST_PAUSE)))

    def slow_down(self) -> None:
        """Halve the rate, which then creeps back."""
        self._slowdown = min(2 * self._slowdown, _SLOWEST)

    def _owe(self, seconds: float) -> None:
        with drafting(self._path) as draft:
            draft.write_text(f"{time.time()} {seconds}", "ascii")


def _owed(path: Path) -> float:
    try:
        since, seconds = map(float, path.read_bytes().split())
    except (FileNotFoundError, ValueError):
        return 0.0
    # A clock that was set back must not lengthen the pause.
    return max(0.0, min(seconds, since + seconds - time.time(), LONGEST_PAUSE))
