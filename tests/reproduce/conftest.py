import json

import numpy as np
import pytest
from PIL import Image


@pytest.fixture(scope="session")
def small_benchmark(tmp_path_factory):
    """A table of 96 made-up photos: `sky` is blue, `plant_life` green, and `dog` has stripes.

    `dog_r1` has strong stripes. The owners tag half of the skies and dogs, and `nikon` at random.
    """
    folder, random = tmp_path_factory.mktemp("benchmark"), np.random.default_rng(0)
    lines = []
    for number in range(96):
        sky, plant, dog, strong = random.random(4) < 0.5
        rgb = random.normal(110, 8, (32, 32, 3))
        rgb[:12, :, 2] += 100 * sky
        rgb[20:, :, 1] += 100 * plant
        rgb[:, ::4] -= 40 * dog * (1 + strong)
        Image.fromarray(rgb.clip(0, 255).astype(np.uint8)).save(folder / f"{number}.png")
        shown = {"sky": sky, "plant_life": plant, "dog": dog, "dog_r1": dog and strong}
        named = {"sky": sky, "dog": dog, "nikon": True}
        photo = {
            "path": f"{number}.png",
            "split": "test" if number % 2 else "train",
            "concepts": [name for name, there in shown.items() if there],
            "tags": [name for name, there in named.items() if there and random.random() < 0.5],
        }
        lines.append(json.dumps(photo | ({"tags": None} if number < 3 else {})))
    (folder / "photos.jsonl").write_text("\n".join(lines))
    return folder / "photos.jsonl"
