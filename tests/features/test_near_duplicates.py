import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageEnhance

from kintag.features.alignment import SIDE, agreement
from kintag.features.near_duplicates import near_duplicate_pairs, near_duplicates


def scene(seed, size=(240, 180)):
    """Clouds with detail at every scale, as photos have."""
    random = np.random.default_rng(seed)
    layers = [
        Image.fromarray(random.integers(0, 256, (size[1] // n, size[0] // n, 3), np.uint8))
        for n in (60, 30, 15, 8)
    ]
    mixed = np.average([np.asarray(x.resize(size)) for x in layers], 0, weights=[4, 3, 2, 1])
    return Image.fromarray(mixed.astype(np.uint8))


def cropped(image, left, top, right, bottom):
    w, h = image.size
    return image.crop((left * w, top * h, (1 - right) * w, (1 - bottom) * h))


@pytest.fixture
def saved(tmp_path):
    def save(images, quality=85):
        paths = [tmp_path / f"{number}.jpg" for number in range(len(images))]
        for image, path in zip(images, paths, strict=True):
            image.save(path, quality=quality)
        return paths

    return save


def test_copies_share_a_group_numbered_in_order(saved):
    a, b, c = scene(1), scene(2), scene(3)
    copies = [
        b.resize((80, 60)),
        cropped(a, 0.1, 0, 0, 0.07).resize((400, 300)),
        ImageEnhance.Brightness(b).enhance(0.7).convert("L"),
    ]
    paths = saved([a, b, c, *copies], quality=50)
    assert near_duplicates(paths).tolist() == [0, 1, 2, 1, 0, 1]
    assert near_duplicate_pairs(paths).tolist() == [[0, 4], [1, 3], [1, 5], [3, 5]]


def test_identical_files_and_repeated_paths_pair_with_the_first(saved, tmp_path):
    other, photo = saved([scene(1), scene(2)])
    paths = [photo, other, shutil.copy(photo, tmp_path / "copy.jpg"), photo]
    assert near_duplicates(paths).tolist() == [0, 1, 0, 0]
    assert near_duplicate_pairs(paths).tolist() == [[0, 2], [0, 3]]


def test_unreadable_photos_are_alone(saved, tmp_path):
    broken = [tmp_path / "a.jpg", tmp_path / "b.jpg"]
    for path in broken:
        path.write_text("not a photo")
    paths = [*broken, tmp_path / "absent.jpg", *saved([scene(1)])]
    assert near_duplicates(paths).tolist() == [0, 1, 2, 3]
    assert near_duplicates(broken).tolist() == [0, 1]
    assert near_duplicate_pairs(paths).shape == (0, 2)


def test_no_photos_have_no_groups():
    assert near_duplicates([]).shape == (0,)
    assert near_duplicate_pairs([]).shape == (0, 2)


def test_photos_that_only_lack_detail_are_alone(saved):
    random = np.random.default_rng(0)
    y, x = np.mgrid[-1:1:120j, -1:1:160j]
    grounds = [0 * x, 6 + 0 * x, 150 + 50 * y, 200 - 40 * (x * x + y * y), 60 + 120 * (y < 0.2)]
    noisy = [g + random.normal(0, grain, x.shape) for g in grounds for grain in (0.5, 2, 4)]
    images = [Image.fromarray(pixels.clip(0, 255).astype(np.uint8)) for pixels in noisy]
    images += [Image.new("RGB", (160, 120), "white")] * 2
    assert near_duplicates(saved(images)).tolist() == list(range(len(images)))


def test_a_slow_pan_does_not_chain(saved):
    panorama = scene(1, (900, 180))
    paths = saved([panorama.crop((x, 0, x + 240, 180)) for x in range(0, 660, 10)])
    pairs = near_duplicate_pairs(paths).tolist()
    assert all([frame, frame + 1] in pairs for frame in range(len(paths) - 1))
    groups = near_duplicates(paths)
    assert max(np.ptp(np.flatnonzero(groups == group)) for group in set(groups)) * 10 <= 240 / 3


def test_a_great_many_copies_are_one_group(saved):
    random = np.random.default_rng(0)
    # Each version has more copies than a photo has candidates, so no search leads out of one.
    versions = [scene(1), cropped(scene(1), 0.06, 0, 0, 0.06)]
    sides = random.permutation(np.arange(150, 230))
    copies = [versions[n % 2].resize((side, side)) for n, side in enumerate(sides)]
    assert near_duplicates(saved([*copies, scene(2)])).tolist() == [0] * len(copies) + [1]


def test_a_second_run_decodes_nothing(saved):
    paths = saved([scene(1), scene(2), scene(1).resize((120, 90))])
    first, second = set(), set()
    near_duplicates(paths, lambda stage, *_: first.add(stage))
    assert near_duplicates(paths, lambda stage, *_: second.add(stage)).tolist() == [0, 1, 0]
    assert "Shrinking photos" in first - second


@given(st.integers(0, 999), st.tuples(*[st.floats(0, 0.06)] * 4))
def test_a_crop_agrees_with_its_source_and_not_with_another_scene(seed, margins):
    crop, source, other = (
        np.asarray(image.convert("L").resize((SIDE, SIDE), Image.Resampling.BILINEAR))
        for image in (cropped(scene(seed), *margins), scene(seed), scene(seed + 1))
    )
    same, different = agreement(np.stack([crop, crop]), np.stack([source, other]))
    assert same > 0.85 > 0.5 > different


def test_real_photos_are_matched_with_their_copies_only(mirflickr, saved):
    photos = mirflickr("sky", 150)
    copies = [cropped(photo, 0.07, 0.01, 0.02, 0.05).resize((90, 90)) for photo in photos]
    pairs = near_duplicate_pairs(saved(photos + copies, quality=60))
    assert len(pairs) >= 0.98 * len(photos)
    assert (pairs[:, 1] - pairs[:, 0] == len(photos)).all()
