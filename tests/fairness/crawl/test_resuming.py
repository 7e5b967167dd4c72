import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from flickr_server import photo
from PIL import Image

from kintag.errors import KintagError
from kintag.fairness.crawl import pace


def start(out, *options):
    return subprocess.Popen([sys.executable, "-m", "kintag", "crawl", "--out", out, *options])


def killed_at(server, moment, out, *options):
    """Run the command, and kill it outright while it waits for a reply."""

    def kill(*request):
        if moment(*request):
            process.kill()
            process.wait()

    server.trouble = kill
    process = start(out, *options)
    assert process.wait() != 0
    server.trouble = lambda *_: None


def test_a_killed_crawl_resumes_with_nothing_lost_or_doubled(server, out, rows):
    # Every tenth photo is usable, so that few downloads span several pages.
    server.photos = [
        photo(n, "dog cat" if n % 3 else "cat", license=int(n % 10 == 0)) for n in range(600)
    ]
    options = "--noun", "dog", "--noun", "cat", "--per-hour", "100000000"
    killed_at(server, lambda *_: len(server.searches) == 2, out, *options)
    killed_at(server, lambda *_: len(server.downloads) == 20, out, *options)
    (out / ".123.photos.jsonl").write_text("a draft that a kill left")
    assert start(out, *options).wait() == 0

    assert sorted(row["id"] for row in rows()) == [x["id"] for x in server.photos[::10]]
    for row in rows():
        Image.open(out / row["path"]).load()
    assert len(list(out.rglob("*.jpg"))) == 60
    assert not list(out.glob(".*.jsonl"))
    # Only the two requests that were under way are made again.
    assert (len(server.searches), len(server.downloads)) == (2 + 3 + 1, 60 + 1)


def test_a_finished_crawl_asks_for_nothing_and_writes_the_same(server, run):
    server.photos = [photo(number) for number in range(5)]
    first = run().table.read_bytes()
    assert run().table.read_bytes() == first
    assert (len(server.searches), len(server.downloads)) == (1, 5)


class Clock:
    now = 1e9

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(pace, "time", clock := Clock())
    return clock


def test_the_rate_limit_holds_across_restarts(server, run, clock):
    times = []
    server.trouble = lambda *_: times.append(clock.now)
    for nouns in ("ab", "c", "de"):
        run(*nouns, per_hour=3600)
    assert len(times) == 5
    assert all(1 < gap < 1.1 for gap in np.diff(times))


def test_a_killed_crawls_last_request_counts(server, out, clock):
    killed_at(server, lambda *_: True, out, "--noun", "dog", "--per-hour", "60")
    clock.now = server.search_times[0]
    pace.Pace("api", 60).wait()
    assert clock.now > server.search_times[0] + 30


def test_a_pause_that_the_host_asks_for_is_kept_and_slows_the_rest(server, run, clock):
    times = []

    def trouble(kind, what):
        times.append(clock.now)
        return len(times) == 2 and (429, b"", {"Retry-After": "120"})

    server.photos, server.trouble = [photo(1), photo(2)], trouble
    run(per_hour=3600)
    _, asked, slowed = np.diff(times)
    assert asked == pytest.approx(120)
    assert slowed > 1.9


def test_a_clock_set_back_does_not_stall_the_crawl(clock):
    pace.Pace("api", 3600).wait()
    clock.now = 0
    pace.Pace("api", 3600).wait()
    assert 1 < clock.now < 2


def test_a_newer_or_damaged_state_is_refused_and_left_alone(run, out):
    run()
    state = out / "crawl.sqlite"
    with closing(sqlite3.connect(state)) as db:
        db.execute("PRAGMA user_version = 2")
    for content, message in (state.read_bytes(), "newer Kintag"), (b"rubbish" * 99, "damaged"):
        state.write_bytes(content)
        with pytest.raises(KintagError, match=message):
            run()
        assert state.read_bytes() == content


def test_another_table_is_not_overwritten(run, out):
    out.mkdir(parents=True)
    (out / "photos.jsonl").write_text("mine")
    with pytest.raises(KintagError, match="not from a crawl"):
        run()


def test_two_crawls_cannot_share_a_folder(run):
    with pytest.raises(KintagError, match="Another crawl"):
        run(progress=lambda *_: run())
