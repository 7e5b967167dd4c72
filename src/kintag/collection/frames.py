"""Tables about photos, from CSV, TSV, JSON Lines or Parquet, with their cells still as written."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from kintag.collection.columns import ID, PATH, find_column
from kintag.errors import KintagError
from kintag.tags.encoding import decode_text

_LINES_ABOVE_HEADER = 50
_CELLS_A_BATCH = 500_000
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def read_frame(path: Path) -> pl.DataFrame:
    """The rows of a table that names photos by `id` or `path`. Errors leave out the file's name.

    Parquet keeps its types. The cells of the other formats are text, or lists of text, so that the
    id `007` and the tag `2012` stay what they are.
    """
    suffix = path.suffix.lower()
    if suffix in (".parquet", ".pq"):
        frame = _read_parquet(path)
    elif suffix in (".jsonl", ".ndjson", ".json"):
        frame = _read_json(path)
    elif suffix in (".csv", ".tsv", ".tab", ".txt"):
        frame = _read_delimited(path)
    else:
        raise KintagError("This is not a table. Use .csv, .tsv, .jsonl or .parquet.")
    if frame.is_empty():
        raise KintagError("The table has no rows.")
    if not find_column(frame.columns, *ID, *PATH):
        raise KintagError(f"No column is called id or path. There are: {', '.join(frame.columns)}.")
    return frame


def _read_parquet(path: Path) -> pl.DataFrame:
    try:
        return pl.read_parquet(path, glob=False)
    except pl.exceptions.PolarsError as error:
        raise KintagError(f"This is not a whole Parquet file: {error}") from None


def _read_json(path: Path) -> pl.DataFrame:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise KintagError("JSON must be saved as UTF-8.") from None
    if text.lstrip().startswith("["):
        records = _decode(text, 1)
    else:
        lines = enumerate(text.split("\n"), 1)
        records = [_decode(line, number) for number, line in lines if line.strip()]
    if not all(isinstance(record, dict) for record in records):
        raise KintagError('Each record should be an object, such as {"id": "a", "tags": ["dog"]}.')
    keys = dict.fromkeys(key for record in records for key in record)
    return pl.DataFrame([_column(key, [record.get(key) for record in records]) for key in keys])


def _decode(text: str, line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise KintagError(f"Line {line + error.lineno - 1} is not JSON: {error.msg}.") from None
    except RecursionError:
        raise KintagError(f"Line {line} is nested too deeply.") from None


def _column(name: str, values: list[Any]) -> pl.Series:
    """Lists of text if all values are that; otherwise text, with anything nested left as JSON."""
    filled = [value for value in values if value is not None]
    try:
        if filled and all(_is_list_of_text(value) for value in filled):
            return pl.Series(name, values, pl.List(pl.String))
        cells = [v if v is None or isinstance(v, str) else json.dumps(v) for v in values]
        return pl.Series(name, cells, pl.String)
    except (UnicodeError, TypeError):
        raise KintagError(f"The text in {name!r} has half of an escaped character.") from None


def _is_list_of_text(value: Any) -> bool:
    return isinstance(value, list) and all(item is None or isinstance(item, str) for item in value)


def _read_delimited(path: Path) -> pl.DataFrame:
    text = decode_text(path.read_bytes(), ("utf_8", "utf_16", "cp1252"))
    if text is None:
        raise KintagError("This is not text. Save the table as CSV in UTF-8.")
    if not text.strip():
        return pl.DataFrame()
    lines = io.StringIO(text, newline=None)
    above, separator, header = _find_header(islice(lines, _LINES_ABOVE_HEADER))
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise KintagError(f"Two columns are called {repeated[0]!r}.")
    schema = {name or f"column {place}": pl.String for place, name in enumerate(header, 1)}
    rows = _rows(lines, separator, len(header), above + 1)
    batches = [pl.DataFrame(schema=schema)]
    while batch := list(islice(rows, _CELLS_A_BATCH // len(header) + 1)):
        batches.append(pl.DataFrame(batch, schema, orient="row"))
    frame = pl.concat(batches).select(pl.nth([i for i, name in enumerate(header) if name]))
    # An apostrophe keeps a spreadsheet from running a cell as a formula, and is no part of it.
    frame = frame.select(pl.all().str.replace(r"^'([=+\-@])", "$1"))
    summed = frame.height and frame[-1, 0].strip().casefold() in ("total", "totals")
    return frame.head(-1) if summed else frame


def _find_header(lines: Iterable[str]) -> tuple[int, str, list[str]]:
    """The number of lines above the header, the separator, and the columns' names."""
    for above, line in enumerate(lines):
        for separator in "\t;,":
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                header = [cell.strip() for cell in cells]
                if sum(map(bool, header)) > 1 and find_column(header, *ID, *PATH):
                    return above, separator, header
    raise KintagError("No header row has a column called id or path beside the other columns.")


def _rows(lines: Iterable[str], separator: str, width: int, start: int) -> Iterator[list[str]]:
    """The rows that hold more than a pasted code fence, each `width` cells long."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=separator != "\t")
    try:
        for row in reader:
            if any(cell.strip() for cell in row[width:]):
                raise KintagError(
                    f"Line {start + reader.line_num} has more cells than the header. "
                    f"Put quotes around a cell that holds {separator!r}."
                )
            if "".join(row).strip().strip("`"):
                yield row[:width] + [""] * (width - len(row))
    except csv.Error as error:
        raise KintagError(f"Line {start + reader.line_num} cannot be read: {error}.") from None
