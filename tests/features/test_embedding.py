"""The int8 towers against SigLIP written out plainly in float32 NumPy, on the real weights."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from safetensors import safe_open
from scipy.special import softmax
from sklearn.datasets import load_sample_images

import kintag
from kintag.errors import KintagError
from kintag.features.devices import PROVIDERS
from kintag.features.embedding import Embedder
from kintag.features.siglip.checkpoint import FILES, WEIGHTS, Checkpoint
from kintag.features.siglip.graph import quantise
from kintag.progress import silent

TEMPLE, FLOWER = map(Image.fromarray, load_sample_images().images)


class Plain:
    def __init__(self, tower):
        self.file, self.tower = safe_open(Checkpoint().file(WEIGHTS, silent), "np"), tower

    def __getitem__(self, name):
        return self.file.get_tensor(f"{self.tower}_model.{name}")

    def linear(self, x, name):
        return x @ self[f"{name}.weight"].T + self[f"{name}.bias"]

    def norm(self, x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return x * self[f"{name}.weight"] + self[f"{name}.bias"]

    def mlp(self, x, name):
        x = self.linear(x, f"{name}.fc1")
        gelu = x / 2 * (1 + np.tanh(0.79788456 * (x + 0.044715 * x * x * x)))
        return self.linear(gelu, f"{name}.fc2")

    def attend(self, *parts):
        q, k, v = (part.reshape(-1, 12, 64).transpose(1, 0, 2) for part in parts)
        return (softmax(q @ k.transpose(0, 2, 1) / 8, -1) @ v).transpose(1, 0, 2).reshape(-1, 768)

    def encode(self, x):
        x = x + self["embeddings.position_embedding.weight"]
        for name in (f"encoder.layers.{layer}" for layer in range(12)):
            normal = self.norm(x, f"{name}.layer_norm1")
            mixed = self.attend(*(self.linear(normal, f"{name}.self_attn.{p}_proj") for p in "qkv"))
            x = x + self.linear(mixed, f"{name}.self_attn.out_proj")
            x = x + self.mlp(self.norm(x, f"{name}.layer_norm2"), f"{name}.mlp")
        return x


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.fixture(scope="module")
def best():
    return Embedder("best").prepare(silent)


def plain_embedding(image):
    model = Plain("vision")
    pixels = np.asarray(image.resize((224, 224), Image.Resampling.BILINEAR), "f4") / 127.5 - 1
    patches = pixels.reshape(14, 16, 14, 16, 3).transpose(0, 2, 4, 1, 3).reshape(196, -1)
    x = patches @ model["embeddings.patch_embedding.weight"].reshape(768, -1).T
    x = model.norm(model.encode(x + model["embeddings.patch_embedding.bias"]), "post_layernorm")
    weights, biases = (
        np.split(model[f"head.attention.in_proj_{p}"], 3) for p in ("weight", "bias")
    )
    inputs = model["head.probe"][0], x, x
    x = model.attend(*(i @ w.T + b for i, w, b in zip(inputs, weights, biases, strict=True)))
    x = model.linear(x, "head.attention.out_proj")
    return (x + model.mlp(model.norm(x, "head.layernorm"), "head.mlp"))[0]


@pytest.mark.parametrize("image", [TEMPLE, FLOWER.resize((128, 128))], ids=["sharp", "blurred"])
def test_best_matches_the_float_model(best, image):
    assert cosine(best([image])[0], plain_embedding(image)) > 0.99


@pytest.mark.parametrize("device", ["cuda", "coreml"])
def test_an_accelerators_graph_matches_the_float_model_on_the_cpu(device, monkeypatch):
    on_cpu = PROVIDERS[device]._replace(name="CPUExecutionProvider", options={})
    monkeypatch.setitem(PROVIDERS, device, on_cpu)
    with kintag.computing(device=device):
        found = Embedder().prepare(silent)([FLOWER, TEMPLE])
    assert cosine(found[1], plain_embedding(TEMPLE)) > 0.9999


def test_text_matches_the_float_model():
    model = Plain("text")
    ids = [235250, 2686, 576, 476, 22097, 235265, 1, *[0] * 57]  # From transformers' tokenizer.
    table = model.file.get_slice("text_model.embeddings.token_embedding.weight")
    x = model.encode(np.concatenate([table[i : i + 1] for i in ids]))
    expected = model.linear(model.norm(x[-1], "final_layer_norm"), "head")
    tower = Embedder()._model.texts(silent)
    assert cosine(tower(["A photo of a Sunset."])[0], expected) > 0.998
    assert np.isfinite(tower(["", "word " * 500])).all()


def test_a_photo_does_not_depend_on_its_batch(best):
    np.testing.assert_allclose(best([FLOWER, TEMPLE])[1], best([TEMPLE])[0], atol=1e-5)


@pytest.mark.parametrize("quality", ["best", "fast"])
@pytest.mark.parametrize("tags", [["Temple", "Plants|Flower"], ["Tempel", "Blume"], ["寺", "花"]])
def test_names_match_their_photos_in_any_language(quality, tags):
    embedder = Embedder(quality)
    matches = embedder.prepare(silent)([TEMPLE, FLOWER]) @ embedder.tags(tags).T
    assert matches.argmax(axis=0).tolist() == [0, 1]


@given(arrays(np.float32, (8, 3), elements=st.floats(-4, 4, width=32, allow_subnormal=False)))
def test_weights_never_saturate_sixteen_bits(weights):
    integers, steps = quantise(weights)
    pairs = integers.astype(int).reshape(4, 2, 3)
    assert 255 * max(pairs.clip(min=0).sum(1).max(), -pairs.clip(max=0).sum(1).min()) < 2**15
    assert (np.abs(integers * steps - weights) <= 0.501 * steps).all()


def test_a_folder_can_stand_in_for_the_hub(best, tmp_path, monkeypatch):
    for name in FILES:
        (tmp_path / name).symlink_to(Checkpoint().file(name, silent))
    monkeypatch.setenv("KINTAG_MODEL", str(tmp_path))
    monkeypatch.setattr("kintag.folders.models", lambda: tmp_path / "models")
    np.testing.assert_allclose(Embedder().prepare(silent)([FLOWER]), best([FLOWER]), atol=5e-3)


def test_names_what_a_model_folder_lacks(tmp_path, monkeypatch):
    monkeypatch.setenv("KINTAG_MODEL", str(tmp_path))
    with pytest.raises(KintagError, match=r"has no config\.json"):
        Embedder()


def test_says_what_to_do_without_network_or_model(tmp_path):
    (tmp_path / "photos").mkdir()
    FLOWER.save(tmp_path / "photos" / "flower.jpg")
    empty = dict.fromkeys(["HF_HUB_CACHE", "XDG_CACHE_HOME", "HOME"], str(tmp_path / "cache"))
    run = subprocess.run(
        [sys.executable, "-m", "kintag", "tag", tmp_path / "photos"],
        env=os.environ | empty | {"HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 1
    assert "Connect to the internet" in run.stderr
    assert "KINTAG_MODEL" in run.stderr
    assert "Traceback" not in run.stderr
