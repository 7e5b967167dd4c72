"""The stages of a long run, each saved when it ends, with what it cost."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kintag.drafts import drafting

FORMAT = 1
_LARGE = 1 << 24

Arrays: TypeAlias = Mapping[str, NDArray[Any]]


@dataclass
class Cost:
    """What a stage took. The peak is the process's highest so far, and unknown on Windows."""

    wall_seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_bytes: int | None = None


@contextmanager
def timed() -> Iterator[Cost]:
    """A cost that is filled in when the block ends."""
    cost, wall, cpu = Cost(), time.perf_counter(), time.process_time()
    yield cost
    cost.wall_seconds, cost.cpu_seconds = time.perf_counter() - wall, time.process_time() - cpu
    if sys.platform != "win32":
        import resource

        unit = 1 if sys.platform == "darwin" else 1024
        cost.peak_bytes = unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


class Checkpoints:
    """Named stages under `folder`, whose name must change whenever their input does."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / f"v{FORMAT}"
        self._costs: dict[str, Cost] = {}

    def stage(self, name: str, compute: Callable[[], Arrays]) -> Arrays:
        """The arrays that `compute` gives. It is called only if no run has finished this stage."""
        receipt = self._folder / name / "cost.json"
        if not receipt.exists():
            receipt.parent.mkdir(parents=True, exist_ok=True)
            with timed() as cost:
                for key, array in compute().items():
                    np.save(receipt.with_name(f"{key}.npy"), array)
            # The receipt appears last and whole, so a stage that was cut short is done again.
            with drafting(receipt) as draft:
                draft.write_text(json.dumps(asdict(cost)), "utf-8")
        self._costs[name] = Cost(**json.loads(receipt.read_text("utf-8")))
        return self.load(name)

    def load(self, name: str) -> Arrays:
        """The arrays of a finished stage. Large ones are mapped, which keeps their files open."""
        return {
            file.stem: np.asarray(np.load(file, "c" if file.stat().st_size > _LARGE else None))
            for file in (self._folder / name).glob("*.npy")
        }

    def costs(self) -> dict[str, Cost]:
        """What the stages asked for so far took. `a/b` and `a/c` are added up as `a`."""
        totals: dict[str, Cost] = {}
        for name, cost in self._costs.items():
            total = totals.setdefault(name.partition("/")[0], Cost())
            total.wall_seconds += cost.wall_seconds
            total.cpu_seconds += cost.cpu_seconds
            total.peak_bytes = max(total.peak_bytes or 0, cost.peak_bytes or 0) or None
        return totals
