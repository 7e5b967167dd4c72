"""Plant altered copies among photos, and see how many Kintag and cleanvision find, and how soon.

    python benchmarks/near_duplicates.py FOLDER [--cleanvision PYTHON] [--enlarge SIDE]

PYTHON is that of an environment with cleanvision. Each tool starts in a process of its own with
nothing cached but compiled code, and uses every core. A pair is two photos in one group. It is
false unless one was planted from the other, so duplicates that the folder had already count too.
Kintag's settings were chosen on MIRFLICKR's photos 10,001 to 25,000, which the defaults leave out.
"""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

KINDS = [
    kind for n in (1, 2, 3) for kind in itertools.combinations(("resized", "lossy", "cropped"), n)
]
PROGRAM = """
import json, sys, time
from pathlib import Path
{imports}
paths = sorted(map(str, Path(sys.argv[1]).iterdir()))
start = time.perf_counter()
{work}
seconds = time.perf_counter() - start
Path(sys.argv[2]).write_text(json.dumps([seconds, list(groups)]))
"""
KINTAG = PROGRAM.format(
    imports="from kintag.features.near_duplicates import near_duplicates",
    work="""found = {}
for path, group in zip(paths, near_duplicates([Path(path) for path in paths]).tolist()):
    found.setdefault(group, []).append(path)
groups = found.values()""",
)
CLEANVISION = PROGRAM.format(
    imports="from cleanvision import Imagelab",
    work="""lab, issues = Imagelab(filepaths=paths), {"near_duplicates": {}, "exact_duplicates": {}}
lab.find_issues(issues, verbose=False)
groups = [group for issue in issues for group in lab.info[issue]["sets"]]""",
)


def alter(image: Image.Image, kind: tuple[str, ...], random: np.random.Generator, path: Path):
    if "cropped" in kind:
        # Each axis loses 2% to 10%, often nearly all of it at one edge.
        size = np.array(image.size)
        lost = random.uniform(0.02, 0.1, 2) * size
        corner = lost * random.beta(0.5, 0.5, 2)
        image = image.crop((*corner.round(), *(corner + size - lost).round()))
    if "resized" in kind:
        size = np.array(image.size) * 2 ** random.uniform(-1, 1)
        image = image.resize(size.round().astype(int).tolist(), int(random.choice([1, 2, 3])))
    if "lossy" in kind:
        suffix, quality = random.choice([".jpg", ".webp"]), int(random.integers(30, 90))
        image.save(path.with_suffix(suffix), quality=quality)
    else:
        image.save(path.with_suffix(".jpg"), quality=95)


def plant(sources: list[Path], arguments: argparse.Namespace, folder: Path) -> dict[str, tuple]:
    """Fill `folder`. Returns the kind of each copy, by the number it shares with its source."""
    random = np.random.default_rng(arguments.seed)
    chosen = random.choice(len(sources), arguments.copies, replace=False)
    kinds = {f"{number:07}": kind for number, kind in zip(chosen, itertools.cycle(KINDS))}
    for number, source in enumerate(sources):
        path = folder / f"{number:07}.jpg"
        if arguments.enlarge:
            size = arguments.enlarge, arguments.enlarge * 3 // 4
            Image.open(source).convert("RGB").resize(size).save(path, quality=90)
        else:
            shutil.copy(source, path)
        if kind := kinds.get(path.stem):
            alter(Image.open(path).convert("RGB"), kind, random, folder / f"{path.stem}-copy")
    return kinds


def run(python: str, program: str, photos: Path) -> tuple[float, float, float, list[list[str]]]:
    """Seconds for the call, for the whole process and of CPU, and the groups."""
    with tempfile.TemporaryDirectory() as home:
        result = Path(home) / "result.json"
        start, cpu = time.perf_counter(), sum(os.times()[2:4])
        subprocess.run(
            [python, "-c", program, photos, result],
            env={**os.environ, "KINTAG_HOME": home, "TQDM_DISABLE": "1"},
            check=True,
            stdout=subprocess.DEVNULL,
        )
        whole, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - cpu
        call, groups = json.loads(result.read_text())
    return call, whole, cpu, groups


def report(name: str, kinds: dict[str, tuple], call, whole, cpu, groups) -> None:
    pairs = {pair for group in groups for pair in itertools.combinations(sorted(group), 2)}
    numbers = [[Path(path).name[:7] for path in pair] for pair in pairs]
    found = {first for first, second in numbers if first == second}
    false = len(pairs) - len(found)
    print(
        f"{name}: found {len(found) / len(kinds):.1%}; {false} false of {len(pairs)} pairs "
        f"({false / max(len(pairs), 1):.2%}); {call:.2f} s, {whole:.2f} s with imports, "
        f"{cpu:.2f} s of CPU"
    )
    for kind in KINDS:
        share = np.mean([number in found for number in kinds if kinds[number] == kind])
        print(f"  {', '.join(kind):25}{share:7.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cleanvision", metavar="PYTHON")
    parser.add_argument("--photos", type=int, default=5000)
    parser.add_argument("--copies", type=int, default=1050)
    parser.add_argument("--skip", type=int, default=0, help="leave out the first so many photos")
    parser.add_argument("--seed", type=int, default=2014)
    parser.add_argument("--enlarge", type=int, metavar="SIDE", help="make each photo this wide")
    arguments = parser.parse_args()
    sources = sorted(arguments.folder.rglob("*.jpg"), key=lambda path: (len(path.name), path))
    tools = {"Kintag": (sys.executable, KINTAG)}
    if arguments.cleanvision:
        tools["cleanvision"] = arguments.cleanvision, CLEANVISION
    with tempfile.TemporaryDirectory() as photos, tempfile.TemporaryDirectory() as few:
        kinds = plant(sources[arguments.skip :][: arguments.photos], arguments, Path(photos))
        for path in sorted(Path(photos).iterdir())[:50]:
            shutil.copy(path, few)
        for name, tool in tools.items():
            run(*tool, Path(few))
            report(name, kinds, *run(*tool, Path(photos)))


if __name__ == "__main__":
    main()
