import bz2
import gzip
import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kintag.collection.inria import LAYOUTS, read_vectors
from kintag.collection.read import read_collection
from kintag.errors import KintagError
from kintag.features.inria import inria_features
from kintag.tags.spelling import tidy
from kintag.tags.tag_list import MAX_TAG_LENGTH, read_tag_list

WORDS = [
    *(bytes([mark]) for mark in b",;\t\n\r\"'[]{}\\|\0 :-.*^$"),
    *(b"NA", b"null", b"true", b"1e999", b"9" * 30, b"\\ud800", b"\\N{", b"\\U99999999", b"%ff"),
    *(b"\xff\xfe", b"\xef\xbb\xbf", "٣²\u2028".encode(), b"tags", b"id", b"path", b"Total"),
    *(b"[[]]", b'{"a":1}', b"column 2", b"^.*$", b":60", b"+99:99"),
]
CSV = """\
id,path,tags,split,user,taken,lat,lon,license,note
a,x/a.jpg,"dog; ""Paris, France""; A|B",train,u,2019-06-01 10:00:00,"52,5",4,1,
b,,"['sea', 'caf\\xe9']",test,12.0,31/01/2020 10:00,NA,,CC BY,n
"""
RECORDS = [
    {"id": 1, "path": "a.jpg", "tags": ["dog", "café"], "taken": "2019-06-01T10:00:00Z", "lat": 5},
    {"id": "b", "tags": None, "split": "test", "user": "u", "lon": -4.5, "more": {"a": [1]}},
]
YFCC = ["1", "7", "hash", "u@N0", "nick", "2012-01-02 03:04:05.0", "1", "cam", "title", "text"]
YFCC += [
    "dog,new+york,caf%C3%A9",
    "",
    "4.5",
    "52.1",
    "16",
    "http://p",
    "http://i",
    "CC",
    "http://l",
]
YFCC += ["1", "2", "s", "o", "jpg", "0"]
TABLES = {
    "a.csv": CSV.encode(),
    "a.txt": CSV.encode("utf-16"),
    "a.tsv": b"Title\n\nSourceFile\tKeywords\tLatitude\na.jpg\tdog, cat\t1\nb.jpg\t[a, b]\t\n",
    "a.jsonl": "\n".join(map(json.dumps, RECORDS)).encode(),
    "a.json": json.dumps(RECORDS).encode(),
    "yfcc": "".join(f"{n}\t{n}\t" + "\t".join(YFCC[2:]) + "\n" for n in range(2)).encode(),
}


def read_table(path):
    collection = read_collection(path)
    for tags in collection.tags():
        assert all(tag == tidy(tag) and tag.encode() for tag in tags or [])
    assert not collection.photos["id"].has_nulls()


@pytest.mark.parametrize("name", TABLES)
def test_damaged_tables(fuzz, tmp_path, name):
    fuzz(read_table, tmp_path / name, TABLES[name], WORDS)


@pytest.mark.parametrize(("suffix", "compress"), [("gz", gzip.compress), ("bz2", bz2.compress)])
def test_damaged_compressed_rows(fuzz, tmp_path, suffix, compress):
    sample = compress(TABLES["yfcc"], **({"mtime": 0} if suffix == "gz" else {}))
    fuzz(read_table, tmp_path / f"yfcc.{suffix}", sample)


cells = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text("1a-:,;[]'\"\\\n", max_size=6),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("a"), inner),
    max_leaves=3,
)
columns = st.sampled_from(["id", "ID", "path", "tags", "user", "taken", "lat", "split", "", "*"])


@given(st.lists(st.dictionaries(columns, cells, max_size=3), min_size=1, max_size=3))
def test_any_json_in_any_column(tmp_path_factory, records):
    path = tmp_path_factory.getbasetemp() / "any.jsonl"
    path.write_text("\n".join(json.dumps({"id": n} | record) for n, record in enumerate(records)))
    with suppress(KintagError):
        read_table(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_damaged_tag_lists(fuzz, tmp_path, encoding):
    def read(path):
        for tag in read_tag_list(path):
            assert tag == tidy(tag) and tag.encode() and len(tag) <= MAX_TAG_LENGTH

    sample = "[Places]\n\tKöln\n\t\t{Cologne}\n\t\tDom\nAnimals|Dog\n    pup\n".encode(encoding)
    fuzz(read, tmp_path / "tags.txt", sample, WORDS)


def vectors(suffix, rows):
    count, value = LAYOUTS[suffix]
    return b"".join(np.array(len(x), count).tobytes() + np.array(x, value).tobytes() for x in rows)


@pytest.mark.parametrize("suffix", LAYOUTS)
def test_damaged_vectors(fuzz, tmp_path, suffix):
    def read(path):
        assert 0 < read_vectors(path).nbytes < path.stat().st_size

    fuzz(read, tmp_path / f"a{suffix}", vectors(suffix, [[1, 2, 3]] * 3))


BENCHMARK = {"dictionary.txt": b"dog\nsea\n"} | {
    f"{half}_{name}": content
    for half in ("train", "test")
    for name, content in {
        "list.txt": f"1/{half}\n2/{half}\n".encode(),
        "annot.hvecs": vectors(".hvecs", [[1, 0], [1, 1]]),
        "Gist.fvec": vectors(".fvec", [[0.5, 1], [2, 3]]),
        "Rgb.hvecs32": vectors(".hvecs32", [[1, 2], [0, 0]]),
    }.items()
}


@pytest.mark.parametrize("name", [name for name in BENCHMARK if "test" not in name])
def test_damaged_benchmarks(fuzz, tmp_path, name):
    def read(path):
        assert len(read_collection(path.parent)) == len(inria_features(path.parent))

    for other, content in BENCHMARK.items():
        (tmp_path / f"b_{other}").write_bytes(content)
    fuzz(read, tmp_path / f"b_{name}", BENCHMARK[name], [*WORDS, b"x" * 300])


SMALL_BUT_HEAVY = {
    "wide.csv": lambda: ",".join(["id", *map(str, range(2000))]) + "\n" + "a\n" * 5000,
    "wide.jsonl": lambda: "".join(f'{{"id": {n}, "c{n}": 1}}\n' for n in range(5000)),
    "deep.jsonl": lambda: '{"id": 1, "tags": ' + "[" * 900 + "]" * 900 + "}",
    "deeper.json": lambda: "[" * 100_000,
    "cell.jsonl": lambda: json.dumps({"id": 1, "tags": '"' + "a" * 200_000}),
    "quotes.tsv": lambda: "id\ttags\na\t[" + "'a\\'," * 20_000,
}


@pytest.mark.parametrize("name", SMALL_BUT_HEAVY)
def test_a_small_table_cannot_make_much_work(bounded, tmp_path, name):
    (tmp_path / name).write_text(SMALL_BUT_HEAVY[name]())
    with pytest.raises(KintagError, match=name):
        bounded(read_table, tmp_path / name)


def test_a_long_parent_of_many_tags_cannot_make_much_work(bounded, tmp_path):
    children = "".join(f" {number}\n" for number in range(250_000))
    (tmp_path / "tags.txt").write_text("A" * 990 + "\n" + children)
    with pytest.raises(KintagError, match=r"tags\.txt.*limit"):
        bounded(read_tag_list, tmp_path / "tags.txt")
