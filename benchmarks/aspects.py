"""The whole chain on a collection such as Div400, with simulated workers, and each route's time.

    python benchmarks/aspects.py div400.jsonl WORK [WORKERS]

The server is the real command in a process of its own. The simulated workers never pause to think,
so fifty of them load it far more than fifty people, and a route's time is then mostly its wait in
the queue. Give 1 for the time of the route itself.
"""

import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np

from kintag.collection.read import read_collection
from kintag.fairness.aspects.simulation import SimulatedCrowd, prepare
from kintag.fairness.aspects.study import Study

table, work, *size = sys.argv[1:]
ptr, file, aspects = (Path(work) / name for name in ("ptr", "simulated.study", "aspects.jsonl"))
KINTAG = sys.executable, "-m", "kintag"


def run(*arguments):
    print("\n$ kintag", *arguments, flush=True)
    start = time.perf_counter()
    subprocess.run([*KINTAG, *arguments], check=True)
    print(f"({time.perf_counter() - start:.1f} s)")


if not ptr.exists():
    run("build", "ptr", table, "--out", ptr)
file.unlink(missing_ok=True)
study = Study.of(read_collection(ptr), file, simulated=True)
prepare(study)

command = [*KINTAG, "aspects", "serve", ptr, "--study", file, "--port", "0"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        crowd = SimulatedCrowd(server.stdout.readline().split()[-1])
        start = time.perf_counter()
        crowd.work(int(*size or [50]))
        elapsed = time.perf_counter() - start
    finally:
        server.terminate()

requests = sum(map(len, crowd.seconds.values()))
print(f"\nSimulated workers: {requests:,} requests in {elapsed:.1f} s")
print(f"{'route':10}{'requests':>9}{'median':>11}{'95th':>11}")
for route, seconds in crowd.seconds.items():
    median, slow = 1000 * np.percentile(seconds, [50, 95])
    print(f"{route:10}{len(seconds):9,}{median:8.1f} ms{slow:8.1f} ms")
with study.transaction() as db:
    rows = db.execute("SELECT count(*), count(DISTINCT worker) FROM valid GROUP BY photo")
    print("Photos by (valid groupings, different workers):", dict(Counter(map(tuple, rows))))

run("aspects", "merge", ptr, "--study", file, "--out", aspects)
run("evaluate", "recommendation", ptr, "--aspects", aspects, "--model", "sum", "--model", "default")
