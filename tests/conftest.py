import io
import json
import tarfile
from pathlib import Path

import pytest
from hypothesis import settings
from PIL import Image

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data that lies beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@pytest.fixture(autouse=True)
def kintag_home(tmp_path_factory, monkeypatch):
    """Give each test indexes and caches of its own."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("KINTAG_HOME", str(home))
    monkeypatch.setenv("KINTAG_FLICKR_API", "")  # So that no test can reach the real one.
    return home


@pytest.fixture(scope="session")
def mirflickr(shared):
    """Real photos: a function from a concept to the images that show it clearly."""
    lines = (shared / "mirflickr" / "photos.jsonl").read_text().splitlines()
    concepts = {row["path"]: row["concepts"] for row in map(json.loads, lines)}
    with tarfile.open(shared / "mirflickr" / "images-1.tar") as archive:
        files = {file.name: archive.extractfile(file).read() for file in archive if file.isfile()}

    def showing(concept, count, without=()):
        names = [n for n in sorted(files) if concept in concepts[n]]
        names = [n for n in names if set(without).isdisjoint(concepts[n])]
        return [Image.open(io.BytesIO(files[name])).convert("RGB") for name in names[:count]]

    return showing
