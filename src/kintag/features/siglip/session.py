"""A prepared graph, running on a device."""

import threading
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from kintag.arrays import Floats, Pixels
from kintag.errors import KintagError
from kintag.features.devices import PROVIDERS, Device, check_among, runtime


def load(path: Path, device: Device) -> Callable[[Pixels | Floats], Floats]:
    """The function from a batch to unit vectors (batch, width), which threads may share."""
    onnxruntime, provider = runtime(device), PROVIDERS[device]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = device != "directml"  # Which does not support it.
    if provider.name == "CUDAExecutionProvider":
        onnxruntime.preload_dlls()  # Finds the CUDA libraries that pip installed.
    session = onnxruntime.InferenceSession(path, options, [(provider.name, provider.options)])
    check_among(device, session.get_providers())
    session.disable_fallback()
    name = session.get_inputs()[0].name
    # An accelerator takes one batch at a time, while the other threads decode.
    turn = nullcontext() if device == "cpu" else threading.Lock()

    def run(batch: Pixels | Floats) -> Floats:
        with turn:
            vectors: Floats = session.run(None, {name: batch})[0]
        if not np.isfinite(vectors).all():
            raise KintagError(f"The model overflowed on the device {device}. Use another device.")
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    return run
