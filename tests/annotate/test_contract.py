"""What every annotator promises, on photos whose tags follow a planted pattern."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GridSearchCV

from kintag.annotate.default import DefaultAnnotator
from kintag.annotate.jec import JEC
from kintag.annotate.storage import load, save
from kintag.annotate.svm import TagSVM
from kintag.annotate.tagprop import TagProp
from kintag.annotate.two_pass import TwoPassKNN
from kintag.errors import KintagError
from kintag.features.feature_set import Feature, FeatureSet

ANNOTATORS = [
    DefaultAnnotator(),
    TagProp(),
    TagProp(sigmoid=False, combine="equal"),
    TagProp("rank", n_neighbours=30),
    TagProp("rank", n_neighbours=30, sigmoid=False, balanced=True),
    JEC(n_tags=2),
    TwoPassKNN(n_tags=2),
    TagSVM(folds=3),
]

# Six scenes, each with a look of its own, a tag of its own and one of two broad tags.
SCENES = np.arange(180) % 6
LABELS = np.hstack([np.eye(6, dtype=int)[SCENES], np.eye(2, dtype=int)[SCENES % 2]])
_random = np.random.default_rng(0)
LOOKS = _random.normal(size=(6, 16))[SCENES] + _random.normal(0, 0.3, (180, 16))
LOOKS = (LOOKS / np.linalg.norm(LOOKS, axis=1, keepdims=True)).astype(np.float32)
WORDS = sparse.csr_array(_random.poisson(np.eye(6)[SCENES].repeat(3, axis=1) * 3 + 0.2) / 10)
FEATURES = FeatureSet((Feature("looks", LOOKS, "l2"), Feature("words", WORDS, "chi2")))
TRAIN, TEST = slice(120), slice(120, None)


@pytest.fixture(params=ANNOTATORS, ids=repr)
def annotator(request):
    return clone(request.param)


@pytest.fixture(params=[LOOKS, FEATURES], ids=["array", "features"])
def photos(request):
    return request.param


@pytest.fixture
def fitted(annotator, photos):
    return annotator.fit(photos[TRAIN], LABELS[TRAIN])


def test_finds_the_planted_tags(fitted, photos):
    assert fitted.score(photos[TEST], LABELS[TEST]) > 0.97
    assert (fitted.predict(photos[TEST]) == LABELS[TEST]).mean() > 0.97


def test_score_is_mean_average_precision(fitted, photos):
    truth = np.random.default_rng(1).integers(2, size=LABELS[TEST].shape)
    expected = average_precision_score(truth, fitted.decision_function(photos[TEST]))
    assert fitted.score(photos[TEST], sparse.csr_array(truth)) == pytest.approx(expected)


def test_probabilities_rise_with_the_scores(fitted, photos):
    scores = fitted.decision_function(photos[TEST])
    assert scores.shape == LABELS[TEST].shape
    if hasattr(fitted, "predict_proba"):
        ordered = np.take_along_axis(fitted.predict_proba(photos[TEST]), scores.argsort(0), 0)
        assert (np.diff(ordered, axis=0, prepend=0, append=1) >= 0).all()


def test_a_photo_scores_the_same_alone(fitted, photos):
    together = fitted.decision_function(photos[TEST])
    np.testing.assert_allclose(fitted.decision_function(photos[120:121]), together[:1], atol=1e-2)


def test_no_photos_give_no_scores(fitted, photos):
    assert fitted.decision_function(photos[:0]).shape == (0, LABELS.shape[1])


def test_a_clone_learns_the_same_from_sparse_labels(fitted, photos):
    again = clone(fitted).fit(photos[TRAIN], sparse.csr_matrix(LABELS[TRAIN]))
    assert np.array_equal(*(model.decision_function(photos[TEST]) for model in (fitted, again)))


def test_scores_the_same_after_saving(fitted, photos, tmp_path):
    save(fitted, tmp_path / "model")
    loaded = load(tmp_path / "model")
    assert loaded.get_params() == fitted.get_params()
    assert np.array_equal(*(model.decision_function(photos[TEST]) for model in (fitted, loaded)))


def test_works_in_a_grid_search(annotator, photos):
    name, value = next(iter(annotator.get_params().items()))
    search = GridSearchCV(annotator, {name: [value]}, cv=2, error_score="raise")
    assert search.fit(photos, sparse.csr_array(LABELS)).best_score_ > 0.95


def test_copes_with_tags_on_no_photo_one_photo_and_every_photo(annotator):
    odd = np.column_stack([np.zeros(120), np.arange(120) == 5, np.ones(120)])
    annotator.fit(LOOKS[TRAIN], np.hstack([LABELS[TRAIN], odd]))
    assert np.isfinite(annotator.decision_function(LOOKS[TEST])).all()
    assert not annotator.predict(LOOKS[TEST])[:, -3].any()


@pytest.mark.parametrize("photos", [LOOKS[:2], LOOKS[[0, 0, 0]]], ids=["two", "identical"])
def test_copes_with_next_to_no_photos(annotator, photos):
    annotator.fit(photos, LABELS[: len(photos)])
    assert np.isfinite(annotator.decision_function(LOOKS[TEST])).all()


@pytest.mark.parametrize("labels", [LABELS[:50], LABELS[TRAIN] * 2, LABELS[TRAIN, 0]])
def test_refuses_labels_that_do_not_fit(annotator, labels):
    with pytest.raises(KintagError, match="Labels must"):
        annotator.fit(LOOKS[TRAIN], labels)


def test_refuses_other_features_than_it_learned_from(annotator):
    with pytest.raises(KintagError, match="features"):
        annotator.fit(LOOKS[TRAIN], LABELS[TRAIN]).decision_function(LOOKS[TEST, :5])


def test_must_be_fitted_first(annotator):
    with pytest.raises(NotFittedError):
        annotator.decision_function(LOOKS)
