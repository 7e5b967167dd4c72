"""The transformer layers that the image and the text tower share.

Plain int8 breaks this model, because a few channels are a thousand times larger than the rest.
So the residual stream is kept centred and rotated, which changes no result: every layer norm
becomes a division by the token's length, and its output is close to a standard normal in every
channel, so that one fixed step quantises it.
"""

from collections.abc import Callable

import numpy as np

from kintag.arrays import Floats
from kintag.features.siglip.graph import Graph

Tensors = Callable[[str], Floats]
"""One tower's tensors by name."""

_NORMAL_STEP = 4.2 / 127
_GELU_FLOOR = 0.17
_GELU_ZERO = 12
EPSILON = 1e-6


class Encoder:
    """Adds one tower's layers to a graph. The stream has the shape (batch, tokens, width)."""

    def __init__(self, graph: Graph, tensors: Tensors, heads: int) -> None:
        self._graph, self._tensors, self._heads = graph, tensors, heads
        self.width = tensors("embeddings.position_embedding.weight").shape[1]
        # RandomState's stream is frozen, so every version of NumPy gives the same rotation.
        rotation = np.linalg.qr(
            np.random.RandomState(0).standard_normal((self.width, self.width))
        ).Q
        self.basis: Floats = (rotation - rotation.mean(axis=0)).astype(np.float32)
        """Takes row vectors into the stream; its transpose brings them back, centred."""

    def linear(self, name: str) -> tuple[Floats, Floats]:
        """The weights (inputs, outputs) and bias of a linear layer."""
        return self._tensors(f"{name}.weight").T, self._tensors(f"{name}.bias")

    def after_norm(self, norm: str, weights: Floats, bias: Floats) -> tuple[Floats, Floats]:
        """The layer that does to `normalise(stream)` what `norm` and the given layer would do."""
        gain, shift = self.linear(norm)
        return self.basis.T @ (gain[:, None] * weights), shift @ weights + bias

    def normalise(self, stream: str) -> str:
        """Each token at a root mean square of 1."""
        ones = np.ones(self.width, np.float32)
        return self._graph("SimplifiedLayerNormalization", stream, ones, axis=-1, epsilon=EPSILON)

    def gelu(self, x: str) -> str:
        """The model's activation."""
        return self._graph("FastGelu", x)

    def layer(self, stream: str, index: int) -> str:
        """The stream after one layer."""
        name = f"encoder.layers.{index}"
        stream = self._graph("Add", stream, self._attention(stream, name))
        # The first MLP reads faint detail beside strong position signals, which bytes would lose.
        return self._graph("Add", stream, self._mlp(stream, name, precise=index == 0))

    def _attention(self, stream: str, name: str) -> str:
        g = self._graph
        x = self._to_bytes(self.normalise(stream))
        projections = (self.linear(f"{name}.self_attn.{part}_proj") for part in "qkv")
        q, k, v = (
            g.int8_product(x, _NORMAL_STEP, 128, *self.after_norm(f"{name}.layer_norm1", *layer))
            for layer in projections
        )
        mixed = g("MultiHeadAttention", q, k, v, num_heads=self._heads)
        largest = g("ReduceMax", g("Abs", mixed), np.array([-1]))
        steps = g("Max", g("Mul", largest, np.float32(1 / 127)), np.float32(EPSILON))
        return self._into_stream(mixed, steps, 128, *self.linear(f"{name}.self_attn.out_proj"))

    def _mlp(self, stream: str, name: str, precise: bool) -> str:
        g = self._graph
        normal = self.normalise(stream)
        widen = self.after_norm(f"{name}.layer_norm2", *self.linear(f"{name}.mlp.fc1"))
        if precise:
            hidden = g("FastGelu", g.linear(normal, *widen))
        else:
            hidden = g(
                "FastGelu", g.int8_product(self._to_bytes(normal), _NORMAL_STEP, 128, *widen)
            )
        # GELU never falls below -0.17, so nearly all of a byte's range can go to positive values.
        largest = g("ReduceMax", hidden, np.array([-1]))
        steps = g("Mul", largest, np.float32(1 / (255 - _GELU_ZERO)))
        steps = g("Max", steps, np.float32(_GELU_FLOOR / _GELU_ZERO))
        return self._into_stream(hidden, steps, _GELU_ZERO, *self.linear(f"{name}.mlp.fc2"))

    def _to_bytes(self, normal: str) -> str:
        return self._graph("QuantizeLinear", normal, np.float32(_NORMAL_STEP), np.uint8(128))

    def _into_stream(self, x: str, steps: str, zero: int, weights: Floats, bias: Floats) -> str:
        """A linear layer with one step a token, which keeps a photo independent of its batch."""
        g = self._graph
        flat_steps = g.reshape(steps, -1)
        zeros = g("Expand", np.uint8(zero), g("Shape", flat_steps))
        rows = g("QuantizeLinear", g.reshape(x, -1, len(weights)), flat_steps, zeros, axis=0)
        product = g.int8_product(g("Reshape", rows, g("Shape", x)), 1, zero, weights @ self.basis)
        return g("Add", g("Mul", product, steps), bias @ self.basis)
