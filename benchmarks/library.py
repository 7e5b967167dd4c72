"""Time and memory of each command on MIRFLICKR as a library, with the owners' tags in sidecars.

    python benchmarks/library.py mirflickr/photos.jsonl WORK [PHOTOS]

Set `KINTAG_HOME` to an empty folder to include the embedding in the first run.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from keywords import packet

QUIET = subprocess.DEVNULL

# This process stays small, because a child's peak memory starts from its parent's.
table, work, *count = sys.argv[1:]
rows = list(map(json.loads, Path(table).read_text().splitlines()))[: int(*count or [25_000])]
folder = Path(work) / f"library-{len(rows)}"


def write_sidecar(row, *more):
    (folder / f"{row['id']}.xmp").write_text(packet([*row["tags"], *more]), "utf-8")


def run(name, *arguments):
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=QUIET, stderr=QUIET)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, name
    print(f"{name:34}{time.perf_counter() - start:7.2f} s {usage.ru_maxrss / 2**20:6.2f} GB")


if not folder.exists():
    folder.mkdir(parents=True)
    for row in rows:
        shutil.copy2(Path(table).parent / row["path"], folder / f"{row['id']}.jpg")
        if row["tags"]:
            write_sidecar(row)

kintag = "-m", "kintag"
run("--help", *kintag, "--help")
run("list, first run", *kintag, "list", folder)
run("list", *kintag, "list", folder)
run("tag, first run", *kintag, "tag", folder, "--quality", "fast")
write_sidecar(next(row for row in rows if row["tags"]), f"Project {time.time_ns()}")
run("tag, after a tag was added", *kintag, "tag", folder)
run("tag, nothing changed", *kintag, "tag", folder)
run("the same from Python", "-c", f"import kintag; kintag.Library({str(folder)!r}).tag()")
run("the same with --top 10 --out", *kintag, "tag", folder, "--top", 10, "--out", f"{work}/o.jsonl")
run("search by tags", *kintag, "search", folder, "sky, red")
run("search by new text", *kintag, "search", folder, f"a red boat, number {time.time_ns()}")
run("search by photo", *kintag, "search", folder, folder / "im1.jpg")
run("explain", *kintag, "explain", folder, "im1.jpg")
