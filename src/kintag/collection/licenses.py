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
CREATIVE_COMMONS = {n: name for n, name in FLICKR_LICENSES.items() if name.startswith("CC")}

_FREE = (
    r"(?i)^(?:cc(?:\b|_)|by(?:$|[ _-]?(?:nc|nd|sa|\d))|pdm?\b|"
    r"attribution(?:$|[ _-]*(?:licen[cs]e|non.?commercial|share.?alike|no.?deriv|\d)))|"
    r"\bcc\W{0,2}(?:by|0|zero)|creative.?commons|public.?domain|gemeinfrei|"
    r"no known (?:copyright|restrictions)|government work"
)
# Passing on a photo that is not free does more harm than leaving out one that is.
_DENIED = (
    r"(?i)all rights reserved|"
    r"\b(?:no|non|not)\W+(?:(?:a|in|licen[cs]ed|the|under) )*(?:cc|creative|public)"
)
_UNKNOWN = r"(?i)^(?:unknown|unspecified|not (?:known|specified)|none|[?-]+)$"


def license_names(licenses: pl.Series) -> pl.Series:
    """`licenses` with Flickr's numbers spelled out, and null where one is said to be unknown."""
    unknown = licenses.str.contains(_UNKNOWN).fill_null(False)
    return licenses.set(unknown, None).replace(FLICKR_LICENSES)


def license_url(name: str) -> str:
    """The page of one of the `CREATIVE_COMMONS` licences."""
    *_, terms, version = name.lower().split()
    page = "publicdomain/zero" if terms == "cc0" else f"licenses/{terms}"
    return f"https://creativecommons.org/{page}/{version}/"


def is_free(licenses: pl.Series) -> pl.Series:
    """Whether each is a Creative Commons licence or the public domain. An unknown one is not."""
    names = license_names(licenses)
    return (names.str.contains(_FREE) & ~names.str.contains(_DENIED)).fill_null(False)
