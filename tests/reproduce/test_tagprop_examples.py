from pathlib import Path

import numpy as np

from kintag.reproduce.tagprop.benchmark import Benchmark
from kintag.reproduce.tagprop.examples import annotated_photos, hardest_photos

RELEVANCE = np.array([[0.9, 0.9, 0.1], [0.8, 0.7, 0.2], [0.1, 0.2, 0.6], [0.3, 0.1, 0.7]])


def benchmark():
    """Twenty training photos, then the test photos 20 to 23."""
    truth = np.zeros((24, 3), bool)
    truth[20:] = [[1, 1, 0], [0, 0, 1], [1, 1, 0], [0, 0, 1]]
    paths, train = [Path(str(n)) for n in range(24)], np.arange(24) < 20
    return Benchmark(paths, train, ["dog", "dog*", "sky"], truth, [], truth[:, :0], ~train)


def test_the_hardest_photos_are_the_lowest_yes_and_the_highest_no_of_strict_concepts():
    assert hardest_photos(benchmark(), RELEVANCE) == {
        "dog*": {
            "positive": {"path": "22", "relevance": 0.2, "rank": 3},
            "negative": {"path": "21", "relevance": 0.7, "rank": 2},
        }
    }


def test_examples_run_from_the_best_annotated_to_the_worst():
    photos = annotated_photos(benchmark(), RELEVANCE)
    assert {p["path"] for p in photos if p["kind"] == "best"} == {"20", "23"}
    assert {p["path"] for p in photos if p["kind"] == "worst"} == {"21", "22"}
    assert (photos[0]["concepts"], photos[0]["predicted"]) == (["dog"], {"dog": 0.9, "sky": 0.1})
