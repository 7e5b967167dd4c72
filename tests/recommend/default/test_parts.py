import tracemalloc

import numpy as np
from scipy.optimize import approx_fprime
from sklearn.metrics import log_loss

from kintag.recommend import DefaultRecommender, History
from kintag.recommend.default.cells import Cells
from kintag.recommend.default.ranker import gradients
from kintag.recommend.default.voters import Absent, Photo, Voters
from kintag.recommend.history import NOBODY


def test_gradients_match_finite_differences():
    random = np.random.default_rng(0)
    inputs, guess, right = (
        random.normal(size=(30, 4)),
        random.normal(size=30),
        random.random(30) < 0.3,
    )

    def loss(flat):
        odds = guess + np.maximum(inputs @ flat[:12].reshape(4, 3), 0) @ flat[12:]
        return log_loss(right, 1 / (1 + np.exp(-odds)))

    flat = random.normal(size=15)
    inner, outer = gradients(flat[:12].reshape(4, 3), flat[12:], inputs, guess, right)
    np.testing.assert_allclose([*inner.ravel(), *outer], approx_fprime(flat, loss), atol=1e-5)


def test_cells_find_the_nearest_without_comparing_all():
    vectors = np.random.default_rng(0).normal(size=(20_000, 6))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors[0] = np.nan
    cells = Cells.of(vectors)
    for vector in vectors[1:20]:
        photos, cosines = cells.near(vector)
        assert len(photos) < 4000
        assert np.isin(np.argsort(-(vectors @ vector))[:20], photos).mean() >= 0.9
        np.testing.assert_allclose(cosines, vectors[photos] @ vector)


def test_an_absent_group_votes_as_if_it_were_not_in_the_history(collection_of):
    tags = [["a", "b"], ["a", "c"], *[["a", "b"]] * 4, *[["a", "c", "d"]] * 7]
    users = ["ann", "ann", *"bcdefghijkl"]
    photo = Photo(np.array([0]), None, NOBODY, np.nan, np.full(3, np.nan))

    def ask(first, absent):
        history = History.of(collection_of(tags[first:], user=users[first:]))
        voters = Voters.of(history, np.full((len(history), 1), np.nan))
        counts = [count(np.arange(4), absent) for count in (voters.counts, voters.spread)]
        return voters.vote(photo, absent), counts

    (ours, counts), (theirs, expected) = ask(0, Absent(0, -np.inf)), ask(2, None)
    np.testing.assert_array_equal(counts, expected)
    np.testing.assert_allclose(ours.shares, theirs.shares)
    np.testing.assert_allclose(ours.by_given[:, 0], [1, 4 / 11, 7 / 11, 7 / 11], rtol=1e-6)


def test_memory_grows_with_the_tags_that_photos_have_and_not_with_photos_times_tags(collection_of):
    def peak(photos):
        tags = [[f"t{row}", f"t{row // 2}", f"topic{row % 7}"] for row in range(photos)]
        collection = collection_of(tags, user=[f"u{row // 5}" for row in range(photos)])
        tracemalloc.start()
        DefaultRecommender(questions=20).fit(History.of(collection))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(100)
    assert peak(8000) < 6 * peak(2000)
