import polars as pl
import pytest

from kintag.collection.table import Collection
from kintag.errors import KintagError
from kintag.evaluate.recommendation.aspects import (
    Aspects,
    automatic_aspects,
    read_aspects,
    write_aspects,
)


def test_aspects_come_back_as_written(tmp_path):
    aspects = {"a": Aspects([["nyc", "纽约"], ["taxi"]]), "b": Aspects([["x"]], "automatic")}
    write_aspects(tmp_path / "a.jsonl", aspects)
    assert read_aspects(tmp_path / "a.jsonl") == aspects


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_type_it(tmp_path, encoding):
    text = '\r\n{"id": 7, "aspects": [[" café ", 2010], []], "source": "Crowd "}\r\n\r\n'
    (tmp_path / "a.jsonl").write_bytes(text.encode(encoding))
    assert read_aspects(tmp_path / "a.jsonl") == {"7": Aspects([["café", "2010"]], "crowd")}


def test_one_json_list_with_its_numbers_as_text(tmp_path):
    (tmp_path / "a.json").write_text('[\n{"format": "1", "id": "a",\n "aspects": [["x"]]}\n]')
    assert read_aspects(tmp_path / "a.json") == {"a": Aspects([["x"]])}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no aspects"),
        ("id,aspects", "Line 1 should be JSON"),
        ("[" * 100_000, "Line 1 should be JSON"),
        ('{"format": 2}', "format 2.*Upgrade"),
        ('{"format": "n/a"}', "format n/a.*Correct it"),
        ('[{"id": "a", "aspects": []}, 3]', "Item 2 should be JSON"),
        ('{"id": "a", "aspects": ["x", "y"]}', "lists of tags"),
        ('{"id": "a", "aspects": [["x"], ["X"]]}', "'X' in two aspects"),
        ('{"id": "a", "aspects": [], "source": "me"}', "source 'me'"),
        ('{"id": "a", "aspects": [["x"]]}\n{"id": "a", "aspects": []}', "Line 2 gives"),
    ],
    ids=range(10),
)
def test_a_faulty_file_is_explained(tmp_path, text, cause):
    (tmp_path / "a.jsonl").write_text(text)
    with pytest.raises(KintagError, match=f"a.jsonl: .*{cause}"):
        read_aspects(tmp_path / "a.jsonl")


def test_automatic_aspects_say_that_they_are():
    tags = [["newyork", "taxi", "nyc", "Taxis", "street"], None]
    photos = Collection(pl.DataFrame({"id": ["a", "b"], "path": ["a.jpg", None], "tags": tags}))
    groups = [["newyork", "nyc"], ["taxi", "Taxis"], ["street"]]
    assert automatic_aspects(photos) == {"a": Aspects(groups, "automatic")}
