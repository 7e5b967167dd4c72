import math

import pyndeval
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kintag.evaluate.recommendation.measures import measure_ranking
from kintag.evaluate.recommendation.task import Protocol, make_case

TAGS = [f"t{number}" for number in range(25)]
ORACLES = {"alpha-nDCG": "alpha-nDCG", "ERR-IA": "ERR-IA", "subtopic-recall": "strec"}


@given(
    st.dictionaries(st.sampled_from(TAGS), st.integers(0, 5), min_size=1),
    st.lists(st.sampled_from(TAGS), min_size=1, unique=True),
    st.integers(2, 20),
)
def test_diversity_agrees_with_ndeval(aspect_of, ranking, k):
    truth = [("q", str(aspect), tag, 1) for tag, aspect in aspect_of.items()]
    run = [("q", tag, -float(rank)) for rank, tag in enumerate(ranking)]
    expected = pyndeval.ndeval(truth, run, [f"{name}@{k}" for name in ORACLES.values()])["q"]
    aspects = [[t for t, a in aspect_of.items() if a == each] for each in set(aspect_of.values())]
    found = measure_ranking(ranking, aspect_of, aspects, [k])
    for ours, theirs in ORACLES.items():
        assert found[f"{ours}@{k}"] == pytest.approx(expected[f"{theirs}@{k}"])


def test_hits_worked_by_hand():
    found = measure_ranking(["x", "y", "a", "b"], {"a", "b", "c"}, [], [2, 5])
    expected = {"P@2": 0, "S@2": 0, "P@5": 2 / 5, "S@5": 1, "MRR": 1 / 3}
    assert {name: value for name, value in found.items() if not math.isnan(value)} == expected
    assert set(measure_ranking([], {"a"}, [["a"]]).values()) == {0}


def test_in_new_york_precision_prefers_synonyms_and_alpha_ndcg_variety():
    city = ["newyork", "nyc", "newyorkcity", "ny"]
    protocol = Protocol(given=1, first=True)
    case = make_case("p", [*city, "taxi", "street"], [city, ["taxi"], ["street"]], protocol)
    synonyms, varied = (
        measure_ranking(ranking, case.hidden, case.aspects, [3])
        for ranking in (["nyc", "newyorkcity", "ny"], ["taxi", "street", "centralpark"])
    )
    assert (synonyms["P@3"], varied["P@3"]) == (1, 2 / 3)
    assert (synonyms["alpha-nDCG@3"], varied["alpha-nDCG@3"]) == (0, 1)


def test_a_case_hides_what_the_given_tags_do_not_say():
    tags = ["Animals|Dog", "Animals", "Park", "parks", "Ball"]
    case = make_case("p", tags, [["PARK", "parks"]], Protocol(given=1, first=True))
    assert case == (["Animals|Dog"], {"park", "parks", "ball"}, [{"park", "parks"}, {"ball"}])


@given(st.permutations(TAGS))
def test_the_given_tags_depend_on_the_seed_and_not_on_the_order(tags):
    drawn = make_case("p", tags, [], Protocol()).given
    assert drawn == make_case("p", TAGS, [], Protocol()).given
    assert drawn != make_case("p", tags, [], Protocol(seed=1)).given
