"""CSV and TSV as people and spreadsheets save them."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import polars as pl

from kintag.collection.cells import check_shape
from kintag.collection.columns import find_column
from kintag.errors import KintagError
from kintag.tags.encoding import decode_text

_LINES_ABOVE_HEADER = 50
_CELLS_A_BATCH = 500_000


def read_delimited(path: Path, *keys: Sequence[str]) -> tuple[pl.DataFrame, str]:
    """The rows, as text, and the lines above the header.

    The header is the first line with a column of any of `keys`, each given by its possible names.
    """
    text = decode_text(path.read_bytes(), ("utf_8", "utf_16", "cp1252"))
    if text is None:
        raise KintagError("This is not text. Save the table as CSV in UTF-8.")
    if not text.strip():
        return pl.DataFrame(), ""
    lines = io.StringIO(text, newline=None)
    above, separator, header = _find_header(islice(lines, _LINES_ABOVE_HEADER), keys)
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise KintagError(f"Two columns are called {repeated[0]!r}.")
    check_shape(text.count("\n") + text.count("\r"), len(header), len(text))
    # Names are trimmed, so none can be taken for an unnamed column.
    schema = {name or f" {place}": pl.String for place, name in enumerate(header, 1)}
    rows = _rows(lines, separator, len(header), len(above) + 1)
    batches = [pl.DataFrame(schema=schema)]
    while batch := list(islice(rows, _CELLS_A_BATCH // len(header) + 1)):
        batches.append(pl.DataFrame(batch, schema, orient="row"))
    frame = pl.concat(batches).select(pl.nth([i for i, name in enumerate(header) if name]))
    # An apostrophe keeps a spreadsheet from running a cell as a formula, and is no part of it.
    frame = frame.select(pl.all().str.replace(r"^'([=+\-@])", "$1"))
    summed = frame.height and frame[-1, 0].strip().casefold() in ("total", "totals")
    return frame.head(-1) if summed else frame, "".join(above)


def as_text_cells(table: pl.DataFrame) -> pl.DataFrame:
    """`table` with an apostrophe before each cell that a spreadsheet would run as a formula."""
    return table.with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1"))


def _find_header(
    lines: Iterable[str], keys: Sequence[Sequence[str]]
) -> tuple[list[str], str, list[str]]:
    """The lines above the header, the separator, and the columns' names."""
    above: list[str] = []
    for line in lines:
        for separator in "\t;,":
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                header = [cell.strip() for cell in cells]
                if sum(map(bool, header)) > 1 and find_column(header, *chain(*keys)):
                    return above, separator, header
        above.append(line)
    called = " or ".join(names[0] for names in keys)
    raise KintagError(f"No header row has a column called {called} beside the other columns.")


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
