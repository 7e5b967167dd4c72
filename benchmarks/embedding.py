"""Kintag's embedding against transformers and PyTorch on the same model: speed, or fidelity.

    python benchmarks/embedding.py speed|fidelity|peak mirflickr/photos.jsonl WORK REFERENCE_PYTHON

`REFERENCE_PYTHON` is an interpreter that can run `reference.py`. `WORK` keeps the made-up photos
and the reference's embeddings between runs. `peak` holds `best` against the processor's int8 matrix
peak instead, and uses none of the three.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download
from PIL import Image

from kintag.annotate.default import DefaultAnnotator
from kintag.collection.read import read_collection
from kintag.collection.splits import given_split, sample
from kintag.features.devices import runtime
from kintag.features.embedding import Embedder
from kintag.features.extract import extract
from kintag.features.siglip.checkpoint import REPOSITORY, REVISION
from kintag.features.siglip.graph import Graph
from kintag.tags.starter import starter_tags
from kintag.tags.vocabulary import Vocabulary

MOSAICS = 96
SAMPLE = 2000
# Two a weight and token, in 12 layers of four square matrices and two that are four times as wide.
OPERATIONS = 2 * 196 * 12 * 12 * 768**2


def reference(paths, out, python):
    """Run the yardstick, and give its seconds."""
    model = snapshot_download(REPOSITORY, revision=REVISION)
    listing = out.with_suffix(".txt")
    listing.write_text("\n".join(map(str, paths)))
    command = [python, Path(__file__).with_name("reference.py"), model, listing, out]
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def mosaics(collection, work):
    """12-megapixel JPEGs of 3 to 5 MB, tiled from the small photos."""
    tiles = collection.photos["path"].to_list()
    paths = [work / f"mosaic-{number}.jpg" for number in range(MOSAICS)]
    for number, path in enumerate(paths):
        if not path.exists():
            image = Image.new("RGB", (4000, 3000))
            for place, tile in enumerate(np.random.default_rng(number).choice(len(tiles), 768)):
                image.paste(Image.open(tiles[tile]), (place % 32 * 125, place // 32 * 125))
            image.save(path, quality=90)
    return paths


def seconds(paths, quality):
    """From the first photo to the last, with an empty cache."""
    with tempfile.TemporaryDirectory() as os.environ["KINTAG_HOME"]:
        embedder = Embedder(quality)
        tower = embedder.prepare(lambda *_: None)
        embedder.prepare = lambda _: tower
        start = time.perf_counter()
        assert extract(paths, embedder).computed == len(paths)
        return time.perf_counter() - start


def speed(collection, work, python):
    paths = mosaics(collection, work)
    sizes = [path.stat().st_size / 1e6 for path in paths]
    print(f"{len(paths)} JPEGs of 12 megapixels, {min(sizes):.1f} to {max(sizes):.1f} MB")
    yardstick = reference(paths, work / "mosaics.npy", python)
    print(f"transformers  {len(paths) / yardstick:5.1f} photos a second")
    for quality in ("best", "fast"):
        ours = seconds(paths, quality)
        print(f"{quality:12}  {len(paths) / ours:5.1f} photos a second, {yardstick / ours:.2f}x")


def fastest(work):
    """The least seconds of one core that `work` takes."""
    times = []
    for _ in range(8):
        start = time.thread_time()
        work()
        times.append(time.thread_time() - start)
    return min(times)


def product_rate(rows, inputs, outputs):
    """Operations a second in one large product of bytes."""
    random, graph = np.random.default_rng(0), Graph()
    x = graph.input("x", np.uint8, rows, inputs)
    model = graph.finish(graph.int8_product(x, 1, 0, random.standard_normal((inputs, outputs))))
    options = runtime("cpu").SessionOptions()
    options.intra_op_num_threads = 1
    session = runtime("cpu").InferenceSession(model, options, ["CPUExecutionProvider"])
    feed = {x: random.integers(256, size=(rows, inputs), dtype=np.uint8)}
    return 2 * rows * inputs * outputs / fastest(lambda: session.run(None, feed))


def peak(*_):
    limit = max(product_rate(*shape) for shape in [(2048, 2048, 2048), (1024, 3072, 768)])
    embedder = Embedder("best")
    tower = embedder.prepare(lambda *_: None)
    images = [Image.effect_noise((224, 224), 50).convert("RGB")] * embedder.batch
    each = fastest(lambda: tower(images)) / len(images)
    print(f"int8 peak  {limit / 1e9:.0f} billion operations a second and core")
    print(f"best       {1000 * each:.0f} ms a photo, {OPERATIONS / each / limit:.0%} of the peak")


def fidelity(collection, work, python):
    train, test = (sample(half, SAMPLE // 2) for half in given_split(collection))
    collection, train = collection[train | test], train[train | test]
    paths = [Path(path) for path in collection.photos["path"]]
    if not (work / "sample.npy").exists():
        reference(paths, work / "sample.npy", python)
    exact = np.load(work / "sample.npy")
    concepts = collection.tags("concepts")
    vocabulary = Vocabulary(tag for tags in concepts for tag in tags)
    labels = vocabulary.encode(concepts)
    for name in ("float32", "best", "fast"):
        embedder = Embedder("fast" if name == "fast" else "best")
        x = exact if name == "float32" else extract(paths, embedder).vectors(paths)
        names, rivals = embedder.tags(vocabulary.tags), embedder.tags(starter_tags())
        model = DefaultAnnotator(names, rivals).fit(x[train], labels[train])
        cosines = (x * exact).sum(axis=1)
        print(
            f"{name:8} mAP {100 * model.score(x[~train], labels[~train]):.2f}, "
            f"cosine to float32 {cosines.mean():.4f}, at worst {cosines.min():.4f}"
        )


if __name__ == "__main__":
    job, table, folder, interpreter = sys.argv[1:]
    Path(folder).mkdir(exist_ok=True)
    {"speed": speed, "fidelity": fidelity, "peak": peak}[job](
        read_collection(Path(table)), Path(folder), interpreter
    )
