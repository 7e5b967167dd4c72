"""Writing new tags to many sidecars: `kintag write` against exiftool in one process.

    python benchmarks/writing.py [PHOTOS] [--one-tag]

Half of the photos have a small sidecar with develop settings and keywords, and the others get a
new one. Each photo gets two tags out of 500, for which exiftool takes a file of arguments. With
--one-tag all get the same tag, so that exiftool needs just one command: its best case.

Kintag's time includes its start, its scan, its journal and flushing every file to the disk.
exiftool keeps no backups and flushes nothing.
"""

import argparse
import io
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from kintag.library.decisions import decide
from kintag.library.locate import locate
from kintag.library.scan import scan
from kintag.progress import silent

SETTINGS = "".join(f'\n   crs:Setting{number}="{number % 7}"' for number in range(60))
SIDECAR = f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"
   xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/"{SETTINGS}>
   <dc:subject><rdf:Bag><rdf:li>Trip %d</rdf:li><rdf:li>Family</rdf:li></rdf:Bag></dc:subject>
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
"""


def make_photos(folder: Path, count: int) -> None:
    image = io.BytesIO()
    Image.new("RGB", (64, 48)).save(image, "JPEG")
    for number in range(count):
        path = folder / f"{number // 250}/{number}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(image.getvalue())
        if number % 2:
            path.with_suffix(".jpg.xmp").write_text(SIDECAR % (number // 50))


def assignments(names: list[str]) -> list[str]:
    fields = ("XMP:Subject+=", "HierarchicalSubject+=Things|", "TagsList+=Things/")
    return [f"-{field}{name}" for field in fields for name in names]


def timed(name: str, command: list[str | Path], folder: Path) -> tuple[float, float]:
    """The seconds on the clock, and those of the processor."""
    os.sync()
    before, start = sum(os.times()[:4]), time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    seconds = time.perf_counter() - start, sum(os.times()[:4]) - before
    print(f"{name:28}{seconds[0]:7.2f} s ({seconds[1]:.2f} s of processor time)")
    return seconds


def main(count: int, one_tag: bool, scratch: Path) -> None:
    os.environ["KINTAG_HOME"] = str(scratch / "home")
    ours, theirs = scratch / "kintag", scratch / "exiftool"
    make_photos(ours, count)
    shutil.copytree(ours, theirs)
    index = locate(ours).index()
    entries = scan(ours, index, silent).entries
    chance, names = random.Random(0), [f"Thing {number}" for number in range(500)]
    new = {entry.path: names[:1] if one_tag else chance.sample(names, 2) for entry in entries}
    decide(index, [(e, f"Things|{name}", True) for e in entries for name in new[e.path]])
    if one_tag:
        lines = [*assignments(names[:1]), *(f"{path}.xmp" for path in new)]
    else:
        commands = ([*assignments(new[path]), f"{path}.xmp"] for path in new)
        lines = "\n-execute\n".join(map("\n".join, commands)).splitlines()
    (scratch / "arguments").write_text("\n".join(lines))

    size, kintag = index.path.stat().st_size, [sys.executable, "-m", "kintag"]
    write = [*kintag, "write", ".", "--reviewed", "--for", "darktable"]
    exiftool = ["exiftool", "-@", scratch / "arguments", "-common_args", "-overwrite_original"]
    mine, other = timed("kintag write", write, ours), timed("exiftool", exiftool, theirs)
    for folder in (ours, theirs):
        assert all(f"Things/{new[p][0]}<" in (folder / f"{p}.xmp").read_text() for p in new)
    print(
        f"{count:,} sidecars: {other[0] / mine[0]:.1f}x as fast as exiftool "
        f"({other[1] / mine[1]:.1f}x in processor time); "
        f"the index grew by {(index.path.stat().st_size - size) / count:.0f} bytes a photo"
    )
    timed("kintag write, nothing new", write, ours)
    timed("kintag undo", [*kintag, "undo", "."], ours)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=int, nargs="?", default=10_000)
    parser.add_argument("--one-tag", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(options.photos, options.one_tag, Path(folder).resolve())
