"""Running the towers: each is built on first use and kept in the cache folder."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from safetensors import SafetensorError, safe_open
from sentencepiece import SentencePieceProcessor

from kintag import folders
from kintag.arrays import Floats, Pixels
from kintag.drafts import drafting
from kintag.errors import KintagError
from kintag.features.devices import PROVIDERS, Device, Precision, precision_suffix, runtime
from kintag.features.siglip.checkpoint import TOKENIZER, WEIGHTS, Checkpoint
from kintag.features.siglip.session import load
from kintag.progress import Progress

RECIPE = 1
"""Goes up whenever the graphs change, which sets aside prepared models and their embeddings."""

_TEXT_LENGTH = 64


class Siglip:
    """The two towers as functions that threads may share. On the CPU, a call takes one core."""

    def __init__(self) -> None:
        self._checkpoint = Checkpoint()
        self.name = f"{self._checkpoint.name}-r{RECIPE}"
        self.width = self._checkpoint.setting("vision", "hidden_size")
        self.folder = folders.models() / self.name

    def images(self, side: int, device: Device, progress: Progress) -> Callable[[Pixels], Floats]:
        """From pixels (batch, side, side, 3) to unit embeddings (batch, width)."""
        runtime(device)  # An absent device is known before the model is fetched and built.
        return load(self._prepared("vision", side, device, progress), device)

    def texts(self, progress: Progress) -> Callable[[Sequence[str]], Floats]:
        """From texts to unit embeddings (texts, width)."""
        tower = load(self._prepared("text", _TEXT_LENGTH, "cpu", progress), "cpu")
        tokenizer = SentencePieceProcessor(str(self._checkpoint.file(TOKENIZER, progress)))
        # The token table is half the checkpoint, so its rows are read from the mapped file.
        weights: Any = safe_open(self._checkpoint.file(WEIGHTS, progress), "np")
        table = weights.get_slice("text_model.embeddings.token_embedding.weight")

        def rows(text: str) -> Floats:
            ids = [*tokenizer.encode(text.lower())[: _TEXT_LENGTH - 1], tokenizer.eos_id()]
            ids += [tokenizer.pad_id()] * (_TEXT_LENGTH - len(ids))
            return np.concatenate([table[token : token + 1] for token in ids])

        return lambda texts: tower(np.array([rows(text) for text in texts], np.float32))

    def _prepared(self, tower: str, size: int, device: Device, progress: Progress) -> Path:
        path = self.folder / f"{tower}-{size}{precision_suffix(device)}.onnx"
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / "lock"):
            if not path.exists():
                weights = self._checkpoint.file(WEIGHTS, progress)
                progress("Preparing the model", 0, 1)
                with drafting(path) as draft:
                    draft.write_bytes(
                        self._build(weights, tower, size, PROVIDERS[device].precision)
                    )
                progress("Preparing the model", 1, 1)
        return path

    def _build(self, weights: Path, tower: str, size: int, precision: Precision) -> bytes:
        from kintag.features.siglip.towers import Architecture, image_tower, text_tower

        setting = partial(self._checkpoint.setting, tower)
        architecture = Architecture(setting("num_hidden_layers"), setting("num_attention_heads"))

        def tensors(name: str) -> Floats:
            # Opened for each tensor, so that the pages already read do not stay in memory.
            with safe_open(weights, "np") as file:
                return np.asarray(file.get_tensor(f"{tower}_model.{name}"), np.float32)

        try:
            if tower == "text":
                return text_tower(tensors, architecture)
            return image_tower(tensors, architecture, size, precision)
        except SafetensorError as error:
            raise KintagError(
                f"{weights} is not a whole SigLIP model ({error}). Get it again."
            ) from error
