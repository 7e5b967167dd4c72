import polars as pl

from kintag.collection.licenses import is_free


def test_free_licences_by_number_name_and_address():
    free = ["1", "9", "16", "CC0", "cc-by", "by-nc-sa", "Attribution License", "Public domain"]
    free.append("https://creativecommons.org/licenses/by/4.0/")
    others = ["0", "17", "All Rights Reserved", "by permission only", "CCTV footage", None]
    assert is_free(pl.Series(free)).all()
    assert not is_free(pl.Series(others)).any()
