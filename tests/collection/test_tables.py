import csv
import json
from datetime import datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kintag import export
from kintag.collection.read import read_collection
from kintag.collection.tag_cells import parse_tags
from kintag.errors import KintagError
from kintag.library.results import Listing, Photo

CLEAN = """\
id,path,tags,split,user,taken,lat
007,img/a.jpg,"dog, Animals|Cat",train,José,2019-03-25 10:20:30,52.5
8,img/b.jpg,2012,test,ann,2019-04-02 11:00:00,-33.9
9,img/c.jpg,,test,bob,,
"""
ROWS = {
    "id": ["007", "8", "9"],
    "tags": [["dog", "Animals|Cat"], ["2012"], None],
    "split": ["train", "test", "test"],
    "user": ["José", "ann", "bob"],
    "taken": [datetime(2019, 3, 25, 10, 20, 30), datetime(2019, 4, 2, 11), None],
    "lat": [52.5, -33.9, None],
}
SAVED = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.encode("utf-16"),
    "title and blank rows": "My photos, 2019\n\n" + CLEAN.replace("\n8", "\n,,,\n  \n8"),
    "totals": CLEAN + "Total,,,,,,18.6\n",
    "semicolons": CLEAN.replace(",", ";").replace("52.5", "52,5"),
    "tabs": CLEAN.replace(", ", "; ").replace(",", "\t"),
    "spaces": CLEAN.replace(",", ", "),
    "other names": CLEAN.replace("id,path,tags,split,user", "Photo ID,File,Keywords,Split,Owner"),
    "other splits": CLEAN.replace("train", "Training").replace("test", " TEST"),
    "day first": CLEAN.replace("2019-03-25", "25/03/2019").replace("2019-04-02", "02/04/2019"),
    "month first": CLEAN.replace("2019-03-25", "3/25/2019").replace("2019-04-02", "4/2/2019"),
    "exif and zones": CLEAN.replace("2019-03-25", "2019:03:25").replace(" 11:00:00", "T11:00+02"),
    "month names": CLEAN.replace("2019-03-25", "25 Mar 2019"),
    "zero date": CLEAN.replace("bob,,", "bob,0000:00:00 00:00:00,n/a"),
    "backslashes": CLEAN.replace("img/", "img\\"),
}


def read(folder, content, name="photos.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_collection(folder / name)


def rows(collection):
    return collection.photos.select(*ROWS).to_dict(as_series=False) | {"tags": collection.tags()}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    collection = read(tmp_path, content)
    assert rows(collection) == ROWS
    assert collection.photos["path"][0] == str(tmp_path / "img" / "a.jpg")


@pytest.mark.parametrize("writer", ["parquet", "ndjson", "json"])
def test_typed_formats_read_as_text_does(tmp_path, writer):
    path = tmp_path / f"photos.{writer.upper()}"
    getattr(pl.DataFrame(ROWS), f"write_{writer}")(path)
    assert rows(read_collection(path)) == ROWS


def test_json_numbers_are_ids_and_tags_and_null_is_not_empty(tmp_path):
    lines = ['{"id": 1, "tags": [2012, "a"]}', '{"id": 2.0, "tags": []}', "", '{"id": "x"}']
    collection = read(tmp_path, "\n".join([*lines, '{"id": 4, "tags": "b, c"}']), "p.jsonl")
    assert collection.photos["id"].to_list() == ["1", "2", "x", "4"]
    assert collection.tags() == [["2012", "a"], [], None, ["b", "c"]]


def test_the_path_stands_in_for_the_id_and_any_column_can_hold_the_tags(tmp_path):
    collection = read(tmp_path, "path,Concepts\na/b.jpg,sky; sea\n")
    assert collection.photos["id"].to_list() == ["a/b.jpg"]
    assert (collection.tags(), collection.tags("concepts")) == ([None], [["sky", "sea"]])
    with pytest.raises(KintagError, match="There are: id, path, Concepts"):
        collection.tags("labels")


@pytest.mark.parametrize(
    ("cell", "tags"),
    [
        ("Paris, France; Dog", ["Paris, France", "Dog"]),
        ('dog, "Paris, France"', ["dog", "Paris, France"]),
        ("['dog' 'new york']", ["dog", "new york"]),
        ("[dog, cat]", ["dog", "cat"]),
        ("[People]|Ann", ["[People]|Ann"]),
        ("dog\ncat", ["dog", "cat"]),
        (" Animals | Dog ,, Animals|Dog", ["Animals|Dog"]),
        ("new york", ["new york"]),
        ("[]", []),
    ],
)
def test_cells_list_tags_in_many_ways(tmp_path, cell, tags):
    with (tmp_path / "p.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", "tags"], ["a", cell]])
    assert read_collection(tmp_path / "p.csv").tags() == [tags]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("tag", ["©2012", "Föhr", "½ €"])
def test_a_short_table_keeps_its_letters(tmp_path, tag, encoding):
    assert read(tmp_path, f"id,tags\na,{tag}\n".encode(encoding)).tags() == [[tag]]


@pytest.mark.parametrize("suffix", ["csv", "tsv"])
@pytest.mark.parametrize(
    "tags",
    [
        [["=1+1", "dog"], ["@home"], ["-2", "+3"], ["'til dawn"]],
        [["Doe, Jo"], ["Roe, Al"], ["Doe, Jo", "dog"]],
    ],
    ids=["formulas", "commas"],
)
def test_an_exported_listing_gives_the_same_paths_and_tags(tmp_path, tags, suffix):
    photos = [Photo(f"-{n}.jpg", tuple(t), None, None, None, None) for n, t in enumerate(tags)]
    export(Listing(photos, {}, {}), tmp_path / f"out.{suffix}")
    collection = read_collection(tmp_path / f"out.{suffix}")
    assert collection.tags() == tags
    assert collection.photos["path"][0] == str(tmp_path / "-0.jpg")


@given(st.lists(st.text(max_size=8), max_size=4), st.sampled_from([json.dumps, repr]))
def test_a_printed_list_reads_back_whole(tags, printed):
    assert parse_tags(pl.Series([printed(tags)])) == [tags]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.csv", "", "no rows"),
        ("p.csv", "id,tags\n", "no rows"),
        ("p.csv", "a,dog\nb,cat\n", "id or path"),
        ("p.csv", "id,tags,tags\na,b,c\n", "Two columns"),
        ("p.csv", "id,tags\na,dog,cat\n", "Line 2 has more cells"),
        ("p.csv", 'id,tags\na,"dog\nb,cat\n', "Line 3 cannot be read"),
        ("p.csv", "id,tags\na,dog\na,cat\n", "'a'.*twice"),
        ("p.csv", "id,tags\n,dog\n", "row 1 has no id"),
        ("p.csv", "id,tags\na,dog cat beach sun holiday\n", "one tag or several"),
        ("p.csv", "id,split\na,holdout\n", "'holdout'.*train, validation or test"),
        ("p.csv", "id,taken\na,01/02/2024\n", "day first or month first"),
        ("p.csv", "id,taken\na,01.02.24\n", "not a date"),
        ("p.csv", "id,lat\na,north\n", "'north'.*not a number"),
        ("p.csv", "id,lat\na,91\n", "between -90 and 90"),
        ("p.jsonl", '{"id": "a"}\n{"id": ', "Line 2 is not JSON"),
        ("p.jsonl", '{"id": ["a"]}', "single values"),
        ("p.jsonl", '{"id": "a", "tags": [{"name": "dog"}]}', "should hold tags"),
        ("p.jsonl", '{"id": "a", "tags": ["\\ud83d"]}', "half of an escaped"),
        ("p.jsonl", '{"name": "a"}', "There are: name"),
        ("p.jsonl", "3", "should be an object"),
        pytest.param("p.jsonl", "[" * 100_000, "nested too deeply", id="deep"),
        ("p.parquet", "id,tags", "Parquet"),
        ("p.xlsx", "PK", "not a table"),
    ],
)
def test_a_faulty_table_is_refused_with_its_name_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(KintagError, match=f"{name}: .*{cause}"):
        read(tmp_path, content, name)


def test_a_missing_file_and_a_plain_folder_are_refused(tmp_path):
    with pytest.raises(KintagError, match="no such file"):
        read_collection(tmp_path / "gone.csv")
    with pytest.raises(KintagError, match="neither MIRFLICKR nor INRIA"):
        read_collection(tmp_path)
