"""Writing an ONNX graph one operator at a time, with int8 matrix products."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import DTypeLike, NDArray
from onnx import helper, numpy_helper

from kintag.arrays import Floats

_RUNTIME = "com.microsoft"
_RUNTIME_OPERATORS = {"FastGelu", "MatMulIntegerToFloat", "MultiHeadAttention"}


class Graph:
    """Operators take the names of earlier results, or arrays, and return their result's name."""

    def __init__(self, opset: int = 21) -> None:
        self._graph, self._opset = onnx.GraphProto(name="siglip"), opset

    def input(self, name: str, dtype: type[np.generic], *shape: int | str) -> str:
        """Declare an input. A string in `shape` names a size that may vary."""
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def __call__(
        self, operator: str, *inputs: str | NDArray[Any] | np.generic, **settings: Any
    ) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        result = f"{operator}_{len(self._graph.node)}"
        domain = _RUNTIME if operator in _RUNTIME_OPERATORS else ""
        self._graph.node.append(
            helper.make_node(operator, names, [result], domain=domain, **settings)
        )
        return result

    def reshape(self, x: str, *shape: int) -> str:
        """`x` in a new shape, where 0 keeps a size and -1 stands for the rest."""
        return self("Reshape", x, np.array(shape, np.int64))

    def cast(self, x: str, dtype: DTypeLike) -> str:
        """`x` as numbers of another type."""
        return self("Cast", x, to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def linear(self, x: str, weights: Floats, bias: Floats) -> str:
        """x @ weights + bias, in floating point."""
        return self("Add", self("MatMul", x, weights), bias)

    def int8_product(self, x: str, step: float, zero: int, weights: Floats, *bias: Floats) -> str:
        """(x - zero) * step @ weights + bias, for bytes `x`."""
        integers, steps = quantise(weights)
        scales = np.float32(step), steps
        return self("MatMulIntegerToFloat", x, integers, *scales, np.uint8(zero), "", *bias)

    def finish(self, result: str) -> bytes:
        """The serialised model whose output is `result`."""
        self._graph.output.append(
            helper.make_tensor_value_info(result, onnx.TensorProto.FLOAT, None)
        )
        operators = [helper.make_opsetid("", self._opset), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(self._graph, opset_imports=operators, ir_version=10)
        return bytes(model.SerializeToString())

    def _constant(self, value: NDArray[Any] | np.generic) -> str:
        array = np.asarray(value, np.float32 if value.dtype == np.float64 else None)
        name = f"constant_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name


def quantise(weights: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Weights (inputs, outputs) as integers, and the step of each column.

    Without VNNI, x86 multiplies bytes in adjacent pairs and saturates each pair's sum at 16 bits.
    Holding the sum of a pair of weights to ±128 rules that out, and is finer than ±63 a weight.
    """
    pairs = weights[0::2] + weights[1::2]
    largest = np.maximum(np.abs(weights).max(axis=0), np.abs(pairs).max(axis=0))
    steps = np.maximum(largest, np.finfo(np.float32).tiny) / 127
    return np.rint(weights / steps).astype(np.int8), steps
