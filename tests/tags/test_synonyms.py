import pytest
from hypothesis import given
from hypothesis import strategies as st

from kintag.tags.synonyms import synonym_groups, synonym_pairs
from kintag.tags.wordnet import popular_nouns

ALIKE = [
    *("sea/ocean", "rock/stone", "home/house", "child/kid", "flower/flowers", "sofa/couch"),
    *("color/colours", "mouse/mice", "São Paulo/saopaulo", "newyork/nyc", "Pets|Dog/dogs"),
]
APART = [
    *("cat/guy", "dog/frank", "car/machine", "dog/cat", "glass/glasses", "chocolate/coffee"),
    *("maine/me", "f1.4/f14", "carlo/carlos", "wale/wales"),
]
WORDS = sorted({word for pair in ALIKE + APART for word in pair.split("/")} | {"baby", "kids"})


@pytest.mark.parametrize("pair", ALIKE)
def test_tags_that_say_the_same_are_merged_in_either_order(pair):
    tags = pair.split("/")
    assert synonym_groups(tags).tolist() == synonym_groups(tags[::-1]).tolist() == [0, 0]


@pytest.mark.parametrize("pair", APART)
def test_tags_that_only_might_say_the_same_stay_apart(pair):
    assert synonym_groups(pair.split("/")).tolist() == [0, 1]


def test_other_tags_do_not_bridge_or_break_the_pairs():
    groups = dict(zip(WORDS, synonym_groups(WORDS), strict=True))
    for pair in ALIKE + APART:
        first, second = pair.split("/")
        assert (groups[first] == groups[second]) == (pair in ALIKE), pair


def test_a_kind_of_another_tag_is_offered_unless_the_hierarchy_says_so_already():
    [pair] = synonym_pairs(["building", "skyscraper"])
    assert (pair.kind, pair.merge) == ("parent", False)
    assert synonym_pairs(["Building", "Building|Skyscraper"]) == []


def test_proposals_are_few_and_best_first():
    tags = popular_nouns(["artifact", "object"], 400)
    pairs = synonym_pairs(tags)
    assert len(pairs) == len(tags) // 4
    assert pairs == sorted(pairs, key=lambda pair: (not pair.merge, -pair.strength))


@given(st.lists(st.sampled_from(WORDS) | st.text(min_size=1, max_size=5), unique=True))
def test_the_first_tags_of_the_groups_have_nothing_left_to_merge(tags):
    firsts = {}
    for tag, group in zip(tags, synonym_groups(tags), strict=True):
        firsts.setdefault(group, tag)
    assert not any(pair.merge for pair in synonym_pairs(list(firsts.values())))


def test_one_word_under_unrelated_parents_is_only_offered():
    tags = ["Flowers|Rose", "rose", "People|Rose", "Plants|Flower|Roses", "people|roses"]
    groups = synonym_groups(tags).tolist()
    assert groups == [0, 0, 1, 0, 1]
    offered = [pair[:2] for pair in synonym_pairs(tags) if not pair.merge]
    assert offered == [("Flowers|Rose", "People|Rose")]


def test_words_with_the_very_same_meanings_are_merged():
    assert synonym_groups(["aubergine", "eggplant"]).tolist() == [0, 0]
