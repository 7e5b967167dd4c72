"""The review file's rows, as CSV that a text editor or a spreadsheet can change."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from kintag.collection.columns import find_column
from kintag.collection.delimited import as_text_cells, read_delimited
from kintag.collection.read import naming
from kintag.drafts import drafting
from kintag.errors import KintagError
from kintag.tags.spelling import key, tidy

FORMAT = 1
MAX_BYTES = 16 << 20

_VERDICTS = ("merge", "keep", "drop")
_HEAD = f"""\
# Kintag review file: format {FORMAT}
# Change a verdict to merge / keep / drop. Add rows for other tags.
# To refuse a proposal write keep: a row that is deleted gets its default verdict again.
"""
# A spreadsheet would save `007` as 7 and `may2010` as a date.
_CONVERTIBLE = r"((?i)\d.*|[a-z]{3,9}[ ./-]?\d+|true|false)$"


class Row(NamedTuple):
    """A verdict on `tag` alone or, if there is an `into`, on the pair."""

    verdict: str
    tag: str
    into: str
    why: str = ""
    uses: int | None = None

    @property
    def subject(self) -> frozenset[str]:
        """The keys of the tag or the pair."""
        return frozenset(key(tag) for tag in (self.tag, self.into) if tag)

    def respelled(self, spellings: Mapping[str, str]) -> "Row":
        """The row with its tags as the collection spells them, given by their keys."""
        tag, into = (spellings.get(key(tag), tag) for tag in (self.tag, self.into))
        return self._replace(tag=tag, into=into)


def write_rows(path: Path, rows: Sequence[Row]) -> None:
    """Write a new review file."""
    if not path.parent.is_dir():
        raise KintagError(f"Cannot write {path}: there is no folder {path.parent}.")
    schema = {**dict.fromkeys(Row._fields, pl.String()), "uses": pl.Int64()}
    table = as_text_cells(pl.DataFrame(rows, schema, orient="row"))
    table = table.with_columns(
        pl.col("tag", "into").str.replace(f"^{_CONVERTIBLE}", "'$1").replace("", None)
    )
    separator = "\t" if path.suffix.lower() == ".tsv" else ","
    with drafting(path) as draft:
        draft.write_text(_HEAD + table.write_csv(separator=separator), "utf-8-sig")


def read_rows(path: Path) -> list[Row]:
    """The verdicts in a review file. Rows without one are left out."""
    with naming(path):
        if path.stat().st_size > MAX_BYTES:
            raise KintagError(f"A review file is at most {MAX_BYTES >> 20} MB.")
        table, title = read_delimited(path, ("verdict",))
        version = re.search(r"Kintag review file: format (\d+)", title)
        if version and version[1] != str(FORMAT):
            raise KintagError(f"This file has format {version[1]}, which needs a newer Kintag.")
        if not find_column(table.columns, "tag"):
            raise KintagError("A review file needs the columns verdict, tag and into.")
        columns = (find_column(table.columns, name) for name in ("verdict", "tag", "into"))
        cells = table.select(
            (pl.col(name) if name else pl.lit("")).alias(str(place))
            for place, name in enumerate(columns)
        )
        cells = cells.select(pl.all().str.replace(f"^'{_CONVERTIBLE}", "$1"))
        rows = [
            Row(key(tidy(verdict)), tidy(tag), tidy(into)) for verdict, tag, into in cells.rows()
        ]
        return _checked([row for row in rows if row.verdict and not row.verdict.startswith("#")])


def _checked(rows: list[Row]) -> list[Row]:
    """`rows`, where dropping the first tag of a pair has become a row on that tag alone."""
    checked: dict[frozenset[str], Row] = {}
    for row in rows:
        if row.verdict not in _VERDICTS:
            raise KintagError(
                f"The verdict {row.verdict!r} on {row.tag!r} is not merge, keep or drop."
            )
        if not row.tag:
            raise KintagError(f"A row says {row.verdict} and names no tag.")
        if row.verdict == "merge" and len(row.subject) < 2:
            raise KintagError(f"Merge {row.tag!r} with what? Name another tag under `into`.")
        if row.verdict == "drop":
            row = row._replace(into="")
        if (earlier := checked.setdefault(row.subject, row)).verdict != row.verdict:
            raise KintagError(
                f"One row says {earlier.verdict} {row.tag!r} and another {row.verdict}. Delete one."
            )
    return list(checked.values())
