"""Long jobs, and how far they are, for the page to show."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from kintag.errors import KintagError
from kintag.progress import Progress
from kintag.web.guard import UNEXPECTED


@dataclass
class Gauge:
    """A progress callback that keeps the latest report."""

    stage: str = ""
    done: int = 0
    total: int = 0

    def __call__(self, stage: str, done: int, total: int) -> None:
        self.stage, self.done, self.total = stage, done, total


class Turns:
    """Jobs that run one at a time. A preview stops as soon as a later job is asked for."""

    def __init__(self) -> None:
        self.latest = Gauge()
        self._lock = threading.Lock()

    @contextmanager
    def take(self, preview: bool) -> Iterator[Progress]:
        """Wait for a job's turn, and give its progress callback."""
        gauge = self.latest = Gauge()

        def report(stage: str, done: int, total: int) -> None:
            if preview and done < total and gauge is not self.latest:
                raise KintagError("Another preview, or a write, has begun since.")
            gauge(stage, done, total)

        with self._lock:
            report("", 0, 1)
            yield report


class Loading:
    """Runs `load` in a thread, one run at a time. Keeps its `error`."""

    def __init__(self, load: Callable[[Progress], object]) -> None:
        self._load = load
        self._lock = threading.Lock()
        self.gauge = Gauge()
        self.running = False
        self.error: str | None = None

    def start(self) -> None:
        """Begin a run, unless one is under way."""
        with self._lock:
            if not self.running:
                self.running, self.error, self.gauge = True, None, Gauge("Opening the library")
                # A daemon, so that Ctrl+C does not wait for hours of embedding.
                threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        try:
            self._load(self.gauge)
        except (KintagError, OSError) as error:
            self.error = str(error)
        except Exception:
            self.error = UNEXPECTED
            raise
        finally:
            self.running = False
