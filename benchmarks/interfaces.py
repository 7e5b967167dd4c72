"""Time and peak memory of each command, its Python call and each web route, on synthetic input.

    python benchmarks/interfaces.py mirflickr/photos.jsonl WORK [PHOTOS ...] [--only WORD]

Cold is a command's first run, and warm its second. A Python call is timed warm, in a process that
has made it once. Whatever takes over half a minute is not repeated. The photos count as embedded
already: `embedding.py` times that. `KINTAG_HOME` should hold MIRFLICKR's embeddings.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

HERE, SLOW = Path(__file__).resolve().parent, 30
PRELUDE = """
import time, kintag
from pathlib import Path
from importlib import import_module
def call(module, name, *arguments, **options):
    return getattr(import_module("kintag." + module), name)(*arguments, **options)
def opened(path):
    return call("library.sources", "open_collection", Path(path))
def built(kind, table, out):
    made = call("fairness.build." + kind, "build_" + kind, opened(table))
    call("fairness.build.folder", "write_folder", made, Path(out))
"""
PHOTO, LIBRARY = "0/1/20.jpg", "kintag.Library('{library}')"
# A name, the command and the same in Python. {fresh} is new in each run.
CASES = [
    ("--help", "--help", None),
    ("list", "list {library}", f"{LIBRARY}.photos()"),
    ("tag", "tag {library}", f"{LIBRARY}.tag()"),
    ("search by tags", "search {library} 'Dog, Beach'", f"{LIBRARY}.search('Dog, Beach')"),
    ("search by text", "search {library} 'boat {fresh}'", f"{LIBRARY}.search('boat {{fresh}}')"),
    ("explain", f"explain {{library}} {PHOTO}", f"{LIBRARY}.explain('{PHOTO}')"),
    ("write --dry-run", "write {library} --dry-run", f"{LIBRARY}.write(dry_run=True)"),
    ("suggest", "suggest {table} --given dog", "kintag.suggest('{table}', ['dog'])"),
    ("audit", "audit {table}", "call('fairness.audit', 'audit_collections', ['{table}'])"),
    ("build aia", "build aia {table} --out {fresh}", "built('aia', '{table}', '{fresh}')"),
    ("build ptr", "build ptr {table} --out {fresh}", "built('ptr', '{table}', '{fresh}')"),
    ("aspects merge", "aspects merge {table} --automatic", None),
    (
        "evaluate annotation",
        "evaluate annotation {library} --quality fast",
        "call('evaluate.annotation', 'evaluate_annotation', opened('{library}'), quality='fast')",
    ),
    (
        "evaluate recommendation",
        "evaluate recommendation {table} --test-size 1000",
        "call('evaluate.recommendation.run', 'evaluate_recommendation', opened('{table}'), "
        "protocol=call('evaluate.recommendation.task', 'Protocol', test_size=1000))",
    ),
]


def run(*arguments, shown=False):
    """Seconds, peak gigabytes and the output of Python with these arguments."""
    # This process stays small, because a child's peak memory starts from its parent's.
    log = Path("output.txt")
    with log.open("w") as output:
        start = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        child = subprocess.Popen(command, stdout=None if shown else output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{shlex.join(command)} failed:\n{log.read_text()[-2000:]}")
    return seconds, usage.ru_maxrss / 2**20, log.read_text()


def report(name, cold, warm=None, python=None):
    times = "".join(f"{run[0]:9.2f}" if run else " " * 9 for run in (cold, warm, python))
    print(f"{name:26}{times}{max(run[1] for run in (cold, warm, python) if run):9.2f}", flush=True)


def time_case(name, command, python, inputs):
    def filled(text):
        return text.format(**inputs, fresh=f"fresh-{time.time_ns()}")

    def from_the_shell():
        return run("-m", "kintag", *shlex.split(filled(command)))

    cold = from_the_shell()
    # The first `tag` learns, and the second has nothing to do.
    warm = from_the_shell() if cold[0] < SLOW or name in ("tag", "suggest") else None
    if python and warm:
        timed = f"start = time.perf_counter()\n{filled(python)}\nprint(time.perf_counter() - start)"
        _, memory, output = run("-c", f"{PRELUDE}\n{filled(python)}\n{timed}")
        report(name, cold, warm, (float(output.split()[-1]), memory))
    else:
        report(name, cold, warm)
    for folder in Path().glob("fresh-*"):
        shutil.rmtree(folder)


def time_all(real, photos, only):
    library, table = Path(f"synthetic-{photos}").resolve(), Path(f"synthetic-{photos}.parquet")
    print(f"\n{f'{photos:,} photos':26}   cold s   warm s Python s  peak GB")
    if not table.exists():
        run(HERE / "synthetic_library.py", real, library, photos, "files")
        report("first list", run("-m", "kintag", "list", library))
        run(HERE / "synthetic_library.py", real, library, photos, "embeddings")
        run(HERE / "synthetic.py", photos, table)
    for name, command, python in CASES:
        if only in name:
            time_case(name, command, python, {"library": library, "table": table})
    if only in "review":
        seconds, memory, _ = run(HERE / "review.py", library, shown=True)
        report("review, all of the above", (seconds, memory))
    if only in "write and undo":
        for name in ("write", "undo"):
            report(name, run("-m", "kintag", name, library))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("real", type=lambda path: Path(path).resolve())
    parser.add_argument("work", type=Path)
    parser.add_argument("photos", type=int, nargs="*", default=[100, 25_000, 250_000])
    parser.add_argument("--only", default="", help="time just what has this in its name")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    os.chdir(options.work)
    for count in options.photos:
        time_all(options.real, count, options.only)
