"""From MIRFLICKR to the report."""

import json
from functools import partial
from importlib.metadata import version
from pathlib import Path

import joblib
import numpy as np
import xxhash

from kintag.annotate.annotator import check_count
from kintag.collection.read import naming, read_collection
from kintag.features.classic import classic_features
from kintag.features.feature_set import FeatureSet
from kintag.features.neighbours import Comparison
from kintag.photos.decode import decode
from kintag.progress import Progress, silent
from kintag.reproduce import REPORT, RESULTS
from kintag.reproduce.checkpoints import Checkpoints, timed
from kintag.reproduce.tagprop import paper
from kintag.reproduce.tagprop.benchmark import Benchmark, as_benchmark
from kintag.reproduce.tagprop.comparisons import as_comparisons, compare_halves
from kintag.reproduce.tagprop.experiments import Experiments
from kintag.reproduce.tagprop.report import report
from kintag.reproduce.tagprop.results import Results, results

_PHOTOS_SIZED = 25


def reproduce_tagprop(
    source: Path, out: Path, folds: int = paper.FOLDS, progress: Progress = silent
) -> Results:
    """Run the paper's experiments, and write the report and its JSON into the folder `out`.

    `source` is MIRFLICKR's folder, or a table with `path`, `split`, `concepts` and `tags`. `folds`
    is for Tables 2 and 3. Stages that an earlier run finished in `out` are not done again.
    """
    check_count("folds", folds, 2)
    collection = read_collection(source)
    with naming(source):
        benchmark = as_benchmark(collection)
    out.mkdir(parents=True, exist_ok=True)

    skipped: dict[Path, str] = {}
    with timed() as describing:
        features = classic_features(benchmark.paths, benchmark.train, progress, skipped.__setitem__)
    benchmark = benchmark.only(np.array([path not in skipped for path in benchmark.paths]))
    names = [feature.name for feature in features.features]
    checkpoints = Checkpoints(out / "checkpoints" / _digest(benchmark, features))
    checkpoints.stage("neighbours", partial(compare_halves, features, benchmark.train, progress))
    del features

    # Mapped anew for each model, so that only the parts which it reads stay in memory.
    def comparisons() -> list[Comparison]:
        return as_comparisons(checkpoints.load("neighbours"))

    outcome = Experiments(benchmark, names, comparisons, checkpoints, folds, progress).run()
    costs = {"features": describing} | checkpoints.costs()
    found = results(benchmark, outcome, _setting(benchmark, folds, skipped), costs)
    (out / RESULTS).write_text(json.dumps(found, indent=1, ensure_ascii=False), "utf-8")
    (out / REPORT).write_text(report(found), "utf-8")
    return found


def _digest(benchmark: Benchmark, features: FeatureSet) -> str:
    """Changes with the photos, their features, their labels and the release of Kintag."""
    digest = xxhash.xxh3_64(version("kintag").encode())
    for labels in (benchmark.train, benchmark.truth, benchmark.tagged):
        digest.update(np.packbits(labels).tobytes())
    for feature in features.features:
        digest.update(np.ascontiguousarray(feature.values.data).view(np.uint8).data)
    digest.update(repr(benchmark.shared()).encode())
    return digest.hexdigest()


def _setting(benchmark: Benchmark, folds: int, skipped: dict[Path, str]) -> Results:
    sample = benchmark.paths[:: len(benchmark.paths) // _PHOTOS_SIZED + 1]
    sizes = sorted((decode(path, paper.CROP_SIDE).image.size for path in sample), key=max)
    return {
        "train": int(benchmark.train.sum()),
        "test": int((~benchmark.train).sum()),
        "concepts": len(benchmark.concepts),
        "tags": len(benchmark.tags),
        "tags_unknown": int(benchmark.tags_unknown.sum()),
        "photo_size": list(sizes[len(sizes) // 2]),
        "skipped": {str(path): cause for path, cause in skipped.items()},
        "folds": folds,
        "cores": joblib.cpu_count(),
    }
