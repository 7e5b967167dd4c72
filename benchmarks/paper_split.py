"""The TagProp paper's photos, labels and distances, for the benchmarks of its models.

TABLE is MIRFLICKR in JSON Lines, with `path`, `split`, `concepts` and `tags`.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

import numpy as np

from kintag import folders
from kintag.annotate.storage import load, save
from kintag.features.classic import classic_features
from kintag.features.neighbours import compare
from kintag.tags.vocabulary import Vocabulary


def timed(function, *arguments, **options):
    """The result of a call, and its seconds."""
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


class PaperSplit:
    """The table named on the command line. Each method gives a training and a test part."""

    def __init__(self, description):
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("table", type=Path)
        parser.add_argument("--photos", type=int, help="use only the first N")
        options = parser.parse_args()
        self.folder = options.table.parent
        lines = options.table.read_text("utf-8").splitlines()[: options.photos]
        self.rows = [json.loads(line) for line in lines]
        self.training = np.array([row["split"] == "train" for row in self.rows])
        self.kept = folders.home() / f"benchmark-comparison-{len(self.rows)}.npz"

    def labels(self, column, most=None):
        photos = [row[column] or [] for row in self.rows]
        counts = Counter(tag for tags in photos for tag in tags)
        labels = Vocabulary(tag for tag, _ in counts.most_common(most)).encode(photos).toarray()
        return labels[self.training], labels[~self.training]

    def features(self):
        features = classic_features([self.folder / row["path"] for row in self.rows], self.training)
        return features[self.training], features[~self.training]

    def comparison(self):
        """Computed once, and kept in Kintag's data folder for the other benchmarks."""
        if not self.kept.exists():
            save(compare(*self.features(), 200, keep_matrix=True), self.kept)
        return load(self.kept, tuple)
