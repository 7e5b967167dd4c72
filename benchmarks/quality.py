"""How well the default annotator tags MIRFLICKR's test half, as `kintag evaluate` measures it.

python benchmarks/quality.py mirflickr/photos.jsonl
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl

from kintag.collection.read import read_collection
from kintag.collection.table import Collection
from kintag.evaluate.annotation import evaluate_annotation
from kintag.evaluate.task import Protocol

# The concepts that the TagProp paper also finds among the owners' tags.
SHARED = (
    "animals baby bird car clouds dog flower food lake night people portrait river sea sky sunset "
    "tree water"
)


def row(name, collection, *protocols):
    results = [
        evaluate_annotation(collection, protocol=protocol, quality="fast").results["default"]
        for protocol in protocols
    ]
    mean, precision, recall = (
        100 * np.mean([result.averages[measure].value for result in results])
        for measure in ("mAP", "confident-P", "confident-R")
    )
    print(f"{name:22} mAP {mean:.2f}   confident: precision {precision:.1f}, recall {recall:.1f}")


photos = read_collection(Path(sys.argv[1]))
concepts = photos.photos["concepts"].explode().drop_nulls().unique().sort()
codes = {concept: f"k{7 * number + 100}" for number, concept in enumerate(concepts)}
coded = photos.photos.with_columns(pl.col("concepts").list.eval(pl.element().replace(codes)))

row("38 concepts", photos, Protocol("concepts"))
row("the same, as codes", Collection(coded), Protocol("concepts"))
row("the owners' tags", photos, Protocol("tags", "concepts", SHARED.split()))
for size in (200, 50, 0):
    draws = [Protocol("concepts", train_size=size, seed=seed) for seed in range(3)]
    row(f"{size} photos", photos, *draws)
