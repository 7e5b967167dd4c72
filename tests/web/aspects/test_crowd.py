"""Simulated workers against the real command, in a process of its own."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from studies import valid_groupings, write_photos

from kintag.collection.read import read_collection
from kintag.fairness.aspects.organiser import Organiser
from kintag.fairness.aspects.overview import overview
from kintag.fairness.aspects.results import merge_study
from kintag.fairness.aspects.simulation import SimulatedCrowd, prepare
from kintag.fairness.aspects.study import Study

# Enough for fifty tasks at once, and not a whole number of tasks.
PHOTOS = 300


@contextmanager
def served_until_killed(table, port):
    command = [sys.executable, "-m", "kintag", "aspects", "serve", table, "--port", port]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1].rstrip("/")
        finally:
            server.kill()


def answers(study):
    with study.transaction(writing=False) as db:
        return set(map(tuple, db.execute("SELECT task, position, groups FROM turns WHERE done")))


def test_fifty_simulated_workers_and_a_kill_end_with_three_groupings_a_photo(tmp_path):
    table = write_photos(tmp_path, PHOTOS, 60, lambda n: ["tree", "trees", "sky", str(n)])
    study = Study.of(read_collection(table), tmp_path / "photos.study", simulated=True)
    prepare(study)
    with closing(study), ThreadPoolExecutor(1) as pool:
        with served_until_killed(table, "0") as url:
            crowd = SimulatedCrowd(url)
            work = pool.submit(crowd.work, 50)
            while len(crowd.codes) < 5 and not work.done():
                time.sleep(0.02)
        acknowledged, before = len(crowd.seconds["answer"]), answers(study)
        assert len(before) >= acknowledged > 0
        assert overview(study).tasks["open"] > 0
        with served_until_killed(table, url.rpartition(":")[2]):
            work.result(timeout=600)

        assert before < answers(study)
        blocked = {row.worker: row.blocked for row in overview(study).workers if row.blocked}
        assert set(blocked.values()) == {"honeypot", "english"}
        groupings = valid_groupings(study)
        assert len(groupings) == PHOTOS
        assert all(len(by) == len(set(by) - blocked.keys()) == 3 for by in groupings.values())
        assert all(verdict.worker for verdict in Organiser(study).verify(" ".join(crowd.codes)))
    merged = merge_study(study.path)
    # Careless workers put all tags together, so a single grouping of theirs would show here.
    assert merged.agreement.unanimous == 1
    assert merged.groups["p7"] == [["tree", "trees"], ["sky"], ["7"]]
    assert merged.source == "simulated"
