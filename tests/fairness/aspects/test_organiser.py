import pytest
from studies import make_honeypots, number_of, right, tags_of, valid_groupings

from kintag.errors import KintagError
from kintag.fairness.aspects.organiser import Organiser, Verdict
from kintag.fairness.aspects.overview import overview
from kintag.fairness.aspects.workers import UnknownWorkerError


def test_a_study_without_honeypots_says_what_to_do_and_gives_no_task(new_desk):
    desk = new_desk(honeypots=1)
    assert "make 2 more" in overview(desk.study).advice[0]
    assert desk.start("a").status == "early"


@pytest.mark.parametrize("group", [lambda tags: [tags], lambda tags: [[tag] for tag in tags]])
def test_a_honeypot_that_a_careless_worker_would_pass_is_refused(desk, group):
    photo = Organiser(desk.study).candidate()
    with pytest.raises(KintagError, match="two groups or more"):
        Organiser(desk.study).make_honeypot(photo.number, group(photo.tags))


def test_workers_never_see_the_tags_that_a_honeypot_leaves_out(new_desk):
    desk = new_desk(honeypots=2, tags=lambda n: tags_of(n)[n == 0 :])
    photo = Organiser(desk.study).candidate()
    Organiser(desk.study).make_honeypot(photo.number, right(set(photo.tags) - {"holidays"}))
    standing, turns = desk.work("a")
    assert [number_of(t.tags) for t in turns if "holidays" not in t.tags] == [number_of(photo.tags)]
    assert standing.status == "completed"


def test_without_spare_photos_a_honeypot_leaves_the_photos_to_group(new_desk):
    desk = new_desk(wanted=8, spare=0, honeypots=3)
    desk.work("a")
    assert len(valid_groupings(desk.study)) == 5
    assert Organiser(desk.study).candidate() is None


def test_a_retired_honeypot_judges_no_task_under_way(new_desk):
    desk = new_desk(honeypots=3)
    doubtful = overview(desk.study).honeypots[0]
    tags = sorted(tag for group in doubtful.groups for tag in group)

    def disagree(shown):
        return [shown] if sorted(shown) == tags else right(shown)

    desk.work("a", disagree, stop=19)
    Organiser(desk.study).retire_honeypot(doubtful.number)
    assert desk.work("a", disagree)[0].status == "completed"


def test_codes_are_checked_as_they_are_pasted(desk):
    first, second = (desk.work(worker)[0].codes[0] for worker in "ab")
    assert Organiser(desk.study).verify(f' "{first.lower()}",\r\n{second};GUESS {first}') == [
        Verdict(first, "a", "accepted"),
        Verdict(second, "b", "accepted"),
        Verdict("GUESS", None, "unknown"),
        Verdict(first, "a", "repeated"),
    ]


def test_a_new_key_replaces_the_old_one(desk):
    old = desk.key("a")
    new = Organiser(desk.study).replace_key(overview(desk.study).workers[0].number)
    assert desk.workers.standing(new).worker == "a"
    with pytest.raises(UnknownWorkerError):
        desk.workers.standing(old)


def test_a_readmitted_worker_goes_on_with_other_photos(new_desk):
    desk = new_desk(wanted=34)
    desk.work("a", lambda tags: [tags])
    Organiser(desk.study).readmit(overview(desk.study).workers[0].number)
    assert desk.work("a")[0].status == "completed"
    assert overview(desk.study).photos == [17, 17, 0, 0]


def test_the_overview_follows_the_work(new_desk):
    desk = new_desk(honeypots=3)
    desk.work("a"), desk.work("b")
    for careless in "cdefg":
        desk.work(careless, lambda tags: [tags])
    make_honeypots(desk.study, 3)
    found = overview(desk.study)
    assert (found.photos, found.tasks) == ([0, 0, 17, 0], {"accepted": 2, "failed": 5})
    assert sorted((h.answers, h.failures) for h in found.honeypots) == [(0, 0)] * 3 + [(7, 5)] * 3
    assert [(w.worker, w.tasks, w.groupings) for w in found.workers[-2:]] == [
        ("b", 1, 17),
        ("a", 1, 17),
    ]
    assert "given: 17. Invite new workers" in found.advice[0]
    assert "retire it" in found.advice[1]
