"""The graphs from pixels, and from tokens, to embeddings."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from kintag.arrays import Floats
from kintag.features.devices import Precision
from kintag.features.siglip.encoder import EPSILON, Encoder, Tensors
from kintag.features.siglip.float_encoder import OPSET, FloatEncoder
from kintag.features.siglip.graph import Graph


@dataclass(frozen=True)
class Architecture:
    """What a checkpoint's tensor shapes do not tell."""

    layers: int
    heads: int


def image_tower(
    tensors: Tensors, architecture: Architecture, side: int, precision: Precision
) -> bytes:
    """The graph from `pixels` (batch, side, side, 3) to embeddings (batch, width)."""
    if precision == "int8":
        g = Graph()
        encoder = Encoder(g, tensors, architecture.heads)
    else:
        g = Graph(OPSET)
        encoder = FloatEncoder(g, tensors, architecture.heads, precision)
    kernels = tensors("embeddings.patch_embedding.weight")
    patch = kernels.shape[-1]
    grid = side // patch
    x = g.reshape(g.input("pixels", np.uint8, "batch", side, side, 3), 0, grid, patch, grid, -1)
    x = g.reshape(g("Transpose", x, perm=[0, 1, 3, 2, 4]), 0, grid * grid, -1)
    # The model expects byte / 127.5 - 1, which the weights and the offsets take over.
    weights = kernels.transpose(2, 3, 1, 0).reshape(-1, encoder.width)
    offsets = _resample(tensors("embeddings.position_embedding.weight"), grid)
    offsets = offsets + tensors("embeddings.patch_embedding.bias") - weights.sum(axis=0)
    stream = g.linear(
        g.cast(x, np.float32), weights / 127.5 @ encoder.basis, offsets @ encoder.basis
    )
    for index in range(architecture.layers):
        stream = encoder.layer(stream, index)
    pooled = _attention_pool(g, encoder, tensors, stream, architecture.heads)
    normal = g("LayerNormalization", pooled, *encoder.linear("head.layernorm"), epsilon=EPSILON)
    hidden = encoder.gelu(g.linear(normal, *encoder.linear("head.mlp.fc1")))
    return g.finish(g("Add", pooled, g.linear(hidden, *encoder.linear("head.mlp.fc2"))))


def text_tower(tensors: Tensors, architecture: Architecture) -> bytes:
    """The graph from `tokens` (batch, length, width), rows of the token table, to embeddings."""
    g = Graph()
    encoder = Encoder(g, tensors, architecture.heads)
    positions = tensors("embeddings.position_embedding.weight")
    tokens = g.input("tokens", np.float32, "batch", *positions.shape)
    stream = g.linear(tokens, encoder.basis, positions @ encoder.basis)
    for index in range(architecture.layers):
        stream = encoder.layer(stream, index)
    last = encoder.normalise(g("Gather", stream, np.int64(-1), axis=1))
    return g.finish(
        g.linear(last, *encoder.after_norm("final_layer_norm", *encoder.linear("head")))
    )


def _attention_pool(g: Graph, encoder: Encoder, tensors: Tensors, stream: str, heads: int) -> str:
    """Attention from one learned probe, which needs no key or value for each token."""
    weights = np.split(tensors("head.attention.in_proj_weight").T, 3, axis=1)
    biases = np.split(tensors("head.attention.in_proj_bias"), 3)
    query = (tensors("head.probe").ravel() @ weights[0] + biases[0]).reshape(heads, -1)
    keys, _ = encoder.after_norm("post_layernorm", weights[1], biases[1])
    values, value_bias = encoder.after_norm("post_layernorm", weights[2], biases[2])
    scorers = (keys.reshape(-1, *query.shape) * query).sum(axis=2) / np.sqrt(query.shape[1])
    normal = encoder.normalise(stream)
    shares = g("Softmax", g("Transpose", g("MatMul", normal, scorers), perm=[0, 2, 1]), axis=-1)
    means = g("Transpose", g("MatMul", shares, normal), perm=[1, 0, 2])
    mixed = g("MatMul", means, values.reshape(-1, *query.shape).transpose(1, 0, 2))
    mixed = g.reshape(g("Transpose", mixed, perm=[1, 0, 2]), 0, -1)
    out, out_bias = encoder.linear("head.attention.out_proj")
    return g.linear(mixed, out, value_bias @ out + out_bias)


def _resample(positions: Floats, grid: int) -> Floats:
    """Position embeddings (rows * rows, width) for a grid of another size.

    Pillow's bilinear filter smooths as it shrinks, which keeps the embedding much closer to the
    full-size one than a box or a plain bicubic filter does.
    """
    rows = round(len(positions) ** 0.5)
    identity = Image.fromarray(np.eye(rows, dtype=np.float32))
    blend = np.asarray(identity.resize((rows, grid), Image.Resampling.BILINEAR))
    return np.kron(blend, blend) @ positions
