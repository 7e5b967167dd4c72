"""Kill writes and undos at random moments, and check that nothing is damaged or lost.

PYTHONPATH=tests python tests/library/writing/kills.py 200
"""

import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path

from library.writing.album import Album
from photos.samples import bag, noise, packet, save

from kintag.library.writing import run
from kintag.library.writing.journal import Journal


def make_album(folder):
    folder.mkdir()
    for number in range(9):
        inside = {"xmp": packet(bag("dc:subject", "Inside"))} if number % 2 else {}
        save(folder / f"{number}.{'jpg' if number % 4 else 'png'}", noise(64, 64), **inside)
        if number % 3 == 0:
            (folder / f"{number}.xmp").write_bytes(packet(bag("dc:subject", "Old", "Wrong")))
    (folder.parent / "link.xmp").hardlink_to(folder / "3.xmp")
    album = Album(folder)
    album.accept("Animals|Dog")
    album.reject("Wrong")
    return album


def in_child(act, seconds=None, events=None):
    """Run `act` in a process that is killed after some seconds, or some calls to the system.

    Gives whether it was killed.
    """
    child = os.fork()
    if not child:
        calls = count()

        def hook(event, _):
            if event.startswith(("open", "os.", "sqlite3.")) and next(calls) == events:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(hook)
        act()
        os._exit(0)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


def measured(act, calls):
    """How many seconds and calls to the system `act` takes."""
    calls.clear()
    start = time.perf_counter()
    act()
    return time.perf_counter() - start, len(calls)


def main(kills, folder):
    os.environ["KINTAG_HOME"] = str(folder / "home")
    run._PHOTOS_AT_ONCE = 4
    album, chance, calls = make_album(folder / "photos"), random.Random(0), []
    sys.addaudithook(lambda e, _: e.startswith(("open", "os.", "sqlite3.")) and calls.append(e))
    offers = {entry.id: ["Beach"] for entry in album.entries().values()}

    def decided():
        return {path: (e.tags, e.decided) for path, e in album.entries().items()}

    original, decisions = album.files(), decided()
    writes = {e: lambda e=e: album.writer.write(offers, embed=e) for e in (False, True)}
    written, costs = {}, {}
    for embed, write in writes.items():
        costs[embed, "write"] = measured(write, calls)
        written[embed] = album.files()
        costs[embed, "undo"] = measured(album.undo, calls)

    tally = Counter()
    while tally["kills"] < kills:
        embed, command = chance.random() < 0.25, chance.choice(["write", "undo"])
        if command == "undo":
            writes[embed]()
        seconds, events = costs[embed, command]
        moment = chance.choice(
            [{"seconds": chance.uniform(0, seconds)}, {"events": chance.randrange(events)}]
        )
        tally["kills"] += in_child(writes[embed] if command == "write" else album.undo, **moment)

        left = album.files()
        files = {name: data for name, data in left.items() if not name.endswith(".draft")}
        for name in original.keys() | files.keys():
            assert files.get(name) in (original.get(name), written[embed].get(name)), name
        tally["half done"] += files not in (original, written[embed])
        tally["with drafts"] += files != left
        tally["with changes under way"] += bool(Journal(album.index).under_way())

        assert decided() == decisions
        assert album.files() == files
        if command == "write" and chance.random() < 0.5 and files != written[embed]:
            assert not writes[embed]().failed
            assert album.files() == written[embed]
        assert not album.undo().failed
        assert (album.files(), decided()) == (original, decisions)
        assert Journal(album.index).photos_by_write() == []
    return tally


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.stdout.write(f"{dict(main(int(sys.argv[1]), Path(scratch)))}\n")
