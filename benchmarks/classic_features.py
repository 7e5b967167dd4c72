"""Time the classic features on photos of 128 and of 500 pixels.

    python benchmarks/classic_features.py FOLDER [--photos N]

The folder's first N JPEG files are resized to each size, so that both runs see the same scenes.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from kintag.features.classic import classic_features, jec_features

SIZES = (128, 128), (500, 375)
COLLECTION = 25_000


def resized(sources: list[Path], size: tuple[int, int], folder: Path) -> list[Path]:
    paths = [folder / f"{number}.jpg" for number in range(len(sources))]
    for source, path in zip(sources, paths, strict=True):
        with Image.open(source) as image:
            image.convert("RGB").resize(size, Image.Resampling.LANCZOS).save(path, quality=90)
    return paths


def measure(sources: list[Path], size: tuple[int, int], folder: Path) -> None:
    paths = resized(sources, size, folder)
    # A first call learns the words and compiles the kernels, which a collection pays for once.
    teachers = len(paths) // 5
    training = np.arange(len(paths)) < teachers
    os.environ["KINTAG_HOME"] = str(folder / "classic")
    classic_features(paths[:teachers], training[:teachers])
    report("classic", size, len(paths) - teachers, lambda: classic_features(paths, training))
    os.environ["KINTAG_HOME"] = str(folder / "jec")
    report("jec", size, len(paths), lambda: jec_features(paths))


def report(name: str, size: tuple[int, int], photos: int, work) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    wall, cpu = (time.perf_counter() - wall) / photos, (time.process_time() - cpu) / photos
    print(
        f"{name:8}{size[0]} × {size[1]}: {1000 * cpu:5.1f} ms of CPU a photo, "
        f"{1000 * wall:5.1f} ms of wall time, {COLLECTION * wall / 60:4.1f} min for {COLLECTION:,}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--photos", type=int, default=320)
    arguments = parser.parse_args()
    sources = sorted(arguments.folder.rglob("*.jpg"))[: arguments.photos]
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            measure(sources, size, Path(folder))


if __name__ == "__main__":
    main()
