"""A served library of made-up photos, with the real model behind it."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from pictures import draw, save

from kintag import Library
from kintag.web.guard import Token
from kintag.web.review.app import review_app
from kintag.web.serve import running

TAGS = {"ball": ["Toys|Ball"], "box": ["Toys|Box"], "tent": []}


@dataclass
class Site:
    root: Path
    url: str
    link: str

    def having(self, tag):
        """The paths of the photos with a tag, as a new run of Kintag finds them."""
        return {photo.path for photo in Library(self.root).photos().photos if tag in photo.tags}

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    """Each shape has 12 old photos, tagged unless it is a tent, and 14 new ones."""
    folder = tmp_path_factory.mktemp("review")
    for k, (shape, tags) in enumerate(TAGS.items()):
        for n in range(26):
            path = folder / "photos" / ("old" if n < 12 else "new") / f"{shape}-{n}.jpg"
            save(draw(shape, 100 * k + n), path, tags if n < 12 else [], hours=48 * (3 * n + k))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KINTAG_HOME", str(folder / "home"))
        Library(folder / "photos", "fast").review().load()
    return folder


@pytest.fixture
def root(indexed, tmp_path, kintag_home):
    shutil.copytree(indexed / "home" / "features", kintag_home / "features")
    return shutil.copytree(indexed / "photos", tmp_path / "photos")


@pytest.fixture
def review(root):
    return Library(root, "fast").review().load()


@pytest.fixture
def site(root, review):
    token = Token()
    with running(review_app(review, token)) as url:
        yield Site(root, url, token.link(url))


@pytest.fixture
def client(site):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=60) as client:
        client.get(site.link)
        yield client
