"""This computer's cores, or the user's Dask cluster, as one kind of executor."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

import joblib

from kintag.errors import KintagError
from kintag.features.blocks import serial_blas
from kintag.progress import Progress

Job = TypeVar("Job")
Result = TypeVar("Result")

_JOBS_A_THREAD = 8
_TLS_SETTINGS = "the DASK_DISTRIBUTED__COMM__TLS__ variables that name your certificates"


class Workers(NamedTuple):
    """An executor, and how many jobs it can do at once just now."""

    executor: Executor
    threads: Callable[[], int]

    def map(
        self, work: Callable[[Job], Result], jobs: Iterable[Job]
    ) -> Generator[Result, None, None]:
        """The results in order. Only a few jobs a thread wait, so memory does not grow."""
        waiting: deque[Future[Result]] = deque()
        try:
            for job in jobs:
                waiting.append(self.executor.submit(work, job))
                if len(waiting) > _JOBS_A_THREAD * self.threads():
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            for future in waiting:
                future.cancel()


@contextmanager
def local_workers() -> Iterator[Workers]:
    """One thread a core."""
    cores = joblib.cpu_count()
    with serial_blas(), ThreadPoolExecutor(cores) as pool:
        yield Workers(pool, lambda: cores)


@contextmanager
def cluster_workers(address: str, progress: Progress) -> Iterator[Workers]:
    """The cluster of the scheduler at `address`, which gives a lost worker's jobs to the others."""
    from distributed import KilledWorker

    kept = "What was done is kept, so run this again to go on."
    with _connect(address) as client:
        counted, count = -float("inf"), 0

        def threads() -> int:
            nonlocal counted, count
            if time.monotonic() - counted > 1:
                counted, count = time.monotonic(), sum(client.nthreads().values())
            return count

        try:
            # A batch system may start the workers long after the scheduler.
            while not threads():
                progress("Waiting for the cluster's workers", 0, 1)
                time.sleep(0.2)
            progress("Waiting for the cluster's workers", 1, 1)
            yield Workers(client.get_executor(pure=False), threads)
        except KilledWorker as error:
            raise KintagError(
                f"Several workers of {address} died on the same photos. Their logs should say why; "
                f"they may need more memory. {kept}"
            ) from error
        except ImportError as error:
            raise KintagError(
                f"A worker of {address} lacks {error.name}. Install Kintag there as it is here."
            ) from error
        except Exception as error:
            # Dask reports a lost scheduler in many ways.
            if isinstance(error, CancelledError | ConnectionError) or client.status != "running":
                raise KintagError(f"The scheduler at {address} was lost. {kept}") from error
            raise


def _connect(address: str) -> Any:
    import distributed

    dask: Any = distributed
    try:
        dask.Security().get_connection_args("client")
    except (OSError, ValueError) as error:
        raise KintagError(
            f"Cannot read Dask's certificates: {error}. Check {_TLS_SETTINGS}."
        ) from error
    client = dask.Client.__new__(dask.Client)
    try:
        client.__init__(address, set_as_default=False)
    except (OSError, RuntimeError, TypeError, ValueError) as error:
        # Left to the end of the process, a client that never started hangs for a minute.
        client.close()
        raise KintagError(
            f"Cannot use the Dask scheduler at {address}: {str(error).splitlines()[0]}\n"
            f"Check the address, that it runs and, for tls://, {_TLS_SETTINGS}."
        ) from error
    return client
