"""Photos, free text and tag names as unit vectors in one space."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import xxhash
from numpy.typing import DTypeLike
from PIL import Image

from kintag.arrays import Floats
from kintag.features.blocks import in_blocks
from kintag.features.cache import FeatureCache
from kintag.features.computing import current
from kintag.features.devices import Device, precision_suffix
from kintag.features.quality import SIDES, Quality
from kintag.features.siglip.model import Siglip
from kintag.progress import Progress, silent
from kintag.tags.hierarchy import leaf

_TEXT_BATCH = 4
_DEVICE_BATCH = 16


class Embedder:
    """SigLIP 2 as an `Extractor`, and for text. The model is loaded only for what is not cached.

    Photos are embedded on `device`, or where `computing` says. Text is always read on the CPU.
    """

    stage = "Looking at photos"
    # Both qualities decode alike, so a photo has one digest.
    side = max(SIDES.values())
    dtype: DTypeLike = np.float16

    def __init__(self, quality: Quality = "best", device: Device | None = None) -> None:
        self._model = Siglip()
        self._quality, self._square = quality, SIDES[quality]
        self._device = device or current().device or "cpu"
        self._text_tower: Callable[[Sequence[str]], Floats] | None = None
        self.name = f"{self._model.name}-{quality}{precision_suffix(self._device)}"
        self.width = self._model.width
        self.batch = (
            2 * (self.side // self._square) ** 2 if self._device == "cpu" else _DEVICE_BATCH
        )

    def __reduce__(self) -> tuple[type["Embedder"], tuple[Quality, Device]]:
        # A cluster's worker finds the model in its own folders.
        return type(self), (self._quality, self._device)

    def prepare(self, progress: Progress) -> Callable[[Sequence[Image.Image]], Floats]:
        """The function from images to embeddings (images, width)."""
        tower = self._model.images(self._square, self._device, progress)
        size, smooth = (self._square, self._square), Image.Resampling.BILINEAR
        return lambda images: tower(np.array([image.resize(size, smooth) for image in images]))

    def texts(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """Embeddings (texts, width) of free text in any language."""
        keys = {text: xxhash.xxh3_128_digest(text.encode(errors="replace")) for text in texts}
        missing = [text for text, key in keys.items() if key not in self._text_cache]
        if missing:
            tower = self.text_tower(progress)

            def work(batch: slice) -> None:
                self._text_cache.add([keys[text] for text in missing[batch]], tower(missing[batch]))

            in_blocks(work, len(missing), _TEXT_BATCH, "Reading tag names", progress)
        return self._text_cache.get(keys[text] for text in texts).astype(np.float32)

    def text_tower(self, progress: Progress = silent) -> Callable[[Sequence[str]], Floats]:
        """The function from texts to embeddings, which is loaded once."""
        self._text_tower = self._text_tower or self._model.texts(progress)
        return self._text_tower

    def tags(self, tags: Sequence[str], progress: Progress = silent) -> Floats:
        """Embeddings (tags, width) of the tags' names. Bare names rank better than captions."""
        return self.texts([leaf(tag).replace("_", " ").lower() for tag in tags], progress)

    @cached_property
    def _text_cache(self) -> FeatureCache:
        return FeatureCache("texts", self.width, self.dtype, self._model.folder)
