"""Photos with their tags and suggestions, as a file."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from kintag.errors import KintagError
from kintag.library.results import Listing, Photo, Tagging

SUFFIXES = ".jsonl", ".json", ".csv", ".tsv", ".parquet"


def records(listing: Listing) -> list[dict[str, Any]]:
    """One record a photo: with a tagging's suggestions, or a listing's date, place and creator."""
    describe: Callable[[Photo], dict[str, Any]]
    describe = _suggestions if isinstance(listing, Tagging) else _circumstances
    return [{"path": p.path, "tags": list(p.tags), **describe(p)} for p in listing.photos]


def check_destination(path: Path) -> None:
    """Refuse a file that `export` could not write, before the work that would fill it."""
    if path.suffix.lower() not in SUFFIXES:
        raise KintagError(
            f"Cannot tell a format from {path.name}. Use one of {', '.join(SUFFIXES)}."
        )
    if not path.parent.is_dir():
        raise KintagError(f"Cannot write {path}: there is no folder {path.parent}.")


def export(listing: Listing, path: str | Path) -> None:
    """Write a listing, or a tagging, in the format that the extension of `path` names."""
    path = Path(path).expanduser()
    check_destination(path)
    rows, suffix = records(listing), path.suffix.lower()
    if suffix == ".jsonl":
        path.write_text(
            "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8"
        )
    elif suffix == ".json":
        path.write_text(json.dumps(rows, ensure_ascii=False), "utf-8")
    else:
        _write_table(rows, path, suffix)


def _suggestions(photo: Photo) -> dict[str, Any]:
    return {"suggestions": [{"tag": tag, "score": score} for tag, score in photo.suggestions]}


def _circumstances(photo: Photo) -> dict[str, Any]:
    taken = photo.taken and photo.taken.isoformat()
    return {"taken": taken, "lat": photo.lat, "lon": photo.lon, "creator": photo.creator}


def _write_table(rows: Sequence[dict[str, Any]], path: Path, suffix: str) -> None:
    import polars as pl

    from kintag.collection.delimited import as_text_cells
    from kintag.collection.tag_cells import as_tag_cells

    types: dict[str, Any] = {
        "tags": pl.List(pl.String),
        "suggestions": pl.List(pl.Struct({"tag": pl.String, "score": pl.Float64})),
        "lat": pl.Float64,
        "lon": pl.Float64,
    }
    names = rows[0] if rows else ["path", "tags"]
    table = pl.DataFrame(rows, {name: types.get(name, pl.String) for name in names})
    if suffix == ".parquet":
        table.write_parquet(path)
        return
    if "suggestions" in names:
        field = pl.element().struct.field
        table = table.with_columns(
            pl.col("suggestions").list.eval(field("tag")),
            scores=pl.col("suggestions").list.eval(field("score").cast(pl.String)),
        )
    table = as_text_cells(table.with_columns(as_tag_cells(pl.col(pl.List(pl.String)))))
    table.write_csv(path, include_bom=True, separator="," if suffix == ".csv" else "\t")
