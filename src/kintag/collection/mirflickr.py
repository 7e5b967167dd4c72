"""MIRFLICKR-25000 (Huiskes and Lew, 2008), in the folders that its archives unpack to."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import polars as pl

from kintag.collection.cells import clear_dates
from kintag.collection.columns import column_key
from kintag.collection.table import Collection
from kintag.errors import KintagError

_TAGS = pl.List(pl.String)


def is_mirflickr(folder: Path) -> bool:
    """Whether `folder` is the archive's `mirflickr` folder, or holds it."""
    return _photo_folder(folder) is not None


def read_mirflickr(folder: Path) -> Collection:
    """The photos with their owners' `tags`, the TagProp paper's split and any `concepts`.

    Concepts come from the annotations archive, unpacked in or beside the `mirflickr` folder or in
    a folder of its own there. A strict concept keeps its file's name: `baby_r1`.
    """
    photos = _photo_folder(folder.absolute())
    if photos is None:
        raise KintagError("There is no mirflickr/meta/tags in this folder.")
    meta = photos / "meta"
    numbers = sorted(
        {*_numbers(photos, r"im(\d+)\.jpg"), *_numbers(meta / "tags", r"tags(\d+)\.txt")}
    )
    tested = paper_test_half(numbers)
    licenses = [_license(meta / "license" / f"license{n}.txt") for n in numbers]
    taken = [_taken(meta / "exif" / f"exif{n}.txt") for n in numbers]
    tags = [_lines(meta / "tags" / f"tags{n}.txt") for n in numbers]
    columns = [
        pl.Series("id", [f"im{n}" for n in numbers], pl.String),
        pl.Series("path", [str(photos / f"im{n}.jpg") for n in numbers], pl.String),
        pl.Series("tags", [lines and list(filter(None, lines)) for lines in tags], _TAGS),
        pl.Series("split", ["test" if n in tested else "train" for n in numbers], pl.String),
        pl.Series("user", [fields.get("ownerid") for fields in licenses], pl.String),
        clear_dates(pl.Series("taken", taken, pl.String)),
        pl.Series("license", [fields.get("license") for fields in licenses], pl.String),
    ]
    if concepts := _concepts(photos):
        columns.append(pl.Series("concepts", [concepts[n] for n in numbers], _TAGS))
    return Collection(pl.DataFrame(columns))


def paper_test_half(numbers: Iterable[int]) -> set[int]:
    """The TagProp paper's "every second image", counted in an order that ignores punctuation."""
    return set(sorted(numbers, key=lambda number: f"im{number}jpg")[::2])


def _photo_folder(folder: Path) -> Path | None:
    places = (folder, folder / "mirflickr")
    return next((p for p in places if any((p / "meta" / "tags").glob("tags[0-9]*.txt"))), None)


def _numbers(folder: Path, pattern: str) -> list[int]:
    matches = (re.fullmatch(pattern, file.name) for file in folder.iterdir())
    return [int(match[1]) for match in matches if match]


def _lines(file: Path) -> list[str] | None:
    if not file.is_file():
        return None
    return [line.strip() for line in file.read_text("utf-8", "replace").split("\n")]


def _license(file: Path) -> dict[str, str]:
    pairs = (line.partition(":") for line in _lines(file) or [])
    return {column_key(name): value.strip() for name, _, value in pairs if value.strip()}


def _taken(file: Path) -> str | None:
    lines = _lines(file) or []
    fields = {column_key(name): value for name, value in pairwise(lines) if name.startswith("-")}
    return fields.get("dateandtime(original)") or fields.get("datetimeoriginal")


def _concepts(photos: Path) -> dict[int, list[str]]:
    """The concepts of each photo number; empty without the annotations."""
    concepts: dict[int, list[str]] = defaultdict(list)
    places = ((base, up) for base in (photos, photos.parent) for up in ("", "*/"))
    strict = next((file for base, up in places for file in base.glob(f"{up}*_r1.txt")), None)
    for file in sorted(strict.parent.glob("*.txt")) if strict else []:
        numbers = list(filter(None, _lines(file) or []))
        if all(number.isdecimal() for number in numbers):
            for number in numbers:
                concepts[int(number)].append(file.stem)
    return concepts
