"""The annotators on synthetic embeddings: time, peak memory, and the neighbours' recall.

    python benchmarks/scale.py mirflickr/photos.jsonl 292000 [JOB]...

The jobs are tagprop, default, jec, 2pknn, events, cache and recall, which searches the real
embeddings too. Each runs in a process of its own, on 420 tags; 292,000 photos predict 20,000.
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
import synthetic
from scipy import sparse
from sklearn.metrics import average_precision_score
from sklearn.neighbors import NearestNeighbors

from kintag.annotate.default import DefaultAnnotator
from kintag.annotate.events import spread_tags
from kintag.annotate.jec import JEC
from kintag.annotate.tagprop import TagProp
from kintag.annotate.two_pass import TwoPassKNN
from kintag.collection.shoots import find_shoots
from kintag.collection.table import Collection
from kintag.features.cache import FeatureCache
from kintag.features.circumstances import Circumstances
from kintag.features.neighbours import nearest

MODELS = {"tagprop": TagProp, "default": DefaultAnnotator, "jec": JEC, "2pknn": TwoPassKNN}
CHECKED = 500


def prepare(collection, photos, folder):
    real = synthetic.real_embeddings(collection)
    vectors, labels = synthetic.embeddings(real, photos + photos * 20 // 292)
    np.savez(folder / "vectors.npz", real=real, train=vectors[:photos], test=vectors[photos:])
    sparse.save_npz(folder / "labels.npz", labels)


class Timer:
    def __enter__(self):
        self.start = time.perf_counter(), time.process_time()
        return self

    def __exit__(self, *_):
        wall, cpu = time.perf_counter() - self.start[0], time.process_time() - self.start[1]
        unit = 1e9 if sys.platform == "darwin" else 1e9 / 1024
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
        self.report = f"{wall:7.2f} s ({cpu:.1f} s of CPU), {peak:.2f} GB"


def annotate(job, vectors, labels):
    train, test = vectors["train"], vectors["test"]
    with Timer() as timer:
        scores = MODELS[job]().fit(train, labels[: len(train)]).decision_function(test)
    truth = labels[len(train) :].toarray()
    seen = truth.any(axis=0)
    mean = average_precision_score(truth[:, seen], scores[:, seen])
    print(f"{job:8}{timer.report}, mAP {100 * mean:.1f} on {len(test):,} photos")


def recall(job, vectors, labels):
    for name, k in (("real", 10), ("real", 200), ("train", 200)):
        x = vectors[name].astype(np.float32)
        with Timer() as timer:
            found, _ = nearest(x, k)
        rows = np.random.default_rng(1).permutation(len(x))[:CHECKED]
        true = NearestNeighbors(n_neighbors=k + 1).fit(x).kneighbors(x[rows])[1][:, 1:]
        share = np.mean([np.isin(a, b).mean() for a, b in zip(true, found[rows], strict=True)])
        kind = "real" if name == "real" else "synthetic"
        print(f"{job:8}{timer.report}, {share:.3f} of {k} neighbours among {len(x):,} {kind}")


def events(job, vectors, labels):
    x = vectors["train"]
    photos = synthetic.table(len(x)).with_columns(path=pl.lit(None, pl.String))
    pairs = photos.with_row_index().select("index", "tags").explode("tags")
    common = pairs["tags"].value_counts(sort=True)["tags"].head(labels.shape[1])
    pairs = pairs.join(common.to_frame().with_row_index("column"), on="tags")
    pairs = pairs.filter(pl.col("index") % 2 == 0)
    ones = np.ones(len(pairs), np.int8), (pairs["index"].to_numpy(), pairs["column"].to_numpy())
    given = sparse.csr_array(ones, (len(x), len(common)))
    with Timer() as timer:
        collection = Collection(photos)
        circumstances = Circumstances.of(collection, x, find_shoots(collection, x))
        votes = spread_tags(circumstances, given, np.ones(len(common), bool))
    print(f"{job:8}{timer.report}, {len(votes):,} tags spread, shoots included")


def cache(job, vectors, labels):
    x = vectors["train"]
    keys = np.frombuffer(np.random.default_rng(0).bytes(16 * len(x)), "V16").tolist()
    with tempfile.TemporaryDirectory() as folder:
        layout = "vectors", x.shape[1], x.dtype, Path(folder)
        FeatureCache(*layout).add(keys, x)
        with Timer() as opening:
            stored = FeatureCache(*layout)
        with Timer() as finding:
            assert stored.has(keys).all()
    print(f"{job:8}{opening.report} to open\n{job:8}{finding.report} to find every key")


def run(job, folder):
    work = {"recall": recall, "events": events, "cache": cache}.get(job, annotate)
    work(job, np.load(folder / "vectors.npz"), sparse.load_npz(folder / "labels.npz"))


def alone(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(work, *arguments).result()


if __name__ == "__main__":
    table, size, *jobs = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        alone(prepare, Path(table), int(size), Path(scratch))
        for name in jobs or ["tagprop", "default", "recall"]:
            alone(run, name, Path(scratch))
