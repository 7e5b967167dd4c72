import polars as pl
import pytest

from kintag.collection.licenses import CREATIVE_COMMONS, is_free, license_names, license_url


def test_free_licences_by_number_name_and_address():
    free = ["1", "9", "16", "CC0", "cc-by", "by-nc-sa", "Attribution License", "Public domain"]
    free.append("https://creativecommons.org/licenses/by/4.0/")
    others = ["0", "17", "All Rights Reserved", "by permission only", "CCTV footage", None]
    assert is_free(pl.Series(free)).all()
    assert not is_free(pl.Series(others)).any()


@pytest.mark.parametrize(
    "name",
    [
        *("© Jane Doe, CC BY 4.0", "(CC) BY", "Licensed under CC-BY-SA", "PD", "PDM 1.0"),
        *("No known restrictions", "Attribution-NonCommercial-NoDerivs License", "gemeinfrei"),
    ],
)
def test_free_licences_as_people_write_them(name):
    assert is_free(pl.Series([name])).item()


@pytest.mark.parametrize(
    "name",
    [
        *("Not Creative Commons", "non-CC", "not in the public domain", "Attribution required"),
        *("CC Photography, all rights reserved", "PDF only"),
    ],
)
def test_a_licence_that_only_mentions_a_free_one_is_not_free(name):
    assert not is_free(pl.Series([name])).item()


def test_an_unknown_licence_is_no_licence():
    assert license_names(pl.Series(["Unknown", "?", "4"])).to_list() == [None, None, "CC BY 2.0"]


def test_the_pages_of_flickrs_licences():
    assert [license_url(CREATIVE_COMMONS[number]) for number in ("3", "9")] == [
        "https://creativecommons.org/licenses/by-nc-nd/2.0/",
        "https://creativecommons.org/publicdomain/zero/1.0/",
    ]
