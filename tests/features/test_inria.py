import struct

import numpy as np
import pytest

from kintag.collection.read import read_collection
from kintag.errors import KintagError
from kintag.features.inria import inria_features

CODES = {"hvecs": "HH", "hvecs32": "II", "fvec": "If", "dvec": "Id"}


def write(folder, ending, train, test):
    length, value = CODES[ending.split(".")[1]]
    for half, rows in (("train", train), ("test", test)):
        packed = (struct.pack(f"<{length}{len(r)}{value}", len(r), *r) for r in rows)
        (folder / f"toy_{half}_{ending}").write_bytes(b"".join(packed))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "toy_dictionary.txt").write_text("sky\nsea\n")
    (tmp_path / "toy_train_list.txt").write_text("a\nb\n")
    (tmp_path / "toy_test_list.txt").write_text("c\n")
    write(tmp_path, "annot.hvecs", [[1, 0], [1, 1]], [[0, 1]])
    return tmp_path


def test_each_file_becomes_a_feature_with_the_papers_distance(folder):
    write(folder, "DenseSift.hvecs", [[1, 3], [0, 0]], [[2, 2]])
    write(folder, "Gist.fvec", [[0.5], [1.5]], [[2.5]])
    write(folder, "Own.dvec", [[-1.0], [1.0]], [[3.0]])
    write(folder, "RgbV3H1.hvecs32", [[70_000, 0], [1, 1]], [[0, 5]])
    sift, gist, own, rgb = inria_features(folder).features
    assert [f.metric for f in (sift, gist, own, rgb)] == ["chi2", "l2", "l2", "l1"]
    assert sift.values.toarray().tolist() == [[0.25, 0.75], [0, 0], [0.5, 0.5]]
    assert rgb.values.toarray().tolist() == [[1, 0], [0.5, 0.5], [0, 1]]
    assert np.hstack([gist.values, own.values]).tolist() == [[0.5, -1], [1.5, 1], [2.5, 3]]
    assert read_collection(folder).tags() == [["sky"], ["sky", "sea"], ["sea"]]


def test_labels_alone_and_files_of_other_photos_are_refused(folder):
    with pytest.raises(KintagError, match="no pair of feature files"):
        inria_features(folder)
    write(folder, "Gist.fvec", [[0.5]], [[2.5]])
    with pytest.raises(KintagError, match=r"toy_train_Gist\.fvec holds"):
        inria_features(folder)


def test_a_feature_that_only_one_half_has_is_left_out(shared):
    features = inria_features(shared / "inria-sample")
    assert [(f.name, f.values.shape) for f in features.features] == [("DenseHue", (4999, 100))]
