import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import average_precision_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.svm import SVC

from kintag.annotate.storage import load, save
from kintag.annotate.svm import Tagged, TagSVM
from kintag.annotate.svm_selection import split
from kintag.annotate.tagprop import TagProp
from kintag.errors import KintagError
from kintag.features.neighbours import compare

N = 400
_random = np.random.default_rng(0)
LOOKS = _random.normal(size=(600, 10))
TAGS = LOOKS[:, :6] + _random.normal(size=(600, 6)) > 1
CONCEPTS = LOOKS[:, :2] + TAGS[:, 2:4] + _random.normal(0, 0.5, (600, 2)) > [0.5, 1.5]
PHOTOS = Tagged(LOOKS, TAGS)
VISUAL = np.exp(-cdist(LOOKS, LOOKS[:N]) / pdist(LOOKS[:N]).mean())
EXACT = {"calibration": 0, "tol": 1e-4, "max_iter": 5000}


def linear(points, columns=slice(None)):
    return 1.0 * points[:, columns] @ points[:N, columns].T / points[:N].var(axis=0).sum()


def svc_margins(kernel, truth, C):
    svc = SVC(C=C, kernel="precomputed", tol=1e-5).fit(kernel[:N], truth[:N])
    return svc.decision_function(kernel[N:])


@pytest.mark.parametrize("features", ["v", "t", "p", "v+t", "v+p", "p+t", "v+p+t"])
def test_margins_agree_with_svc_on_the_mean_of_the_kernels(features):
    tagprop = TagProp()
    leave_one_out = tagprop.fit_predict_proba(LOOKS[:N], TAGS[:N])
    predictions = np.vstack([leave_one_out, tagprop.predict_proba(LOOKS[N:])])
    predicted = predictions @ predictions[:N].T if "v" in features else linear(predictions)
    kernels = {"v": VISUAL, "t": linear(TAGS), "p": predicted}
    kernel = np.mean([kernels[kind] for kind in features.split("+")], axis=0)
    model = TagSVM(features, C=[0.7], folds=2, **EXACT).fit(PHOTOS[:N], CONCEPTS[:N, :1])
    expected = svc_margins(kernel, CONCEPTS[:, 0], 0.7)
    np.testing.assert_allclose(model.margins(PHOTOS[N:])[:, 0], expected, atol=0.02)


def test_cross_validation_agrees_with_svc_and_chooses_the_best():
    truth, values = CONCEPTS[:N, 1], [0.3, 3, 30]
    model = TagSVM(C=values, folds=4, **EXACT).fit(LOOKS[:N], truth[:, None])
    folds = PredefinedSplit(split(truth, 4, 0, 0))
    expected = []
    for C in values:
        svc = SVC(C=C, kernel="precomputed")
        scores = cross_val_predict(svc, VISUAL[:N], truth, cv=folds, method="decision_function")
        expected.append(average_precision_score(truth, scores))
    np.testing.assert_allclose(model.cv_precisions_[0], expected, atol=0.003)
    assert model.C_[0] == values[np.argmax(expected)]


def test_the_default_tolerance_costs_under_half_a_point_of_ap():
    model = TagSVM(C=[1], calibration=0).fit(LOOKS[:N], CONCEPTS[:N])
    theirs = np.column_stack([svc_margins(VISUAL, truth, 1) for truth in CONCEPTS.T])
    expected = average_precision_score(CONCEPTS[N:], theirs)
    assert model.score(LOOKS[N:], CONCEPTS[N:]) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("features", ["t", "v+t"])
def test_a_tag_is_no_feature_for_itself(features):
    model = TagSVM(features, C=[1], folds=2, **EXACT).fit(PHOTOS[:N], TAGS[:N, [3]])
    others = linear(TAGS, [0, 1, 2, 4, 5])
    expected = svc_margins(others if features == "t" else (others + VISUAL) / 2, TAGS[:, 3], 1)
    np.testing.assert_allclose(model.margins(PHOTOS[N:])[:, 0], expected, atol=0.02)


@pytest.mark.parametrize("features", ["t", "v+t"])
def test_nor_is_it_when_another_tag_is_on_the_same_training_photos(features):
    twins = TAGS[:, [0, 1, 2, 3, 4, 5, 3]]
    model = TagSVM(features, C=[1], folds=2, **EXACT)
    model.fit(Tagged(LOOKS, twins)[:N], TAGS[:N, [3]])
    others = linear(twins, [0, 1, 2, 4, 5])
    expected = svc_margins(others if features == "t" else (others + VISUAL) / 2, TAGS[:, 3], 1)
    np.testing.assert_allclose(model.margins(Tagged(LOOKS, twins)[N:])[:, 0], expected, atol=0.02)


def test_probabilities_are_calibrated():
    probabilities = TagSVM(calibration=0.3).fit(LOOKS[:N], CONCEPTS[:N]).predict_proba(LOOKS[N:])
    np.testing.assert_allclose(probabilities.mean(axis=0), CONCEPTS[N:].mean(axis=0), atol=0.06)


def test_a_shared_comparison_gives_what_the_features_give():
    training, test = compare(LOOKS[:N], LOOKS[N:], 200, keep_matrix=True)
    shared = TagSVM("v+p").fit(Tagged(training, TAGS[:N]), CONCEPTS[:N])
    alone = TagSVM("v+p").fit(PHOTOS[:N], CONCEPTS[:N])
    np.testing.assert_allclose(shared.margins(Tagged(test, TAGS[N:])), alone.margins(PHOTOS[N:]))


def test_tagged_photos_can_be_cross_validated_and_their_model_saved(tmp_path):
    model = TagSVM("v+p+t", folds=2, tagprop=TagProp(n_neighbours=20))
    assert cross_val_score(model, PHOTOS, CONCEPTS, cv=2, error_score="raise").min() > 0.7
    save(model.fit(PHOTOS[:N], CONCEPTS[:N]), tmp_path / "svm")
    assert np.array_equal(load(tmp_path / "svm").margins(PHOTOS[N:]), model.margins(PHOTOS[N:]))


@pytest.mark.parametrize(
    ("model", "photos", "cause"),
    [
        (TagSVM("x"), LOOKS, "features must"),
        (TagSVM("t"), LOOKS, "Tagged"),
        (TagSVM(C=[0]), LOOKS, "C must"),
        (TagSVM(folds=1), LOOKS, "folds must"),
        (TagSVM(), compare(LOOKS, LOOKS[:1], 1)[0], "keep_matrix"),
    ],
)
def test_unusable_settings_are_refused_with_the_cause(model, photos, cause):
    with pytest.raises(KintagError, match=cause):
        model.fit(photos, CONCEPTS)
