"""Licences, as Flickr numbers them and as people name them."""

import polars as pl

FLICKR_LICENSES = {
    "0": "All rights reserved",
    "1": "CC BY-NC-SA 2.0",
    "2": "CC BY-NC 2.0",
    "3": "CC BY-NC-ND 2.0",
    "4": "CC BY 2.0",
    "5": "CC BY-SA 2.0",
    "6": "CC BY-ND 2.0",
    "7": "No known copyright restrictions",
    "8": "United States Government work",
    "9": "CC0 1.0",
    "10": "Public Domain Mark 1.0",
    "11": "CC BY 4.0",
    "12": "CC BY-SA 4.0",
    "13": "CC BY-ND 4.0",
    "14": "CC BY-NC 4.0",
    "15": "CC BY-NC-SA 4.0",
    "16": "CC BY-NC-ND 4.0",
}
_FREE = (
    r"(?i)^(?:cc(?:\b|[_0]|by)|by(?:$|[ _-]?(?:nc|nd|sa|\d))|attribution)|creative.?commons|"
    r"public.?domain|no known copyright|government work"
)


def license_names(licenses: pl.Series) -> pl.Series:
    """`licenses` with Flickr's numbers spelled out."""
    return licenses.replace(FLICKR_LICENSES)


def is_free(licenses: pl.Series) -> pl.Series:
    """Whether each is a Creative Commons licence or the public domain. An unknown one is not."""
    return license_names(licenses).str.contains(_FREE).fill_null(False)
