"""Edits that need nothing but their arguments, so that a second process can work them out."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from kintag.errors import KintagError, cause_of
from kintag.photos.writing.edit import Edited

T = TypeVar("T")
Work = Callable[[], Edited]


def attempt(work: Callable[[], T]) -> T | str:
    """What some work on a file gives, or else the cause of its failure."""
    try:
        return work()
    except KintagError as error:
        return str(error)
    except OSError as error:
        return cause_of(error)


class Worker:
    """Attempts works, if `apart` in a process that starts with the first of them.

    Unlike those of a pool, that process ends with its input, and so never outlives a kill.
    """

    def __init__(self, apart: bool) -> None:
        self._apart = apart
        self._process: subprocess.Popen[bytes] | None = None

    def __call__(self, works: Sequence[Work]) -> list[Edited | str]:
        if not (self._apart and works):
            return [attempt(work) for work in works]
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(pickle.dumps(works))
            self._process.stdin.flush()
            return list(pickle.load(self._process.stdout))
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            raise KintagError("The process that edits sidecars stopped. Write again.") from error

    def close(self) -> None:
        """End the process, if there is one."""
        if self._process:
            self._process.communicate()


if __name__ == "__main__":
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            sys.stdout.buffer.write(pickle.dumps(Worker(False)(pickle.load(sys.stdin.buffer))))
            sys.stdout.flush()
