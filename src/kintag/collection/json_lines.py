"""JSON Lines at the speed of Polars' parser, for the files that it reads as Python's would.

Polars forces each value into its column's type without a word. So it gets only lines that are seen
to be flat objects, in which each key holds always single values or always lists of text.
"""

import codecs
import json
from pathlib import Path

import polars as pl

_BYTES_A_BATCH = 32 << 20
_LINES_A_LESSON = 200
_MOST_KEYS = 200
_MOST_LESSONS = 20
# Half of an escaped pair is no text, so surrogates are taken only in pairs.
_TEXT = (
    r'"(?:[^"\\\x00-\x1f]|\\[^u]|\\u(?i:[0-9a-ce-f][0-9a-f]|d[0-7])[0-9a-fA-F]{2}|'
    r'\\u(?i:d[89ab]..)\\u(?i:d[c-f]..))*"'
)
_SINGLE = rf"{_TEXT}|true|false|-?[0-9]{{1,18}}(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_LIST = rf"\[ *(?:{_TEXT}(?: *, *{_TEXT})*)? *\]"

Shapes = dict[str, str | None]
"""The pattern of each key's values, or None while they have all been null."""


def read_flat_lines(path: Path) -> pl.DataFrame | None:
    """The rows as text and lists of text, or None if the file is not such lines throughout."""
    shapes: Shapes = {}
    batches: list[pl.DataFrame] = []
    with path.open("rb") as file:
        while data := file.read(_BYTES_A_BATCH) + file.readline():
            data = data if batches else data.removeprefix(codecs.BOM_UTF8)
            try:
                if not _learn(shapes, pl.Series(data.decode().split("\n"))) or not shapes:
                    return None
                schema = {
                    name: pl.List(pl.String) if shape == _LIST else pl.String()
                    for name, shape in shapes.items()
                }
                batch = pl.read_ndjson(data, schema=schema)
            except (ValueError, RecursionError, pl.exceptions.PolarsError):
                return None
            unknown = [name for name, shape in shapes.items() if shape is None]
            batches.append(batch.with_columns(pl.lit(None).alias(name) for name in unknown))
    if not batches:
        return None
    return pl.concat(batches, how="diagonal_relaxed").cast({pl.Null: pl.String})


def _learn(shapes: Shapes, lines: pl.Series) -> bool:
    """Add to `shapes` until they describe all the lines; False if no shapes can."""
    for _ in range(_MOST_LESSONS):
        lines = lines.filter(~lines.str.contains(_line_pattern(shapes)))
        if lines.is_empty():
            return True
        before = dict(shapes)
        for record in map(json.loads, lines.head(_LINES_A_LESSON)):
            for name, value in record.items() if isinstance(record, dict) else ():
                shape = None if value is None else _LIST if isinstance(value, list) else _SINGLE
                shapes[name] = shapes.get(name) or shape
        if shapes == before or len(shapes) > _MOST_KEYS:
            break
    return False


def _line_pattern(shapes: Shapes) -> str:
    fields = []
    for shape in (None, _SINGLE, _LIST):
        if names := [pl.escape_regex(name) for name in shapes if shapes[name] == shape]:
            fields.append(f'"(?:{"|".join(names)})" *: *(?:null|{shape or "null"})')
    field = f"(?:{'|'.join(fields)})"
    return rf"^(?: *\{{ *{field}(?: *, *{field})* *\}})? *\r?$"
