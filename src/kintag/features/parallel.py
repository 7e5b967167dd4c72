"""Spreading batches of work over the cores."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

import joblib

from kintag.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_batches(
    work: Callable[[Sequence[Item]], Result],
    items: Sequence[Item],
    size: int,
    stage: str,
    progress: Progress,
) -> list[Result]:
    """The result of `work` on each batch of `items`, in order, from one thread a core.

    On Ctrl-C or an error, the batches under way finish and the rest never start.
    """
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    pool = ThreadPoolExecutor(joblib.cpu_count())
    try:
        sizes = {pool.submit(work, batch): len(batch) for batch in batches}
        done = 0
        progress(stage, done, len(items))
        for future in as_completed(sizes):
            future.result()
            done += sizes[future]
            progress(stage, done, len(items))
        return [future.result() for future in sizes]
    finally:
        pool.shutdown(cancel_futures=True)
