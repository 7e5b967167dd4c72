"""Time and peak memory of `kintag build` on a synthetic collection, from file to files.

python benchmarks/building.py 2000000
python benchmarks/building.py 200000 --format csv --kind ptr
"""

import argparse
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

FORMATS = "jsonl", "csv", "parquet", "yfcc"


def write_table(photos: int, path: Path) -> int:
    """Write a synthetic table in the format that `path` names, and return its distinct tags."""
    import polars as pl
    from synthetic import table

    frame = table(photos)
    if path.suffix == ".parquet":
        frame.write_parquet(path)
    elif path.suffix == ".jsonl":
        frame.write_ndjson(path)
    elif path.suffix == ".csv":
        frame.with_columns(pl.col("tags").list.join(", ")).write_csv(path)
    else:
        known = {
            0: pl.col("id"),
            1: pl.col("user"),
            3: pl.col("taken").dt.to_string("%F %T.0"),
            8: pl.col("tags").list.join(","),
            10: pl.col("lon"),
            11: pl.col("lat"),
            14: "http://images.example/" + pl.col("id"),
            15: pl.col("license"),
        }
        rows = frame.select(known.get(n, pl.lit(0)).alias(str(n)) for n in range(23))
        rows.write_csv(path, separator="\t", include_header=False, quote_style="never")
    return frame["tags"].explode().n_unique()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("photos", type=int)
    parser.add_argument("--format", choices=FORMATS, default="jsonl")
    parser.add_argument("--kind", choices=("aia", "ptr"), default="aia")
    options, flags = parser.parse_known_args()
    with TemporaryDirectory() as folder:
        path = Path(folder, f"photos.{options.format}")
        # A child starts with its parent's peak memory, so the table is made elsewhere.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            tags = pool.submit(write_table, options.photos, path).result()
        command = [sys.executable, "-m", "kintag", "build", options.kind, str(path), *flags]
        start = time.perf_counter()
        build = subprocess.Popen([*command, "--out", str(Path(folder, "built"))])
        _, status, usage = os.wait4(build.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit("The build failed.")
    print(
        f"\nbuild {options.kind}, {options.photos:,} synthetic photos and {tags:,} tags as "
        f"{options.format}: {seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU), "
        f"{usage.ru_maxrss / 2**20:.2f} GB at the peak"
    )


if __name__ == "__main__":
    main()
