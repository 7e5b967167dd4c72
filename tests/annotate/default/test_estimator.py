"""The default annotator on a made-up space in which names and photos of 12 things lie together."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kintag.annotate.default import DefaultAnnotator, examples

THINGS = np.linalg.qr(np.random.default_rng(0).normal(size=(64, 12))).Q.T
NAMES = 0.14 * THINGS


def photos(kinds, seed=0, noise=0.07):
    x = THINGS[kinds] + np.random.default_rng(seed).normal(0, noise, (len(kinds), 64))
    return (x / np.linalg.norm(x, axis=1, keepdims=True)).astype(np.float32)


def rates(predicted, truth):
    right = (predicted & truth).sum()
    return right / max(1, predicted.sum()), right / truth.sum()


KINDS = np.arange(1200) % 12
TRUTH = np.eye(12, dtype=bool)[KINDS]
X, FRESH = photos(KINDS), photos(KINDS, seed=1)


def test_works_from_names_alone():
    model = DefaultAnnotator(NAMES, NAMES).fit(X[:0], TRUTH[:0])
    assert min(rates(model.predict(FRESH) > 0, TRUTH)) > 0.9


def test_abstains_on_a_name_that_is_nothing_visible():
    model = DefaultAnnotator(NAMES, NAMES, np.arange(12) > 0).fit(X[:0], TRUTH[:0])
    assert model.predict(FRESH).any(axis=0).tolist() == [False] + [True] * 11


def test_examples_overrule_a_misleading_name():
    model = DefaultAnnotator(np.roll(NAMES, 1, axis=0), NAMES).fit(X[:240], TRUTH[:240])
    assert not model.named_.any()
    assert min(rates(model.predict(FRESH) > 0, TRUTH)) > 0.9


def test_a_name_that_fits_another_thing_better_than_its_examples_is_not_believed():
    pun = 0.14 * THINGS[1] + 0.125 * THINGS[0]
    labels = np.column_stack([TRUTH[:, 0], TRUTH[:, 1]]) & (np.arange(1200) < 30)[:, None]
    model = DefaultAnnotator(np.array([pun, pun]), NAMES).fit(X, labels)
    assert model.named_.tolist() == [False, True]
    assert not model.predict(FRESH)[KINDS == 1, 0].any()


def test_completes_the_tags_of_a_sparing_user():
    applied = TRUTH & (np.random.default_rng(0).random(TRUTH.shape) < 0.25)
    labels = np.column_stack([applied, np.ones(1200)])
    model = DefaultAnnotator(np.vstack([NAMES, np.zeros(64)]), NAMES)
    confident = model.fit_scorer(X, labels)(np.arange(1200)) >= model.thresholds_
    assert model.completeness_[:12].mean() == pytest.approx(0.25, abs=0.05)
    assert min(rates(confident[:, :12] & ~applied, TRUTH & ~applied)) > 0.9


def test_abstains_on_one_dog_that_looks_like_all_others():
    rex = TRUTH[:, 0] & (np.random.default_rng(0).random(1200) < 0.35)
    model = DefaultAnnotator().fit(X, np.column_stack([TRUTH, rex]))
    assert np.isfinite(model.thresholds_[:12]).all()
    assert not model.predict(FRESH)[:, 12].any()


def test_learns_the_only_tag_of_a_library_against_its_untagged_photos():
    labels = (TRUTH[:, 0] & (np.arange(1200) < 180))[:, None]
    precision, recall = rates(DefaultAnnotator().fit(X, labels).predict(FRESH) > 0, TRUTH[:, :1])
    assert precision > 0.95
    assert recall > 0.7


@pytest.mark.parametrize("tagged", [30, 600, 1200])
def test_abstains_on_a_tag_that_every_tagged_photo_has(tagged):
    labels = (np.arange(1200) < tagged)[:, None]
    assert not DefaultAnnotator().fit(X, labels).predict(FRESH).any()


@settings(max_examples=15)
@given(st.integers(0, 1000), st.integers(8, 60))
def test_tags_given_to_bursts_at_random_earn_nothing(seed, bursts):
    random = np.random.default_rng(seed)
    shoots = np.repeat(np.arange(bursts), 8)
    x = random.normal(size=(bursts, 64))[shoots] + random.normal(0, 0.1, (len(shoots), 64))
    labels = (random.random((bursts, 10)) < 0.25)[shoots]
    assert np.isinf(DefaultAnnotator().fit(x, labels, shoots=shoots).thresholds_).all()
    assert np.isfinite(DefaultAnnotator().fit(x, labels).thresholds_).any()


def test_a_rejection_is_a_real_no():
    look_alikes = np.vstack([THINGS[0] + 0.3 * THINGS[1], THINGS[0] - 0.3 * THINGS[1]])
    x = np.vstack([X[:240], look_alikes.repeat(20, axis=0) + 0.3 * (X - THINGS[KINDS])[:40]])
    labels = np.vstack([TRUTH[:240], np.zeros((40, 12))])
    rejected = np.zeros_like(labels)
    rejected[-20:, 0] = 1
    model = DefaultAnnotator(NAMES, NAMES)
    assert model.fit(x, labels).predict(look_alikes)[:, 0].tolist() == [1, 1]
    assert model.fit(x, labels, rejected=rejected).predict(look_alikes)[:, 0].tolist() == [1, 0]


def test_a_sample_of_landmarks_and_photos_serves_a_large_archive():
    kinds = np.arange(5000) % 12
    model = DefaultAnnotator(n_landmarks=100).fit(photos(kinds, 2, 0.25), np.eye(12)[kinds])
    precision, recall = rates(model.predict(photos(KINDS, 3, 0.25)) > 0, TRUTH)
    assert precision == pytest.approx(model.precision_.mean(), abs=0.03)
    assert recall == pytest.approx(model.recall_.mean(), abs=0.05)


def test_judging_on_a_sample_gives_the_same_scores_and_keeps_rare_tags(monkeypatch):
    labels = TRUTH & (np.cumsum(TRUTH, axis=0) <= np.where(np.arange(12) == 0, 6, 100))
    rows = np.flatnonzero(labels.any(axis=1))
    whole, sampled = DefaultAnnotator(), DefaultAnnotator()
    expected = whole.fit_scorer(X[rows], labels[rows])
    monkeypatch.setattr(examples, "MOST_HELD_OUT", 300)
    score = sampled.fit_scorer(X[rows], labels[rows])
    assert np.isfinite(sampled.thresholds_).all()
    assert min(rates(sampled.predict(FRESH) > 0, TRUTH)) > 0.9
    everyone = np.arange(len(rows))
    assert np.corrcoef(score(everyone).ravel(), expected(everyone).ravel())[0, 1] > 0.98


def test_a_photo_outside_the_sample_does_not_vouch_for_itself(monkeypatch):
    monkeypatch.setattr(examples, "MOST_HELD_OUT", 100)
    chance = np.random.default_rng(0).random((1200, 1)) < 0.5
    model = DefaultAnnotator()
    score = model.fit_scorer(X, np.hstack([TRUTH, chance]))
    model.weights_[:, 12] = 1, 1, 0
    fitted, held_out = model.decision_function(X)[:, 12], score(np.arange(1200))[:, 12]
    assert np.corrcoef(held_out, chance[:, 0])[0, 1] < 0.1 < np.corrcoef(fitted, chance[:, 0])[0, 1]
