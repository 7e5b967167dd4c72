"""The tags in a table's cells: lists, or text that lists them."""

import ast
import csv
import re

import polars as pl

from kintag.collection.cells import NO_VALUE, texts
from kintag.errors import KintagError
from kintag.tags.tag_list import MAX_TAG_LENGTH, MAX_TAGS

_ITEM = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|\d++"""
# JSON and Python put commas between the items, NumPy only spaces.
_PRINTED_LIST = re.compile(rf"\[\s*+(?:(?:{_ITEM})[\s,]*+)*+\]")
_BRACKETED = re.compile(r"\[([^\[\]]*+)\]")
_QUOTED = r'(^|[,;\n]) *(?:"[^"]*")+'
_NOT_PLAIN = r'^\[|["\n-\r\x1c-\x1e\x85\u2028\u2029]'
_WORDS_IN_A_LONG_TAG = 4


def parse_tags(column: pl.Series) -> list[list[str] | None]:
    """The tags in each cell, or None where they are unknown."""
    return tag_lists(column).to_list()


def tag_lists(column: pl.Series) -> pl.Series:
    """The tags in each cell as a list, which is null where they are unknown.

    Text is a printed list, or tags between commas or semicolons. One separator holds for the whole
    column, so `Paris, France; Dog` keeps its comma. `|` never separates tags: it joins levels.
    """
    if column.dtype.is_nested():
        try:
            return column.cast(pl.List(pl.String)).list.drop_nulls()
        except pl.exceptions.PolarsError:
            raise _not_tags(column.name) from None
    cells = texts(column)
    if cells.str.contains(r'^\[?\s*\{\s*"').any():
        raise _not_tags(column.name)
    separator = _separator(cells.filter(~cells.str.contains(r"(?s)^\[.*\]$")))
    # Polars splits the cells without quotes, brackets or line breaks, which are nearly all.
    plain = cells.str.replace_all(f"[{separator};] *", ";").str.split(";")
    rows = cells.str.contains(_NOT_PLAIN).arg_true()
    if rows.is_empty():
        return plain
    split = pl.Series([_split(cell, separator) for cell in cells[rows]], dtype=plain.dtype)
    order = pl.int_range(len(cells), eager=True).scatter(
        rows, range(len(cells), len(cells) + len(rows))
    )
    return plain.append(split)[order]


def as_tag_cells(lists: pl.Expr) -> pl.Expr:
    """Lists of tags as text that reads back the same. A tag that could be misread is quoted."""
    tag = pl.element()
    wordy = tag.str.count_matches(" ") >= _WORDS_IN_A_LONG_TAG
    unclear = tag.str.contains(r"""[;,"]|^[\[{']""") | tag.is_in(NO_VALUE) | wordy
    quoted = '"' + tag.str.replace_all('"', '""') + '"'
    return lists.list.eval(pl.when(unclear).then(quoted).otherwise(tag)).list.join("; ")


def within_limits(lists: pl.Series) -> pl.Series:
    """`lists` of tags as they are, unless a photo has too many or a tag is too long."""
    longest = lists.list.eval(pl.element().str.len_chars()).list.max()
    for excess, limit in (
        (lists.list.len() > MAX_TAGS, f"{MAX_TAGS:,} tags a photo"),
        (longest > MAX_TAG_LENGTH, f"{MAX_TAG_LENGTH:,} characters a tag"),
    ):
        if excess.any():
            place = f"Data row {excess.arg_true()[0] + 1} of the column {lists.name!r}"
            raise KintagError(f"{place} is over the limit of {limit}.")
    return lists


def _not_tags(name: str) -> KintagError:
    return KintagError(f"The column {name!r} should hold tags, as text or as lists of text.")


def _separator(cells: pl.Series) -> str:
    bare = cells.str.replace_all(_QUOTED, "$1")
    semicolons, commas = (bare.str.contains(mark).sum() for mark in ";,")
    if semicolons or commas:
        return ";" if semicolons >= commas else ","
    wordy = cells.filter(
        (bare.str.count_matches(" ") >= _WORDS_IN_A_LONG_TAG) & ~bare.str.contains(r"[|\n]")
    )
    if 2 * len(wordy) > len(cells):
        raise KintagError(
            f"Is {wordy[0]!r} in the column {cells.name!r} one tag or several? "
            'Put commas between tags, or write them as a list: ["new york", "taxi"].'
        )
    return ","


def _split(cell: str, separator: str) -> list[str]:
    if _PRINTED_LIST.fullmatch(cell):
        return [_unquote(item) for item in re.findall(_ITEM, cell)]
    if bracketed := _BRACKETED.fullmatch(cell):
        cell, separator = bracketed[1], ","
    if separator == "," and '"' not in cell:
        cell = cell.replace(";", ",")
    lines = csv.reader(cell.splitlines(), delimiter=separator, skipinitialspace=True)
    try:
        return [tag for line in lines for tag in line]
    except csv.Error:
        return [cell]  # Only a tag far over the limit of length makes it fail.


def _unquote(item: str) -> str:
    if "\\" not in item:
        return item if item.isdigit() else item[1:-1]
    try:
        text: str = ast.literal_eval(item.replace("\\/", "/"))
        # JSON escapes a character outside the basic plane as two halves.
        return text.encode("utf-16", "surrogatepass").decode("utf-16")
    except (SyntaxError, ValueError):
        return item[1:-1]
