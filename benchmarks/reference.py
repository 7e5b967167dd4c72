"""Embed photos with transformers and PyTorch, as the yardstick for Kintag's embedding.

    python benchmarks/reference.py MODEL_FOLDER LIST_OF_FILES OUT.npy

It runs in an environment of its own, with `torch` (the CPU build), `transformers` and `pillow`.
Like Kintag it gives each core one thread that decodes and then infers, and it prints the seconds
from the first photo to the last, without the time to start.
"""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps
from transformers import AutoProcessor, SiglipVisionModel

BATCH = 8

folder, listing, out = sys.argv[1:]
paths = Path(listing).read_text().splitlines()
torch.set_num_threads(1)
model = SiglipVisionModel.from_pretrained(folder).eval()
processor = AutoProcessor.from_pretrained(folder)


def embed(batch):
    images = [ImageOps.exif_transpose(Image.open(path)).convert("RGB") for path in batch]
    with torch.inference_mode():
        vectors = model(**processor(images=images, return_tensors="pt")).pooler_output
    return torch.nn.functional.normalize(vectors).numpy()


embed(paths[:1])
start = time.perf_counter()
with ThreadPoolExecutor(os.cpu_count()) as pool:
    parts = list(pool.map(embed, [paths[i : i + BATCH] for i in range(0, len(paths), BATCH)]))
print(time.perf_counter() - start)
np.save(out, np.concatenate(parts))
