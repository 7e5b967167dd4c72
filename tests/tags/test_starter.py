from kintag.tags.spelling import key, tidy
from kintag.tags.starter import starter_tags


def test_the_starter_tags_are_some_hundreds_of_distinct_flat_words():
    tags = starter_tags()
    assert 300 < len(tags) == len({key(tag).removesuffix("s") for tag in tags}) < 500
    assert [tag for tag in tags if tag != tidy(tag) or "|" in tag or not tag[0].isupper()] == []
