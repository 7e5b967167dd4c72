import json

import pytest
from flickr_server import KEY, FakeFlickr

from kintag.fairness.crawl import Flickr, crawl


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Every test here, and every process that it starts, can reach this server and no other."""
    with FakeFlickr() as server:
        monkeypatch.setenv("KINTAG_FLICKR_API", f"{server.address}/rest")
        monkeypatch.setenv("KINTAG_FLICKR_KEY", KEY)
        yield server


@pytest.fixture
def out(tmp_path):
    return tmp_path / "deep" / "out"


@pytest.fixture
def run(out):
    """Crawl into `out`, with next to no waiting."""

    def run(*nouns, key=KEY, per_hour=10**8, **settings):
        with Flickr(key, per_hour) as flickr:
            return crawl(flickr, out, nouns or ["dog"], **settings)

    return run


@pytest.fixture
def rows(out):
    """Read the table as it is now."""
    return lambda: [json.loads(x) for x in (out / "photos.jsonl").read_bytes().splitlines()]
