"""Seeded mutation fuzzing. KINTAG_FUZZ_ROUNDS=2000 makes a longer run than the default."""

import os
import random
import signal
import tracemalloc
from contextlib import contextmanager, suppress

import pytest

from kintag.errors import KintagError

ROUNDS = int(os.environ.get("KINTAG_FUZZ_ROUNDS", 50))
# Far beyond what any input here needs: these catch runaways, and measure nothing.
HANG_CPU_SECONDS = 20
BALLOON_BYTES = 300 << 20
EDGES = [0, 1, 2, 7, 8, 0x7F, 0x80, 0xFF, 0x7FFF, 0x8000, 0xFFFF, 2**31 - 1, 2**31, 2**32 - 1, -1]


def mutated(data, words, chance):
    """`data` after a few random edits: of bits, of lengths and offsets, and with `words`."""
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 3, 6])):
        at, size = chance.randrange(len(data) + 1), chance.choice([1, 2, 4, 8])
        edit = chance.choice(["byte", "number", "nudge", "cut", "copy", "word", "word", "end"])
        if edit == "byte":
            data[at : at + 1] = chance.randbytes(1)
        elif edit in ("number", "nudge"):
            order = chance.choice(["big", "little"])
            near = int.from_bytes(data[at : at + size], order) + chance.randint(-9, 9)
            number = near if edit == "nudge" else chance.choice(EDGES)
            data[at : at + size] = (number % 256**size).to_bytes(size, order)
        elif edit == "cut":
            del data[at : at + chance.randrange(40)]
        elif edit == "copy":
            start = chance.randrange(len(data) + 1)
            data[at:at] = data[start : start + chance.randrange(80)] * chance.choice([1, 1, 30])
        elif edit == "word" and words:
            data[at : at + chance.choice([0, size])] = chance.choice(words)
        elif edit == "end" and chance.random() < 0.3:
            del data[at:]
    return bytes(data)


@contextmanager
def no_hang():
    if not hasattr(signal, "setitimer"):
        yield
        return
    previous = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("The reader hangs."))
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG_CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


@pytest.fixture
def bounded():
    """Call a function, and fail if it hangs or if Python's and NumPy's memory balloons."""

    def call(function, *arguments):
        tracemalloc.start()
        try:
            with no_hang():
                return function(*arguments)
        finally:
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            assert peak < BALLOON_BYTES, "The reader balloons."

    return call


@pytest.fixture
def fuzz(bounded, request):
    """Have `read` read mutations of `sample`, as `wrap` packs them. Only KintagError may escape.

    The file that fails is left at `path`.
    """

    def run(read, path, sample, words=(), wrap=bytes):
        chance = random.Random(request.node.name)
        path.write_bytes(wrap(sample))
        read(path)
        for _ in range(ROUNDS):
            path.write_bytes(wrap(mutated(sample, words, chance)))
            with suppress(KintagError):
                bounded(read, path)

    return run
