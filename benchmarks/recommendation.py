"""The recommenders: how good they are, how soon they answer, and what fitting them takes.

python benchmarks/recommendation.py quality mirflickr/photos.jsonl labels/div400.jsonl
python benchmarks/recommendation.py fresh labels/espgame.jsonl labels/iaprtc12.jsonl
python benchmarks/recommendation.py latency 150000
python benchmarks/recommendation.py fit 2000000 sum+ default default+pixels

The last two run on synthetic photos: 150,000 have about 100,000 distinct tags, 2 million a million.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
import synthetic

from kintag.collection.read import read_collection
from kintag.collection.table import Collection
from kintag.evaluate.recommendation.choices import Signal
from kintag.evaluate.recommendation.run import evaluate_recommendation
from kintag.evaluate.recommendation.task import Protocol
from kintag.recommend import History
from kintag.recommend.models import MODELS, make_recommender

OURS = ["default", "default-synonyms"]
BASELINES = ["popular", "vote", "sum", "vote+", "sum+", "global"]
WIDTH = 768


def rows(title, collection, models, seeds=1, **choices):
    """The models' measures, averaged over the seeds' splits and given tags."""
    runs = [
        evaluate_recommendation(
            collection, models, protocol=Protocol(seed=seed, **choices), quality="fast"
        ).results
        for seed in range(seeds)
    ]
    print(title)
    for model in models:
        means = {m: np.mean([run[model][m].value for run in runs]) for m in runs[0][model]}
        print(
            f"  {model:17}", *(f"{m} {100 * mean:4.1f} " for m, mean in means.items()), flush=True
        )


def quality(mirflickr, div400, *chosen):
    """All experiments, or the `chosen` ones."""
    mirflickr, div400 = (read_collection(Path(path)) for path in (mirflickr, div400))
    alone, personal = {"without": list(Signal)}, ["sum", "personal", "hybrid", *OURS]
    experiments = {
        "mirflickr-pixels": (mirflickr, BASELINES + OURS, {}),
        "mirflickr-tags": (mirflickr, OURS, alone),
        "div400-user-tags": (div400, BASELINES + OURS, {"seeds": 3, **alone}),
        "div400-user": (div400, OURS, {"seeds": 3}),
        "div400-time": (div400, personal, {"split": "time"}),
        "div400-date": (div400, personal, {"split": "date"}),
        "div400-random": (div400, ["sum"], {"split": "random"}),
    }
    for name in chosen or experiments:
        collection, models, choices = experiments[name]
        rows(name, collection, models, **choices)


def fresh(*tables):
    """Collections that had no part in choosing the settings, on their own splits."""
    for table in tables:
        rows(Path(table).stem, read_collection(Path(table)), BASELINES + OURS)


def vectors(count, seed=0):
    """Random unit vectors, whose variance falls from one dimension to the next."""
    random, found = np.random.default_rng(seed), np.empty((count, WIDTH), np.float16)
    for block in np.array_split(found, count // 10_000 + 1):
        drawn = random.standard_normal(block.shape, np.float32) / np.sqrt(np.arange(WIDTH) + 9)
        block[:] = drawn / np.linalg.norm(drawn, axis=1, keepdims=True)
    return found


def with_pixels(collection, embeddings):
    return History.of(collection, embeddings, names=lambda tags: vectors(len(tags), 1))


def latency(photos, *models):
    """Each question has up to 5 tags, everything else known, and half have a letter typed."""
    random = np.random.default_rng(0)
    table = synthetic.table(int(photos) + 2000).with_columns(path=pl.lit(None, pl.String))
    asked = random.permutation(len(table)) < 2000

    embeddings = vectors(len(table))
    history = with_pixels(Collection(table.filter(~asked)), embeddings[2000:])
    print(f"{len(history):,} synthetic photos, {len(history.vocabulary):,} tags")
    questions = [
        (
            row["tags"][: number % 6],
            {name: row[name] for name in ("user", "taken", "lat", "lon")}
            | {"embedding": embeddings[number], "prefix": row["tags"][-1][: number // 6 % 2]},
        )
        for number, row in enumerate(table.filter(asked).iter_rows(named=True))
    ]
    for name in models or MODELS:
        model, times = make_recommender(name).fit(history), []
        for given, known in questions:
            start = time.perf_counter(), time.process_time()
            model.recommend(given, **known)
            times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
        (median, _), (p95, cpu) = 1000 * np.percentile(times, [50, 95], axis=0)
        print(
            f"  {name:17} median {median:.2f} ms, 95th percentile {p95:.2f} ms ({cpu:.2f} of CPU)"
        )


def fit(photos, *models):
    """Each model in a process of its own, so that the peak memory is its own."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "photos.parquet"
        subprocess.run([sys.executable, synthetic.__file__, photos, table], check=True)
        for name in models or ["sum+", "vote+", "hybrid", "default", "default+pixels"]:
            subprocess.run([sys.executable, __file__, "fit_table", table, name], check=True)


def fit_table(table, name):
    """Reading the table is part of the time. With `+pixels`, the embeddings count as memory."""
    model = name.removesuffix("+pixels")
    embeddings = None if model == name else vectors(len(pl.read_parquet(table, columns=["id"])))
    start, cpu = time.perf_counter(), time.process_time()
    collection = read_collection(Path(table))
    history = History.of(collection) if model == name else with_pixels(collection, embeddings)
    make_recommender(model).fit(history)
    seconds, usage = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF)
    print(
        f"{name:14} {len(history):,} photos, {len(history.vocabulary):,} tags: {seconds:.1f} s "
        f"({time.process_time() - cpu:.1f} of CPU), peak {usage.ru_maxrss / 2**20:.2f} GB"
    )


if __name__ == "__main__":
    jobs = quality, fresh, latency, fit, fit_table
    {job.__name__: job for job in jobs}[sys.argv[1]](*sys.argv[2:])
