"""Each stated limit lets its last value through, and beyond that names itself and the file."""

import json

import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from photos.samples import bag, packet, save
from typer.testing import CliRunner

from kintag import export
from kintag.cli.app import app
from kintag.collection.read import read_collection
from kintag.errors import KintagError
from kintag.library.results import Listing, Photo
from kintag.photos.metadata import read_metadata
from kintag.tags.spelling import tidy

LIMITS = [
    (lambda extra: ["é" * (1000 + extra)], "limit of 1,000 characters"),
    (lambda extra: [f"t{number}" for number in range(5000 + extra)], "limit of 5,000"),
]


def write_table(path, tags):
    if path.suffix == ".parquet":
        pl.DataFrame({"id": ["a", "b"], "tags": [["dog"], tags]}).write_parquet(path)
    elif path.suffix == ".jsonl":
        path.write_text('{"id": "a", "tags": ["dog"]}\n' + json.dumps({"id": "b", "tags": tags}))
    elif path.suffix == ".csv":
        path.write_text(f"id,tags\na,dog\nb,{';'.join(tags)}\n", "utf-8")
    else:
        rows = (
            ["1"] * 8 + [",".join(x)] + ["0"] * 5 + ["http:"] + ["0"] * 8 for x in (["dog"], tags)
        )
        path.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    return path


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet", "yfcc"])
@pytest.mark.parametrize(("tags", "limit"), LIMITS, ids=["length", "count"])
def test_tags_in_a_table(tmp_path, name, tags, limit):
    assert read_collection(write_table(tmp_path / name, tags(0))).tags()[1] == tags(0)
    with pytest.raises(KintagError, match=f"{name}: Data row 2 .*{limit}"):
        read_collection(write_table(tmp_path / name, tags(1)))


@pytest.mark.parametrize(("tags", "limit"), LIMITS, ids=["length", "count"])
def test_tags_in_a_sidecar(tmp_path, tags, limit):
    path = tmp_path / "a.xmp"
    path.write_bytes(packet(bag("dc:subject", *tags(0))))
    assert set(read_metadata(path).tags) == set(tags(0))
    path.write_bytes(packet(bag("dc:subject", *tags(1))))
    assert limit in read_metadata(path).damage


@pytest.mark.parametrize(
    ("sidecar", "limit"),
    [
        (lambda: packet(bag("dc:subject", "dog")) + bytes(32 << 20), "limit of 32 MB"),
        (lambda: packet("<dc:a>" * 300 + "</dc:a>" * 300), "limit of 256 levels"),
    ],
    ids=["size", "nesting"],
)
def test_the_command_names_a_sidecar_past_a_limit(tmp_path, sidecar, limit):
    save(tmp_path / "a.jpg")
    (tmp_path / "a.jpg.xmp").write_bytes(sidecar())
    result = CliRunner().invoke(app, ["list", str(tmp_path)])
    assert result.exit_code == 0
    assert any("a.jpg.xmp" in line and limit in line for line in result.stderr.splitlines())


odd_tags = st.sampled_from(["NA", "null", "None", r"\N", "[1]", "a b c d e", "'=1", "-1", "Total"])
odd_tags |= st.text("a ,;\"'[]{}=\\", min_size=1, max_size=5).map(tidy).filter(bool)


@example([["NA"]], "csv")
@given(
    st.lists(st.lists(odd_tags, min_size=1, max_size=2, unique=True), min_size=1, max_size=3),
    st.sampled_from(["csv", "tsv"]),
)
def test_any_exported_tags_read_back(tmp_path_factory, tags, suffix):
    photos = [Photo(f"{n}.jpg", tuple(x), None, None, None, None) for n, x in enumerate(tags)]
    export(Listing(photos, {}, {}), path := tmp_path_factory.getbasetemp() / f"out.{suffix}")
    assert read_collection(path).tags() == tags
