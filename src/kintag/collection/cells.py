"""Text, numbers and dates out of a table's cells, however they were typed or exported."""

import polars as pl

from kintag.errors import KintagError

NO_VALUE = ["", "null", "NULL", "None", "NA", "N/A", "n/a", "#N/A", "NaN", r"\N"]
_CLEAR_DATES = ["%Y-%m-%d", "%Y/%m/%d", "%Y:%m:%d", "%d.%m.%Y", "%d %B %Y", "%B %d, %Y", "%d-%B-%Y"]
MAX_CELLS_A_CHARACTER = 100
_TIMES = [" %H:%M:%S%.f", " %H:%M", " %I:%M:%S %p", " %I:%M %p", ""]


def texts(column: pl.Series) -> pl.Series:
    """Trimmed text, null where a spreadsheet, database or data frame wrote that there is none."""
    if column.dtype.is_nested():
        raise KintagError(f"The column {column.name!r} should hold single values, not lists.")
    cells = column.cast(pl.String).str.strip_chars()
    return cells.set(cells.is_in(NO_VALUE).fill_null(False), None)


def names(column: pl.Series) -> pl.Series:
    """Identifiers as text. Data frames write the number 12 as 12.0 in a column with gaps."""
    return texts(column).str.normalize("NFC").str.replace(r"^(\d+)\.0$", "$1")


def numbers(column: pl.Series) -> pl.Series:
    """Floats, written with a decimal point or a decimal comma."""
    if column.dtype.is_numeric():
        return column.cast(pl.Float64).fill_nan(None)
    cells = texts(column)
    values = cells.cast(pl.Float64, strict=False)
    if values.null_count() > cells.null_count():
        plain = cells.str.normalize("NFKC").str.replace_many(["−", ","], ["-", "."])
        values = plain.cast(pl.Float64, strict=False)
        refuse(cells, values.is_null(), "is not a number")
    return values.fill_nan(None)


def dates(column: pl.Series) -> pl.Series:
    """The times that the camera's clock showed: any zone is dropped, not applied."""
    if column.dtype == pl.Datetime:
        return column.dt.replace_time_zone(None).cast(pl.Datetime("us"))
    written = texts(column)
    # Cameras and Flickr write an unknown year, month or day as zeros.
    unknown = written.str.contains(r"^(?:0000|\d{4}[-:/](?:\d\d[-:/])?00)")
    written = written.set(unknown.fill_null(False), None)
    cells = written.str.replace(r"(\d)T(\d)", "$1 $2")
    cells = cells.str.replace(r"(:\d\d(?:\.\d+)?) ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)$", "$1")
    clear = clear_dates(cells)
    day_first, month_first = (
        clear.fill_null(_parse(cells.set(clear.is_not_null(), None), layouts))
        for layouts in (["%d/%m/%Y", "%d-%m-%Y"], ["%m/%d/%Y", "%m-%d-%Y"])
    )
    remedy = "Write dates as 2024-01-31 18:30:00"
    if day_first.null_count() == month_first.null_count():
        refuse(written, day_first != month_first, f"may be day first or month first. {remedy}")
    found = min(day_first, month_first, key=pl.Series.null_count)
    refuse(written, found.is_null(), f"is not a date. {remedy}")
    return found


def clear_dates(cells: pl.Series) -> pl.Series:
    """The dates that can be read in one way only, and null for all other text."""
    return _parse(cells, _CLEAR_DATES)


def refuse(cells: pl.Series, wrong: pl.Series, fault: str) -> None:
    """Raise an error about the first filled cell that is `wrong`, if there is one."""
    rows = (wrong & cells.is_not_null()).arg_true()
    if len(rows):
        value = str(cells[rows[0]])[:80]
        raise KintagError(f"{value!r} (column {cells.name!r}, data row {rows[0] + 1}) {fault}.")


def check_shape(rows: int, columns: int, characters: int) -> None:
    """Refuse a small file that names so many columns that filling them in would swamp memory."""
    if rows * columns > MAX_CELLS_A_CHARACTER * characters:
        raise KintagError(
            f"The table has {columns:,} columns, and its rows leave out nearly all of them."
        )


def _parse(cells: pl.Series, layouts: list[str]) -> pl.Series:
    found = pl.Series(cells.name, dtype=pl.Datetime("us")).extend_constant(None, len(cells))
    for layout in (date + time for date in layouts for time in _TIMES):
        if found.null_count() == cells.null_count():
            break
        parsed = cells.str.to_datetime(layout, time_unit="us", strict=False)
        # %Y also takes two digits, which would turn 03/04/05 into the year 3.
        found = found.fill_null(parsed.set((parsed.dt.year() < 1000).fill_null(False), None))
    return found
