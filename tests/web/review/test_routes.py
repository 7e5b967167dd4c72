import csv
import io
import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import polars as pl
import pytest
from PIL import Image

from kintag import KintagError
from kintag.web.guard import Token
from kintag.web.review.app import review_app
from kintag.web.review.loading import Turns


def test_every_route_needs_the_token(site, review):
    routes = review_app(review, Token()).openapi()["paths"]
    assert len(routes) > 15
    with httpx.Client(base_url=site.url, trust_env=False) as stranger:
        for path, methods in routes.items():
            for method in methods:
                answer = stranger.request(method, re.sub(r"\{\w+\}", "1", path), json={})
                assert answer.status_code == 403, path


def test_another_site_cannot_decide(client, site):
    id = client.get("/api/photos").json()["items"][0]["id"]
    decision = {"ids": [id], "tag": "Mine", "verdict": "accepted"}
    refused = client.post("/api/decide", json=decision, headers={"Origin": "http://site.example"})
    assert (refused.status_code, site.having("Mine")) == (403, set())
    assert client.post("/api/decide", json=decision).is_success
    assert len(site.having("Mine")) == 1


def test_only_indexed_photos_are_served(client, site):
    (site.root / "notes.txt").write_text("private")
    ids = [card["id"] for card in client.get("/api/photos?limit=500").json()["items"]]
    assert Image.open(io.BytesIO(client.get(f"/api/photos/{ids[0]}/small").content)).width == 128
    for id in (max(ids) + 1, -1, 10**30, "notes.txt", "..%2Fnotes.txt"):
        assert client.get(f"/api/photos/{id}/large").is_client_error
    for path in ("/notes.txt", "/old/ball-0.jpg", "/review/%2e%2e/app.py"):
        assert client.get(path).status_code == 404


@pytest.mark.parametrize("preview", [True, False])
def test_previews_give_way_to_a_later_one_but_a_write_does_not(preview):
    turns, finished = Turns(), []

    def job(name, preview=True, meanwhile=lambda: None):
        with suppress(KintagError), turns.take(preview) as progress:
            meanwhile()
            progress("Writing tags", 1, 9)
            finished.append(name)

    def ask_twice():
        for name in ("second", "third"):
            latest = turns.latest
            pool.submit(job, name)
            while turns.latest is latest:
                pass

    with ThreadPoolExecutor(2) as pool:
        job("first", preview, ask_twice)
    assert finished == (["third"] if preview else ["first", "third"])


def test_notes_name_the_pages_controls(client):
    notes = " ".join(client.post("/api/write", json={"dry_run": True}).json()["notes"])
    assert "“Embed the tags”" in notes and "--" not in notes


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_an_export_holds_every_photo_with_its_tags(client, suffix):
    data = client.get(f"/api/export/{suffix}").content
    rows = {
        "csv": lambda: csv.DictReader(io.StringIO(data.decode("utf-8-sig"))),
        "jsonl": lambda: map(json.loads, data.splitlines()),
        "parquet": lambda: pl.read_parquet(data).to_dicts(),
    }[suffix]()
    tags = {row["path"]: row["tags"] for row in rows}
    assert len(tags) == 78 and "Toys|Ball" in tags["old/ball-0.jpg"]


@pytest.mark.parametrize("visited", [True, False])
def test_the_command_prints_a_link_that_works_and_stops_on_ctrl_c(root, visited):
    command = [sys.executable, "-m", "kintag", "review", root, "--quality", "fast", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            link = process.stdout.readline().decode().strip()
            assert link.startswith("http://127.0.0.1:")
            if visited:
                page = httpx.get(link, follow_redirects=True, trust_env=False, timeout=60)
                assert "<title>photos · Kintag</title>" in page.text
        finally:
            process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 0
