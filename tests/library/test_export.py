import csv
from datetime import datetime

import pytest

from kintag import export
from kintag.collection.read import read_collection
from kintag.library.results import Listing, Photo

TAGS = ("2012", "AC/DC", "Doe, John", "a; b", 'say "hi"', "Orte|Föhr")


def listing(*tag_lists):
    taken = datetime(2020, 1, 2, 3, 4)
    photos = [Photo(f"{n}.jpg", tags, taken, -1.5, 2.5, None) for n, tags in enumerate(tag_lists)]
    return Listing(photos, {}, {})


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "TSV", "parquet"])
def test_a_listing_reads_back_as_a_collection(tmp_path, suffix):
    export(listing(TAGS, ("Dog",)), tmp_path / f"out.{suffix}")
    collection = read_collection(tmp_path / f"out.{suffix}")
    assert collection.tags() == [list(TAGS), ["Dog"]]
    assert collection.photos.select("taken", "lat").row(0) == (datetime(2020, 1, 2, 3, 4), -1.5)


def test_a_path_may_be_text_that_starts_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    export(listing(TAGS), "~/out.csv")
    assert (tmp_path / "out.csv").exists()
    assert read_collection("~/out.csv").tags() == [list(TAGS)]


def test_a_spreadsheet_gets_no_formula(tmp_path):
    export(listing(("=1+1",), ("@SUM(A1)",), ("-2",)), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["tags"] for row in csv.DictReader(file)] == ["'=1+1", "'@SUM(A1)", "'-2"]


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv", "parquet"])
def test_no_photos_still_give_a_file(tmp_path, suffix):
    export(listing(), tmp_path / f"out.{suffix}")
    assert (tmp_path / f"out.{suffix}").exists()
