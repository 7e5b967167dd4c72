"""Tables about photos, from CSV, TSV, JSON Lines or Parquet, with their cells still as written."""

import json
from pathlib import Path
from typing import Any

import polars as pl

from kintag.collection.cells import check_shape
from kintag.collection.columns import ID, PATH, find_column
from kintag.collection.delimited import read_delimited
from kintag.collection.json_lines import read_flat_lines
from kintag.errors import KintagError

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
        frame = read_delimited(path, ID, PATH)[0]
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
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise KintagError(f"This is not a whole Parquet file: {error}") from None


def _read_json(path: Path) -> pl.DataFrame:
    if (flat := read_flat_lines(path)) is not None:
        return flat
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
    check_shape(len(records), len(keys), len(text))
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
