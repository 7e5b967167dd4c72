import numpy as np
from scipy import sparse

from kintag.annotate.events import spread_tags
from kintag.features.circumstances import Circumstances


def spread(hours, labels, km=None, standing_out=()):
    """Days of 8 photos each. Gives the (day, tag) of every vote."""
    days = np.repeat(np.arange(len(hours)), 8)
    random = np.random.default_rng(0)
    times = np.array(hours, float)[days] + random.uniform(0, 3, len(days))
    places = np.full(len(hours), np.nan) if km is None else np.array(km, float)
    points = places[days, None] + random.normal(0, 0.3, (len(days), 3))
    photos = Circumstances(times[:, None], points, random.normal(size=(len(days), 200)), days)
    tagged = np.array(labels)[days] * (np.arange(len(days)) % 8 < 4)[:, None]
    photos.embeddings[np.isin(days, standing_out) & tagged.any(axis=1)] += 1
    votes = spread_tags(photos, sparse.csr_array(tagged), np.ones(tagged.shape[1], bool))
    assert all(tagged[voter, vote.tag] for vote in votes for voter in vote.voters)
    return sorted((int(days[vote.photo]), vote.tag) for vote in votes)


def test_an_event_fills_its_own_shoot_and_no_other():
    labels = np.vstack([np.eye(4, dtype=int), np.zeros((2, 4), int)])
    expected = [(day, day) for day in range(4) for _ in range(4)]
    assert spread([0, 500, 1000, 1500, 24, 3000], labels) == expected


def test_a_town_reaches_other_visits_but_not_other_places():
    km = [0, 900] * 5 + [0, 40, np.nan]
    labels = [[1, 0], [0, 1]] * 5 + [[0, 0]] * 3
    votes = spread(700 * np.arange(13), labels, km)
    assert [vote for vote in votes if vote[0] >= 10] == [(10, 0)] * 8


def test_a_holiday_fills_its_gaps_but_does_not_outlast_itself():
    hours = [24 * day for day in (0, 1, 2, 4, 5, 6, 100, 101, 102, 3, 7)]
    votes = spread(hours, [[1, 0]] * 6 + [[0, 1]] * 3 + [[0, 0]] * 2)
    assert [vote for vote in votes if vote[0] >= 9] == [(9, 0)] * 8


def test_nothing_spreads_without_dates_or_places():
    assert spread([np.nan] * 4, np.eye(4, dtype=int)) == []


def test_a_tag_on_photos_that_stand_out_in_their_shoot_stays_on_them():
    hours, labels = [0, 500, 1000, 1500], np.eye(4, dtype=int)
    assert {tag for _, tag in spread(hours, labels, standing_out=[1, 2])} == {0, 3}


def test_a_crowd_at_one_point_has_neighbours_there():
    points = np.repeat([[0.0, 0, 0], [9, 0, 0]], [600, 20], axis=0)
    everyone = np.arange(620)
    photos = Circumstances(np.full((620, 1), np.nan), points, np.ones((620, 2)), everyone)
    found = photos.neighbours(everyone, everyone, everyone)
    assert ((found.indices >= 0).sum(axis=1) >= 11).all()
    assert np.nanmax(found.distances[:, :, 2]) == 0
