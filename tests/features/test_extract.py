import os
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pictures import draw, save

from kintag.features import describe
from kintag.features.cache import FeatureCache
from kintag.features.extract import extract


class MeanColour:
    name, stage, side, batch, width, dtype = "mean", "Averaging", 32, 2, 3, np.float32

    def prepare(self, progress):
        return lambda images: np.array([np.mean(image, axis=(0, 1)) for image in images])


@pytest.fixture
def paths(tmp_path):
    return [save(draw("ball", seed), tmp_path / f"{seed}.png") for seed in range(9)]


def test_gives_each_file_its_own_vector(paths):
    found = extract(paths, MeanColour())
    expected = [np.mean(draw("ball", seed), axis=(0, 1)) for seed in range(9)]
    np.testing.assert_allclose(found.vectors(paths), expected, atol=0.5)
    assert found.computed == 9


def test_a_moved_file_is_not_even_decoded(paths, monkeypatch):
    before = extract(paths, MeanColour()).vectors(paths[:1])
    moved = paths[0].rename(paths[0].with_name("moved.png"))
    monkeypatch.delattr(describe, "decode")
    assert np.array_equal(extract([moved], MeanColour()).vectors([moved]), before)


def test_new_metadata_costs_nothing_but_new_pixels_do(paths):
    extract(paths, MeanColour())
    save(draw("ball", 0), paths[0], hours=5)
    assert extract(paths, MeanColour()).computed == 0
    modified = paths[1].stat().st_mtime_ns
    save(draw("box", 1), paths[1])
    os.utime(paths[1], ns=(modified, modified))
    assert extract(paths, MeanColour()).computed == 1


def test_names_unreadable_files_and_goes_on(paths):
    paths[2].write_text("no picture")
    paths[3].unlink()
    found = extract(paths, MeanColour())
    assert (set(found.skipped), len(found.digests)) == ({paths[2], paths[3]}, 7)


def test_an_interruption_keeps_what_was_done(paths):
    def interrupt(stage, done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        extract(paths, MeanColour(), interrupt)
    assert extract(paths, MeanColour()).computed <= 7


@given(st.integers(0, 3 * 24 - 1))
def test_a_cache_cut_anywhere_keeps_its_whole_records(tmp_path_factory, size):
    folder = tmp_path_factory.mktemp("cache")
    keys, vectors = [bytes([n]) + bytes(15) for n in range(1, 5)], np.arange(8.0).reshape(4, 2)
    FeatureCache("c", 2, np.float32, folder).add(keys[:3], vectors[:3])
    os.truncate(folder / "c.v1", size)
    FeatureCache("c", 2, np.float32, folder).add(keys[3:], vectors[3:])
    cache, kept = FeatureCache("c", 2, np.float32, folder), [*range(size // 24), 3]
    assert [n for n, key in enumerate(keys) if key in cache] == kept
    assert np.array_equal(cache.get(keys[n] for n in kept), vectors[kept])
    shutil.rmtree(folder)


def test_two_writers_share_a_cache():
    first, second = FeatureCache("c", 1, np.uint8), FeatureCache("c", 1, np.uint8)
    first.add([b"a" * 16], np.array([[1]]))
    second.add([b"b" * 16], np.array([[2]]))
    assert second.get([b"b" * 16]).tolist() == [[2]]
    assert FeatureCache("c", 1, np.uint8).get([b"a" * 16, b"b" * 16]).tolist() == [[1], [2]]
