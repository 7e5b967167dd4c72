import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from kintag.features.classic.patches import dense_grid, describe_patches
from kintag.features.classic.pixels import working_copy


@given(st.integers(24, 300), st.integers(24, 300))
def test_the_grid_is_centred_and_fills_the_photo(height, width):
    points = dense_grid(height, width)
    before, after = points.min(axis=0), np.subtract((height - 1, width - 1), points.max(axis=0))
    assert ((before >= 6) & (after < 11) & (after - before <= 1) & (after >= before)).all()


@given(st.integers(1, 40), st.sampled_from([1, 7, 50, 3000]), st.integers(0, 255))
def test_a_flat_photo_of_any_shape_has_finite_patches_of_every_kind(height, width, shade):
    for patches in describe_patches(working_copy(Image.new("L", (width, height), shade))).values():
        assert len(patches.descriptors) == len(patches.bands) > 0
        assert np.isfinite(patches.descriptors).all()


def test_regions_lie_in_the_band_that_has_detail(texture):
    texture[:100] = 128
    patches = describe_patches(texture)
    assert np.mean(patches["harris-sift"].bands == 2) > 0.98
    assert np.allclose(
        np.bincount(patches["dense-sift"].bands) / len(patches["dense-sift"].bands),
        1 / 3,
        atol=0.04,
    )


def test_a_large_photo_costs_no_more_than_its_reduced_copy():
    assert working_copy(Image.new("RGB", (4096, 1024))).shape == (128, 512, 3)
