from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from studies import number_of, right, valid_groupings

from kintag.errors import KintagError
from kintag.fairness.aspects.organiser import Organiser
from kintag.fairness.aspects.overview import overview
from kintag.fairness.aspects.questionnaire import Questionnaire
from kintag.fairness.aspects.workers import UnknownWorkerError


def lumped(tags):
    return [tags]


def numbers(turns):
    return [number_of(turn.tags) for turn in turns]


def test_a_task_is_twenty_photos_with_three_honeypots_and_earns_a_code(desk):
    standing, turns = desk.work("a")
    assert [turn.position for turn in turns] == list(range(1, 21))
    assert len(desk.honeypots.intersection(numbers(turns))) == 3
    assert set(numbers(turns)) - desk.honeypots == set(range(17))
    assert (standing.status, len(standing.codes)) == ("completed", 1)
    assert set(map(tuple, valid_groupings(desk.study).values())) == {("a",)}


def test_honeypots_fall_anywhere_and_their_tags_are_shuffled(new_desk):
    desk = new_desk(wanted=120, honeypots=3)
    turns = [turn for worker in range(15) for turn in desk.work(f"w{worker}")[1]]
    shown = [turn for turn in turns if number_of(turn.tags) in desk.honeypots]
    assert len({turn.position for turn in shown}) > 10
    assert len({tuple(turn.tags) for turn in shown}) > 15
    assert len({turn.tags.index("holidays") for turn in shown}) == 4


def test_no_worker_meets_a_photo_twice_and_so_runs_out_of_honeypots(new_desk):
    desk = new_desk(wanted=60, honeypots=7)
    assert len(set(numbers(desk.work("a")[1] + desk.work("a")[1]))) == 40
    assert desk.start("a").status == "waiting"
    assert "Make more honeypots" in overview(desk.study).advice[0]


def test_a_failed_honeypot_shows_only_when_the_task_ends(desk):
    standing, _ = desk.work("a", lumped, stop=19)
    assert standing.status == "working"
    assert desk.answer("a", standing.turn, right(standing.turn.tags)).status == "failed"
    assert (desk.start("a").status, desk.start("a").codes) == ("failed", [])


def test_only_honeypots_can_fail_a_worker(desk):
    def careful_by_luck(tags):
        return right(tags)[::-1] if number_of(tags) in desk.honeypots else [tags]

    assert desk.work("a", careful_by_luck)[0].status == "completed"


def test_one_failed_honeypot_discards_earlier_tasks_too_and_their_photos_go_out_again(new_desk):
    desk, met = new_desk(wanted=34), count()
    (code,) = desk.work("a")[0].codes

    def slips_once(tags):
        return [tags] if number_of(tags) in desk.honeypots and next(met) == 1 else right(tags)

    assert desk.work("a", slips_once)[0].status == "failed"
    assert not any(valid_groupings(desk.study).values())
    assert Organiser(desk.study).verify(code)[0].state == "discarded"
    for worker in "bbccdd":
        desk.work(worker)
    assert all(sorted(w) == list("bcd") for w in valid_groupings(desk.study).values())


@pytest.mark.parametrize("english", ["intermediate", "basic"])
def test_a_worker_who_is_not_fluent_gets_no_task_and_no_second_try(desk, english):
    desk.key("Worker1", english)
    assert (desk.start("Worker1").status, desk.start("Worker1").turn) == ("not fluent", None)
    with pytest.raises(KintagError, match="already joined"):
        desk.workers.register(" worker1 ", Questionnaire("fluent"))


@pytest.mark.parametrize(
    ("name", "answers"),
    [("", {}), ("x" * 101, {}), ("a\x00", {}), ("a", {"age": 7}), ("a", {"occupation": "\ud800"})],
)
def test_a_senseless_questionnaire_is_refused(desk, name, answers):
    with pytest.raises(KintagError, match="should be"):
        desk.key(name, **answers)


def test_a_fourth_skip_is_refused_and_skipped_photos_do_not_count(desk):
    standing, skipped = desk.work("a", lambda tags: None, stop=3)
    assert standing.turn.skips_left == 0
    with pytest.raises(KintagError, match="3 skips"):
        desk.answer("a", standing.turn, None)
    state = Organiser(desk.study).verify(desk.work("a")[0].codes[0])[0].state
    lacking = {int(name[1:]) for name, by in valid_groupings(desk.study).items() if not by}
    assert state == "unchecked" or lacking == set(numbers(skipped)) - desk.honeypots


def test_work_that_no_honeypot_checked_earns_its_code_but_is_not_used(desk):
    standing, _ = desk.work("a", lambda t: None if number_of(t) in desk.honeypots else [t])
    assert Organiser(desk.study).verify(standing.codes[0])[0].state == "unchecked"
    assert not any(valid_groupings(desk.study).values())


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda tags: [tags[1:]], "in no group"),
        (lambda tags: [tags, tags[:1]], "more than one group"),
        (lambda tags: [tags, []], "at least one tag"),
        (lambda tags: [[*tags, "zebra"]], "not one of this photo's tags"),
        (lambda tags: [], "in no group"),
    ],
)
def test_every_tag_is_in_one_group_and_no_group_is_empty(desk, spoil, message):
    turn = desk.start("a").turn
    with pytest.raises(KintagError, match=message):
        desk.answer("a", turn, spoil(turn.tags))
    assert desk.start("a").turn == turn


def test_a_task_lasts_45_minutes_and_then_its_photos_go_out_again(desk):
    desk.work("b"), desk.work("c")
    turn = desk.work("a", stop=19)[0].turn
    desk.now = 45 * 60 - 1
    assert desk.start("a").turn.seconds_left == 1
    assert desk.start("d").status == "waiting"
    desk.now += 1
    assert desk.answer("a", turn, right(turn.tags)).status == "expired"
    desk.work("d")
    assert all(sorted(w) == list("bcd") for w in valid_groupings(desk.study).values())
    assert desk.start("e").status == "over"


def test_after_a_timeout_a_worker_gets_the_photos_that_they_never_saw(desk):
    standing, turns = desk.work("a", stop=5)
    desk.now = 3600
    seen = set(numbers([*turns, standing.turn]))
    later = set(numbers(desk.work("a")[1]))
    assert later.isdisjoint(seen)
    assert later | seen >= set(range(17))


def test_letting_the_time_run_out_does_not_hide_a_failed_honeypot(desk):
    desk.work("a", lumped, stop=19)
    desk.now = 3600
    assert desk.start("a").status == "failed"


def test_requests_sent_many_times_at_once_count_once(desk):
    desk.key("a")
    with ThreadPoolExecutor(8) as pool:
        (task,) = set(pool.map(lambda _: desk.start("a").turn.task, range(8)))
        turn = desk.start("a").turn
        skips = list(pool.map(lambda _: desk.answer("a", turn, None).turn, range(8)))
    assert {(t.task, t.position, t.skips_left) for t in skips} == {(task, 2, 2)}
    standing, turns = desk.work("a")
    assert desk.answer("a", turns[-1], [turns[-1].tags]) == standing


def test_a_worker_cannot_answer_for_another(desk):
    turn = desk.start("a").turn
    desk.start("b")
    assert desk.answer("b", turn, None).turn.position == 1
    assert desk.start("a").turn == turn
    with pytest.raises(UnknownWorkerError):
        desk.workers.standing("a")


def test_the_last_tasks_are_filled_up_and_the_filling_does_not_count(new_desk):
    desk = new_desk(wanted=20)
    assert [len(desk.work(worker)[1]) for worker in "aabbccd"] == [20] * 6 + [0]
    assert Counter(map(len, valid_groupings(desk.study).values())) == {3: 20}


@settings(max_examples=10)
@given(
    st.integers(1, 25),
    st.lists(st.tuples(st.sampled_from("abcde"), st.sampled_from("wwwsslpt")), max_size=12),
)
def test_whatever_happens_newcomers_end_it_with_three_workers_a_photo(new_desk, wanted, events):
    desk, seen = new_desk(wanted=wanted, spare=25), []
    for worker, event in events:
        if event == "t":
            desk.now += 2000
        elif event == "s" and (turn := desk.start(worker).turn) and turn.skips_left:
            desk.answer(worker, turn, None)
        elif event != "s":
            _, turns = desk.work(worker, lumped if event == "l" else right, {"p": 7}.get(event))
            seen += [(worker, number) for number in numbers(turns)]
    desk.now += 3600
    for newcomer in range(7):
        standing, _ = desk.work(f"new{newcomer}")
    blocked = {row.worker for row in overview(desk.study).workers if row.blocked}
    assert standing.status == "over"
    assert len(seen) == len(set(seen))
    for workers in valid_groupings(desk.study).values():
        assert len(workers) == len(set(workers) - blocked) == 3
