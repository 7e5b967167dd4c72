"""A library of real photos of dogs, flowers, people and nights, tagged with the real model."""

import shutil

import pytest
from pictures import save

from kintag import Library

KINDS = {
    "dog": ("dog_r1", ["people"], ["Rex", "Animals|Dog"]),
    "flower": ("flower_r1", ["people", "animals"], ["Project 12"]),
    "face": ("portrait_r1", ["animals"], ["Isabel", "People|Charles Darwin"]),
    "night": ("night_r1", ["people", "flower"], []),
}


@pytest.fixture(scope="session")
def indexed(mirflickr, tmp_path_factory):
    """Each kind has 15 tagged photos and 10 untagged ones, all from shoots of their own."""
    folder = tmp_path_factory.mktemp("library")
    for k, (kind, (concept, without, tags)) in enumerate(KINDS.items()):
        for n, image in enumerate(mirflickr(concept, 25, without)):
            path = folder / "photos" / ("tagged" if n < 15 else "new") / f"{kind}-{n}.jpg"
            notes = ["2007", *["nikon"] * (n % 2), *["model released"] * (n % 3 == 0)]
            save(image, path, [*tags, *notes] if n < 15 else [], hours=24 * (4 * n + k))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KINTAG_HOME", str(folder / "home"))
        Library(folder / "photos", "fast").tag()
    return folder


@pytest.fixture
def root(indexed, tmp_path, kintag_home):
    shutil.copytree(indexed / "home" / "features", kintag_home / "features")
    return shutil.copytree(indexed / "photos", tmp_path / "photos")


@pytest.fixture
def library(root):
    return Library(root, "fast")
