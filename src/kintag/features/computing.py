"""Where photos' features are computed: on which machines, and on which of their processors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from kintag.errors import KintagError
from kintag.extras import require
from kintag.features.devices import PROVIDERS, Device, runtime


class Computing(NamedTuple):
    """The settings of `computing`."""

    scheduler: str | None = None
    device: Device | None = None


_entered: list[Computing] = []


@contextmanager
def computing(scheduler: str | None = None, device: Device | None = None) -> Iterator[None]:
    """Decode, embed and describe photos elsewhere than on this computer's CPU.

    `scheduler` is the address of your own Dask cluster, such as `tls://head:8786`. `device` is
    cpu, cuda, coreml or directml: this computer's, or with a scheduler, the workers'.
    They hold for all threads until the block ends. What is not given stays as it is, and a
    library keeps the device that it was last given.
    """
    outer = current()
    chosen = Computing(
        outer.scheduler if scheduler is None else scheduler.strip(), device or outer.device
    )
    if chosen.device not in (None, *PROVIDERS):
        raise KintagError(f"There is no device {device!r}. Use one of {', '.join(PROVIDERS)}.")
    if chosen.scheduler == "":
        # Given no address, Dask would take one from its configuration or start a cluster.
        raise KintagError("The scheduler's address is empty. Give one such as tls://head:8786.")
    if chosen.scheduler:
        require("cluster", "A scheduler", "distributed")
    elif chosen.device and chosen.device != "cpu":
        runtime(chosen.device)
    _entered.append(chosen)
    try:
        yield
    finally:
        _entered[:] = [other for other in _entered if other is not chosen]


def current() -> Computing:
    """The settings in force."""
    return _entered[-1] if _entered else Computing()
