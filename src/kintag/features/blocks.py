"""Array work in blocks of rows, on every core."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

import joblib
from threadpoolctl import ThreadpoolController

from kintag.progress import Progress, silent

T = TypeVar("T")


def in_blocks(
    work: Callable[[slice], T], total: int, size: int, stage: str = "", progress: Progress = silent
) -> list[T]:
    """The results of `work` on consecutive slices of range(total). It should release the GIL.

    The slices do not depend on the number of cores, so neither do sums over the results.
    """
    blocks = [slice(start, min(start + size, total)) for start in range(0, total, size)]
    results = []
    for block, result in zip(blocks, _map(work, blocks), strict=True):
        results.append(result)
        progress(stage, block.stop, total)
    return results


def serial_blas() -> AbstractContextManager[object]:
    """Hold BLAS to one thread, so that its threads do not compete with ours."""
    limit: AbstractContextManager[object] = _libraries().limit(limits=1, user_api="blas")
    return limit


def _map(work: Callable[[slice], T], blocks: list[slice]) -> Iterator[T]:
    if len(blocks) < 2:
        yield from map(work, blocks)
        return
    with serial_blas(), ThreadPoolExecutor(joblib.cpu_count()) as pool:
        yield from pool.map(work, blocks)


@cache
def _libraries() -> ThreadpoolController:
    # Finding the loaded libraries takes milliseconds, more than many a block.
    return ThreadpoolController()
