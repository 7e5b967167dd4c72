import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

from kintag.annotate import tagprop_loss
from kintag.annotate.annotator import as_labels
from kintag.annotate.sigmoids import fit_sigmoids
from kintag.annotate.tagprop import TagProp
from kintag.annotate.tagprop_loss import Loss
from kintag.errors import KintagError
from kintag.features.feature_set import Feature, FeatureSet
from kintag.features.neighbours import Neighbours, compare


def problem(seed=0, photos=150):
    """Two features that each decide some tags, noisily, and one that decides none."""
    random = np.random.default_rng(seed)
    values = random.random((3, photos, 2))
    labels = np.hstack(values[:2]) + random.normal(0, 0.2, (photos, 4)) > 0.6
    return FeatureSet(tuple(Feature(str(n), v, "l2") for n, v in enumerate(values))), labels


@pytest.mark.parametrize("variant", ["distance", "distance_sigmoid", "rank", "rank_sigmoid"])
def test_matches_the_authors_code(shared, variant):
    theirs = np.load(shared / "tagprop-reference.npz")
    training, test = (
        Neighbours(theirs[f"{part}_neighbours"], theirs[f"{part}_distances"])
        for part in ("train", "test")
    )
    weights, _, sigmoid = variant.partition("_")
    model = TagProp(weights, sigmoid=bool(sigmoid), epsilon=5e-4, balanced=True)
    assert 0 <= theirs[f"{variant}_loss"] - model.fit(training, theirs["labels"]).loss_ < 1e-3

    model.theta_ = theirs[f"{variant}_theta"]
    model.gamma_ = softmax(-model.theta_)[None]
    if sigmoid:
        model.alpha_, model.beta_ = theirs[f"{variant}_alpha"], theirs[f"{variant}_beta"]
    assert abs(model.predict_proba(test) - theirs[f"{variant}_scores"]).max() < 1e-6


@given(seed=st.integers(0, 999), ranks=st.booleans(), sigmoid=st.booleans(), balanced=st.booleans())
def test_gradients_agree_with_finite_differences(seed, ranks, sigmoid, balanced):
    photos, labels = problem(seed)
    found = compare(photos, photos[:1], 8)[0].merged

    def at(point):
        loss = Loss(found.indices, as_labels(labels, 150), 1e-3, sigmoid=sigmoid, balanced=balanced)
        return loss.of_ranks(point) if ranks else loss.of_theta(point, found.distances)

    point, direction = np.random.default_rng(seed).uniform(0.5, 2, (2, 8 if ranks else 3))
    loss, gradient = at(point)
    change = (at(point + 1e-4 * direction)[0] - at(point - 1e-4 * direction)[0]) / 2e-4
    assert gradient @ direction == pytest.approx(change, rel=1e-3, abs=1e-5 * loss)


def test_rank_weights_over_several_lists_agree_with_brute_force():
    photos, labels = problem(photos=70)
    known = labels[:60]
    each = [cdist(f.values, f.values[:60]) for f in photos.features]
    each = [d / d[:60].max() for d in each]
    has_rank = np.zeros((70, 60, 4, 3))
    for n, distances in enumerate([*each, sum(each)]):
        for i in range(70):
            for k, j in enumerate([j for j in np.argsort(distances[i]) if j != i][:3]):
                has_rank[i, j, n, k] = 1

    def probabilities(gamma):
        return has_rank.reshape(70, 60, -1) @ gamma.ravel() @ np.where(known, 0.99, 0.01)

    def loss(gamma):
        p = probabilities(gamma)[:60]
        return -np.log(np.where(known, p, 1 - p)).sum()

    model = TagProp("rank", n_neighbours=12, sigmoid=False, epsilon=0.01).fit(photos[:60], known)
    np.testing.assert_allclose(model.predict_proba(photos[60:]), probabilities(model.gamma_)[60:])
    assert model.loss_ == pytest.approx(loss(model.gamma_))
    best = minimize(lambda logits: loss(softmax(logits)), np.zeros(12)).fun
    assert model.loss_ == pytest.approx(best, rel=1e-4)


def test_sigmoids_agree_with_logistic_regression():
    random = np.random.default_rng(0)
    scores = random.random((3000, 1))
    truth = random.random((3000, 1)) < expit(5 * scores - 4)
    theirs = LogisticRegression(C=1e9, class_weight={0: 1, 1: 3}, tol=1e-9).fit(scores, truth[:, 0])
    ours = fit_sigmoids(scores, truth, np.array([1.0, 3.0]))[0][:, 0]
    np.testing.assert_allclose(ours, [theirs.coef_[0, 0], theirs.intercept_[0]], rtol=1e-4)


def test_a_useless_distance_gets_next_to_no_weight():
    theta = TagProp().fit(*problem(photos=400)).theta_
    assert theta[2] < theta[:2].min() / 5


def test_events_spread_by_time_though_some_photos_have_none():
    random = np.random.default_rng(0)
    events = np.arange(300) % 10
    hours = events[:, None] ** 4 * 30 + random.uniform(0, 5, (300, 1)) + 400_000
    hours[:200:7] = np.nan
    looks = Feature("looks", random.random((300, 16)), "l2")
    photos, labels = FeatureSet((looks, Feature("time", hours, "log"))), np.eye(10)[events]
    assert TagProp().fit(photos[:200], labels[:200]).score(photos[200:], labels[200:]) > 0.99


def test_a_missing_precomputed_distance_counts_as_the_farthest():
    photos, labels = problem()
    found = compare(photos, photos[:1], 10)[0].merged
    gaps, filled = found.distances.copy(), found.distances.copy()
    gaps[::3, :, 0] = np.nan
    filled[::3, :, 0] = np.nanmax(gaps[..., 0])
    a, b = (
        TagProp().fit_predict_proba(Neighbours(found.indices, d), labels) for d in (gaps, filled)
    )
    np.testing.assert_allclose(a, b)


@pytest.mark.parametrize("weights", ["distance", "rank"])
def test_the_explanation_adds_up_to_the_vote(weights):
    photos, labels = problem()
    model = TagProp(weights, n_neighbours=40, sigmoid=False).fit(photos[5:], labels[5:])
    votes = model.predict_proba(photos[:5])[:, 1]
    for reasons, vote in zip(model.explain(photos[:5], 1, top=40), votes, strict=True):
        assert all(labels[5 + photo, 1] for photo, _ in reasons)
        assert reasons == sorted(reasons, key=lambda reason: -reason[1])
        assert sum(weight for _, weight in reasons) == pytest.approx(vote, abs=1e-4)


def test_a_training_photo_does_not_vote_for_itself():
    photos, _ = problem()
    own = TagProp(sigmoid=False).fit_predict_proba(photos, np.eye(150)).diagonal()
    np.testing.assert_allclose(own, 1e-5)


@pytest.mark.parametrize(
    ("neighbours", "cause"),
    [
        (Neighbours([[1], [2], [3]], np.ones((3, 1))), "from 0 to 2"),
        (Neighbours([[0], [2], [1]], np.ones((3, 1))), "its own neighbour"),
        (Neighbours([[1], [2], [1]], np.ones((3, 2))), "do not fit"),
        (Neighbours([[1], [2], [1]]), "no distances"),
    ],
)
def test_unusable_neighbours_are_refused_with_the_cause(neighbours, cause):
    with pytest.raises(KintagError, match=cause):
        TagProp().fit(neighbours, np.eye(3))


def test_the_equal_sum_of_given_distances_is_their_mean():
    photos, labels = problem()
    found = compare(photos, photos[:1], 20)[0].merged
    summed = Neighbours(found.indices, found.distances.mean(axis=2))
    model = TagProp(combine="equal").fit(found, labels)
    assert model.theta_.shape == (1,)
    expected = TagProp().fit(summed, labels).predict_proba(summed)
    np.testing.assert_allclose(model.predict_proba(found), expected, atol=1e-6)


@pytest.mark.parametrize("weights", ["distance", "rank"])
@pytest.mark.parametrize("sigmoid", [True, False])
def test_groups_of_tags_fit_as_all_at_once(monkeypatch, weights, sigmoid):
    photos, labels = problem()
    model = TagProp(weights, sigmoid=sigmoid, n_neighbours=12)
    expected = model.fit_predict_proba(photos, labels)
    monkeypatch.setattr(tagprop_loss, "MOST_CELLS", 3 * 150)
    np.testing.assert_allclose(model.fit_predict_proba(photos, labels), expected, atol=1e-3)


def test_weights_from_a_sample_lose_little_and_sigmoids_see_every_photo(monkeypatch):
    photos, labels = problem(photos=1200)
    best = TagProp(n_neighbours=30).fit(photos, labels).loss_
    monkeypatch.setattr(tagprop_loss, "MOST_CELLS", 1200)
    monkeypatch.setattr(tagprop_loss, "_FEWEST_LEARNERS", 1)
    model = TagProp(n_neighbours=30)
    chances = model.fit_predict_proba(photos, labels)
    assert best < model.loss_ < 1.01 * best
    np.testing.assert_allclose(chances.sum(axis=0), labels.sum(axis=0), rtol=1e-3)
