import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from scipy import sparse
from scipy.spatial.distance import cdist

from kintag.errors import KintagError
from kintag.features.classic import classic_features, jec_features
from kintag.features.classic.colour import colour_histogram

TRAINING = np.array([True] * 6 + [False] * 6)


@pytest.fixture
def paths(tmp_path):
    """Twelve photos: in turn red with upright stripes and blue with level ones."""
    random = np.random.default_rng(0)
    for number in range(12):
        wave = np.sin(np.arange(48) * 0.9 + random.uniform(0, 6)) * np.ones((48, 1))
        shade = 0.6 + 0.3 * (wave.T if number % 2 else wave) + random.normal(0, 0.03, (48, 48))
        rgb = shade[..., None].clip(0, 1) * ((40, 90, 250) if number % 2 else (250, 90, 40))
        Image.fromarray(rgb.astype(np.uint8)).save(tmp_path / f"{number:02}.png")
    return sorted(tmp_path.glob("*.png"))


def dense(features):
    return {
        f.name: f.values.toarray() if sparse.issparse(f.values) else f.values
        for f in features.features
    }


def same(first, second):
    return all(
        np.array_equal(a, b)
        for a, b in zip(dense(first).values(), dense(second).values(), strict=True)
    )


def test_the_fifteen_have_the_papers_sizes_and_distances(paths):
    gist, *histograms = classic_features(paths, TRAINING).features
    assert (gist.values.shape, gist.values.dtype, gist.metric) == ((12, 512), np.float32, "l2")
    assert [(f.values.shape[1], f.metric) for f in histograms] == [
        *[(16**3, "l1")] * 3,
        *[(3 * 12**3, "l1")] * 3,
        *[(1000, "chi2"), (3000, "chi2")] * 2,
        *[(100, "chi2"), (300, "chi2")] * 2,
    ]
    for feature in histograms:
        assert (type(feature.values), feature.values.dtype) == (sparse.csr_array, np.float32)
        assert np.allclose(feature.values.sum(axis=1), 1, atol=1e-5)


def test_every_feature_tells_the_two_kinds_of_photo_apart(paths):
    alike = np.equal.outer(np.arange(6) % 2, np.arange(6) % 2)
    for name, values in dense(classic_features(paths, TRAINING)).items():
        distances = cdist(values[6:], values[:6], "cityblock")
        assert distances[alike].mean() < distances[~alike].mean(), name


def test_bands_add_up_to_the_whole_photo(paths):
    values = dense(classic_features(paths, TRAINING))
    whole = values["dense-sift-bands"].reshape(12, 3, 1000).sum(axis=1)
    assert np.allclose(values["dense-sift"], whole)


def test_words_depend_on_the_training_photos_alone(paths, tmp_path, monkeypatch):
    together = classic_features(paths, TRAINING)
    assert not same(together, classic_features(paths, ~TRAINING))
    monkeypatch.setenv("KINTAG_HOME", str(tmp_path / "another home"))
    alone = classic_features(paths[5::-1], TRAINING[:6])
    assert same(together[np.arange(5, -1, -1)], alone)


def test_a_second_run_computes_only_the_new_photos(paths):
    first = classic_features(paths[:9], TRAINING[:9])
    totals = set()
    second = classic_features(paths, TRAINING, lambda stage, done, total: totals.add(total))
    assert totals == {3}
    assert same(first, second[np.arange(9)])


def test_jec_has_seven_features_with_kl_for_lab_alone(paths):
    features = jec_features(paths)
    assert features.shape == (12, 7)
    assert {f.name: f.metric for f in features.features if f.metric != "l1"} == {"lab": "kl"}
    expected = [colour_histogram(np.asarray(Image.open(path)), "hsv") for path in paths]
    assert np.allclose(dense(features)["hsv"], expected, rtol=1e-3)


def test_unreadable_files_are_named_and_have_no_row(paths):
    expected = classic_features(paths[1:11], TRAINING[1:11])
    paths[0].write_text("not a photo")
    paths[11].unlink()
    skipped = {}
    assert same(classic_features(paths, TRAINING, on_skip=skipped.__setitem__), expected)
    assert list(skipped) == [paths[0], paths[11]]
    with pytest.raises(KintagError, match=r"00\.png"):
        jec_features(paths)


def test_nothing_to_learn_from_is_an_error(paths):
    with pytest.raises(KintagError, match="training photo"):
        classic_features(paths, np.zeros(12, bool))
    with pytest.raises(KintagError, match="no readable photo"):
        jec_features([])


def test_a_missing_opencv_names_the_extra():
    code = "import sys; sys.modules['cv2'] = None; import kintag.features.classic"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install '.[research]'" in result.stderr
