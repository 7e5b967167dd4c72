"""The transformer layers in floating point, from the operators that every accelerator has."""

import numpy as np

from kintag.arrays import Floats
from kintag.features.devices import Precision
from kintag.features.siglip.encoder import EPSILON, Encoder, Tensors
from kintag.features.siglip.graph import Graph

OPSET = 20
"""The newest that DirectML takes."""


class FloatEncoder(Encoder):
    """Computes each branch in `precision`.

    The stream and its norms stay in float32, as a few channels' squares would overflow float16.
    """

    def __init__(self, graph: Graph, tensors: Tensors, heads: int, precision: Precision) -> None:
        super().__init__(graph, tensors, heads)
        self._dtype = np.dtype(precision)
        self.basis = np.eye(self.width, dtype=np.float32)

    def normalise(self, stream: str) -> str:
        """Each token at a mean of 0 and a variance of 1."""
        ones = np.ones(self.width, np.float32)
        return self._graph("LayerNormalization", stream, ones, 0 * ones, epsilon=EPSILON)

    def gelu(self, x: str) -> str:
        """The model's activation."""
        return self._graph("Gelu", x, approximate="tanh")

    def _attention(self, stream: str, name: str) -> str:
        g, x = self._graph, self._graph.cast(self.normalise(stream), self._dtype)

        def by_head(part: str, order: list[int], scale: float = 1) -> str:
            layer = self.linear(f"{name}.self_attn.{part}_proj")
            weights, bias = self.after_norm(f"{name}.layer_norm1", *layer)
            projected = self._product(x, scale * weights, scale * bias)
            return g("Transpose", g.reshape(projected, 0, 0, self._heads, -1), perm=order)

        queries = by_head("q", [0, 2, 1, 3], (self._heads / self.width) ** 0.5)
        shares = g("Softmax", g("MatMul", queries, by_head("k", [0, 2, 3, 1])), axis=-1)
        mixed = g("Transpose", g("MatMul", shares, by_head("v", [0, 2, 1, 3])), perm=[0, 2, 1, 3])
        out = self._product(g.reshape(mixed, 0, 0, -1), *self.linear(f"{name}.self_attn.out_proj"))
        return g.cast(out, np.float32)

    def _mlp(self, stream: str, name: str, precise: bool) -> str:
        g, x = self._graph, self._graph.cast(self.normalise(stream), self._dtype)
        widen = self.after_norm(f"{name}.layer_norm2", *self.linear(f"{name}.mlp.fc1"))
        hidden = self.gelu(self._product(x, *widen))
        return g.cast(self._product(hidden, *self.linear(f"{name}.mlp.fc2")), np.float32)

    def _product(self, x: str, weights: Floats, bias: Floats) -> str:
        return self._graph.linear(x, weights.astype(self._dtype), bias.astype(self._dtype))
