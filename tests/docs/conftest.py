"""The folders and tables that the manual's examples name, made of drawn shapes."""

import csv
import random
import shutil
from datetime import datetime, timedelta

import platformdirs
import pytest
from huggingface_hub import constants
from pictures import draw, save

PHOTOS, USERS = 48, 12
# By shape: the concepts, the words that its owners choose from, and the photographer's own tags.
SUBJECTS = {
    "ball": ("dog, sea", "dog sea ocean beach sand wave boat ball sky", ["Rex", "Animals|Dog"]),
    "box": ("car, sky", "newyork nyc car taxi street building bridge sky 2019", ["Beach"]),
    "tent": ("tree, sky", "tree trees sky forest tent flower flowers bird grass", ["Tree"]),
}


def _write_table(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    """The table and the library have the same pixels, so each is embedded once for all pages."""
    folder, chance, table = tmp_path_factory.mktemp("examples"), random.Random(0), []
    for n in range(PHOTOS):
        shape = list(SUBJECTS)[n % len(SUBJECTS)]
        concepts, words, own = SUBJECTS[shape]
        image, path, user = draw(shape, n), f"photos/{n}.jpg", n * USERS // PHOTOS
        tagged = own if n < 0.75 * PHOTOS else []
        name = "boat" if n == PHOTOS - len(SUBJECTS) else n
        save(image, folder / path, tagged, hours=24 * n)
        save(image, folder / "home" / "Pictures" / "2019" / f"{name}.jpg", tagged, hours=24 * n)
        table.append(
            {
                "path": path,
                "tags": ", ".join(chance.sample(words.split(), 6)),
                "concepts": concepts,
                "user": f"u{user}",
                "taken": datetime(2020, 1, 1) + timedelta(days=n),
                "lat": 40.7 - 5 * user,
                "lon": -74.0 + 9 * user,
                "license": "CC BY 4.0",
            }
        )
    _write_table(folder / "photos.csv", table)
    scores = [{"id": r["path"], "sea": chance.random(), "sky": chance.random()} for r in table]
    _write_table(folder / "mine.csv", scores)
    return folder


@pytest.fixture(scope="session")
def features(tmp_path_factory):
    return tmp_path_factory.mktemp("features")


@pytest.fixture
def reader(examples, features, kintag_home, tmp_path, monkeypatch):
    """Be a new reader: in a copy of the examples, with a home there, but with the real model."""
    folder = shutil.copytree(examples, tmp_path / "reader")
    (kintag_home / "features").symlink_to(features)
    monkeypatch.setenv("XDG_CACHE_HOME", platformdirs.user_cache_dir())
    monkeypatch.setenv("HF_HOME", constants.HF_HOME)
    monkeypatch.setenv("HOME", str(folder / "home"))
    monkeypatch.chdir(folder)
    return folder
