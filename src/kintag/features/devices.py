"""The processors that photos can be embedded on, as ONNX Runtime knows them."""

import os
from types import ModuleType
from typing import Literal, NamedTuple

from kintag.errors import KintagError

Device = Literal["cpu", "cuda", "coreml", "directml"]
Precision = Literal["int8", "float16", "float32"]


class Provider(NamedTuple):
    """What ONNX Runtime calls a device, the precision that suits it, and how to get it."""

    name: str
    precision: Precision
    options: dict[str, str]
    remedy: str


_INSTEAD = "Run: pip uninstall onnxruntime, and then pip install"
PROVIDERS: dict[Device, Provider] = {
    "cpu": Provider("CPUExecutionProvider", "int8", {}, "Install onnxruntime again."),
    "cuda": Provider(
        "CUDAExecutionProvider",
        "float16",
        {},
        f"It needs an NVIDIA card and driver. {_INSTEAD} 'onnxruntime-gpu[cuda,cudnn]'",
    ),
    # Core ML takes float32 and chooses for itself where to run each part.
    "coreml": Provider(
        "CoreMLExecutionProvider",
        "float32",
        {"ModelFormat": "MLProgram"},
        "It needs macOS 12 or later, where it comes with: pip install onnxruntime",
    ),
    "directml": Provider(
        "DmlExecutionProvider",
        "float16",
        {},
        f"It needs Windows and a DirectX 12 card. {_INSTEAD} onnxruntime-directml",
    ),
}


def precision_suffix(device: Device) -> str:
    """What keeps a device's graphs and embeddings apart from those of another precision."""
    precision = PROVIDERS[device].precision
    return "" if precision == "int8" else f"-{precision}"


def runtime(device: Device) -> ModuleType:
    """ONNX Runtime, if it was built for `device`."""
    # ONNX Runtime reports usage to its makers unless told not to before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    check_among(device, onnxruntime.get_available_providers())
    module: ModuleType = onnxruntime
    return module


def check_among(device: Device, providers: list[str]) -> None:
    """Refuse to go on without `device`, as ONNX Runtime would quietly use the CPU instead."""
    provider = PROVIDERS[device]
    if provider.name not in providers:
        raise KintagError(
            f"The device {device} cannot be used: ONNX Runtime has no working {provider.name}. "
            f"{provider.remedy}"
        )
