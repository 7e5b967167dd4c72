"""A synthetic library of any size, as if its photos had been embedded already.

    python benchmarks/synthetic_library.py mirflickr/photos.jsonl FOLDER PHOTOS files|embeddings

`files` links to real photos, so that a million take no room, and gives a fifth of them sidecars
with a date and some of 385 tags. `embeddings` then indexes the folder, and stores an embedding for
each photo that is perturbed from real ones and that its tags follow.
"""

import json
import os
import shutil
import sys
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import synthetic
from keywords import packet

from kintag import Library
from kintag.features.embedding import Embedder
from kintag.features.extract import cache_of
from kintag.library.locate import locate
from kintag.tags.starter import starter_tags

A_FOLDER, TAGGED_FOLDERS, A_SHOOT, ORIGINALS = 20, 5, 4, 100


def path_of(number):
    return f"{number // 10_000}/{number // A_FOLDER}/{number}.jpg"


def make_files(table, folder, labels):
    rows = [json.loads(line) for line in table.read_text().splitlines()[:ORIGINALS]]
    originals = folder / ".originals"
    originals.mkdir(parents=True)
    files = [shutil.copy(table.parent / row["path"], originals) for row in rows]
    names, tagged = starter_tags(), 0
    for number in range(labels.shape[0]):
        photo = folder / path_of(number)
        if not number % A_FOLDER:
            photo.parent.mkdir(parents=True)
        os.link(files[number % ORIGINALS], photo)
        if not number // A_FOLDER % TAGGED_FOLDERS:
            tags = [names[c] for c in labels.indices[slice(*labels.indptr[number : number + 2])]]
            taken = datetime(1950, 1, 1) + timedelta(hours=12 * (tagged // A_SHOOT))
            tagged += 1
            Path(f"{photo}.xmp").write_text(packet(tags, taken), "utf-8")


def store_embeddings(folder, vectors):
    Library(folder, "fast").photos()
    index = locate(folder).index()
    entries = index.entries()
    digests = np.random.default_rng(len(vectors)).bytes(16 * len(vectors))
    keys = [digests[start : start + 16] for start in range(0, len(digests), 16)]
    for number, digest in enumerate(keys):
        entries[path_of(number)].digest = digest
    cache = cache_of(Embedder("fast"))
    for start in range(0, len(keys), 100_000):
        cache.add(keys[start : start + 100_000], vectors[start : start + 100_000])
    index.update(entries.values())


if __name__ == "__main__":
    table, folder, photos, step = Path(sys.argv[1]), Path(sys.argv[2]).resolve(), *sys.argv[3:]
    real = synthetic.real_embeddings(table)
    vectors, labels = synthetic.embeddings(real, int(photos), len(starter_tags()))
    if step == "files":
        make_files(table, folder, labels)
    else:
        store_embeddings(folder, vectors)
