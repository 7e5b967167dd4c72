from pathlib import Path

import pytest

from kintag.library.search import parse_query

TAGS = ["Rex", "Animals|Dog", "Project 12", "Doe, John", "red", "car"]


@pytest.mark.parametrize(
    ("terms", "tags", "texts"),
    [
        (["animals"], ["animals"], []),
        (["Project", "12"], ["Project 12"], []),
        (["Doe, John"], ["Doe, John"], []),
        (["Project 12", "rex"], ["Project 12", "rex"], []),
        (["rex dog"], ["rex", "dog"], []),
        (["Rex,", "dog"], ["Rex", "dog"], []),
        (["Rex, on a beach"], ["Rex"], ["on a beach"]),
        (["Rex", "on a beach"], ["Rex"], ["on a beach"]),
        (["a", "red", "car", "at", "night"], [], ["a red car at night"]),
        (["snow, ice and wind"], [], ["snow, ice and wind"]),
        (["caf\udce9"], [], ["caf?"]),
    ],
)
def test_reads_a_query_as_people_type_it(terms, tags, texts):
    query = parse_query(terms, TAGS, Path())
    assert [[part.strip() for part in parts] for parts in (query.tags, query.texts)] == [
        tags,
        texts,
    ]
