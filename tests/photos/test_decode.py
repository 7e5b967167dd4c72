import os
import struct
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from photos.samples import SUFFIXES, chunk, exiftool, jpeg_with, noise, quadrants, save, segment
from PIL import Image, ImageCms, ImageOps, TiffImagePlugin

from kintag.errors import UnreadableFileError
from kintag.photos.decode import decode
from kintag.photos.metadata import read_metadata


def difference(image, expected):
    """The mean difference in levels, at the size of `image`."""
    assert image.width / image.height == pytest.approx(expected.width / expected.height, rel=0.03)
    expected = expected.convert("RGB").resize(image.size, Image.Resampling.BOX)
    return np.abs(np.asarray(image, float) - np.asarray(expected)).mean()


def turned(image, orientation):
    """Pillow's idea of `image` shown with an EXIF orientation."""
    image = image.copy()
    image.getexif()[0x0112] = orientation
    return ImageOps.exif_transpose(image)


def dng(path, orientation=1):
    """A Bayer mosaic of the quadrants, without a preview."""
    colours = np.asarray(quadrants(192, 128)).astype(np.uint16) * 256
    rows, columns = np.indices(colours.shape[:2])
    mosaic = colours[rows, columns, rows % 2 + columns % 2]
    fields = TiffImagePlugin.ImageFileDirectory_v2()
    for number, kind, value in [
        (262, 3, 32803),
        (274, 3, orientation),
        (33421, 3, (2, 2)),
        (33422, 1, bytes([0, 1, 1, 2])),
        (50706, 1, bytes([1, 4, 0, 0])),
        (50708, 2, "Test"),
    ]:
        fields.tagtype[number], fields[number] = kind, value
    Image.fromarray(mosaic).save(path, "TIFF", tiffinfo=fields)
    grey = struct.pack("<HHIH", 262, 3, 1, 1)
    path.write_bytes(path.read_bytes().replace(grey, struct.pack("<HHIH", 262, 3, 1, 32803)))
    return path


def test_a_small_jpeg_comes_out_exactly_as_pillow_opens_it(tmp_path):
    path = save(tmp_path / "a.jpg", noise(128, 128))
    with Image.open(path) as expected:
        for side in (112, 224):
            assert decode(path, side).image.tobytes() == expected.convert("RGB").tobytes()


@given(
    st.integers(1, 700), st.integers(1, 700), st.integers(8, 224), st.sampled_from(["jpg", "png"])
)
def test_the_shorter_side_is_from_side_to_twice_that(tmp_path_factory, width, height, side, suffix):
    path = save(
        tmp_path_factory.getbasetemp() / f"size.{suffix}", Image.new("RGB", (width, height))
    )
    image = decode(path, side).image
    assert min(side, width, height) <= min(image.size) <= min(2 * side, width, height)
    assert abs(image.width * height - image.height * width) <= max(width, height)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_applied_once(tmp_path, suffix, orientation):
    fields = Image.Exif()
    fields[0x0112] = orientation
    source = quadrants()
    if suffix == "heic":
        import pillow_heif

        heif = pillow_heif.from_bytes("RGB", source.size, source.tobytes())
        heif.save(path := tmp_path / "a.heic", exif=fields.tobytes())
    else:
        path = save(tmp_path / f"a.{suffix}", source, exif=fields.tobytes())
    decoded = decode(path, 32)
    assert (decoded.image.mode, decoded.damage) == ("RGB", None)
    assert difference(decoded.image, turned(source, orientation)) < 10


def test_a_heic_that_is_rotated_only_in_exif_is_upright(tmp_path):
    path = exiftool(save(tmp_path / "a.heic"), "-n", "-IFD0:Orientation=6")
    assert difference(decode(path, 64).image, turned(quadrants(), 6)) < 10


def test_a_heic_thumbnail_is_used_only_when_it_is_large_enough(tmp_path):
    path = save(tmp_path / "a.heic", quadrants(600, 400), thumbnails=[150])
    assert decode(path, 90).image.size == (150, 100)
    assert decode(path, 70).image.size == (150, 100)
    assert decode(path, 120).image.size == (200, 134)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_editing_keywords_changes_no_pixel(tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}", noise(96, 64))
    pixels = decode(path, 24).image.tobytes()
    exiftool(path, "-XMP:Subject=Dog", "-Artist=Studio", "-Rating=3")
    assert decode(path, 24).image.tobytes() == pixels


@pytest.mark.parametrize("name", ["a.tif", "a.png"])
def test_16_bit_grey_is_scaled_to_8_bits(tmp_path, name):
    ramp = np.tile(np.arange(256, dtype=np.uint16), (8, 1))
    path = save(tmp_path / name, Image.fromarray(ramp * 257))
    assert np.array_equal(np.asarray(decode(path, 8).image)[..., 1], ramp)


def test_12_bits_stored_in_16_are_not_black(tmp_path):
    path = save(tmp_path / "a.tif", Image.fromarray(np.array([[0, 819, 4095]], np.uint16)))
    assert np.asarray(decode(path, 8).image)[0, :, 0].tolist() == [0, 51, 255]


def test_floating_point_grey_runs_from_0_to_1(tmp_path):
    path = save(tmp_path / "a.tif", Image.new("F", (8, 8), 0.2))
    assert decode(path, 8).image.getpixel((0, 0)) == (51, 51, 51)


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparency_is_composited_on_white(tmp_path, mode):
    image = Image.new("RGBA", (64, 64), (255, 0, 255, 0))
    image.paste((0, 0, 0, 255), (0, 0, 32, 64))
    decoded = decode(save(tmp_path / "a.png", image.convert(mode)), 16).image
    assert (decoded.getpixel((0, 0)), decoded.getpixel((15, 0))) == ((0, 0, 0), (255, 255, 255))


def test_a_large_image_is_converted_in_bands_without_seams(tmp_path):
    image = noise(2100, 2050).convert("L")
    image.putpalette(bytes(level for level in range(256) for _ in range(3)))
    decoded = decode(save(tmp_path / "a.tif", image), 224).image
    assert decoded.tobytes() == image.convert("RGB").reduce(9).tobytes()


def test_colours_go_through_the_embedded_profile(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")
    path = save(tmp_path / "a.png", Image.new("RGB", (8, 8), (200, 90, 10)), icc_profile=swapped)
    assert decode(path, 8).image.getpixel((0, 0)) == pytest.approx((10, 90, 200), abs=1)


def test_adobe_rgb_that_only_exif_names_equals_the_real_profile(tmp_path, shared):
    with Image.open(shared / "photo-files/ladybug.jpg") as image:
        profile = image.info["icc_profile"]
    embedded = save(tmp_path / "a.jpg", noise(32, 32), icc_profile=profile)
    named = save(tmp_path / "b.jpg", noise(32, 32))
    assert difference(decode(named, 32).image, decode(embedded, 32).image) > 4
    exiftool(named, "-n", "-InteropIndex=R03")
    assert difference(decode(named, 32).image, decode(embedded, 32).image) < 0.5


def test_display_p3_that_a_heic_names_by_number_is_converted(tmp_path):
    # sRGB's pure red is (234, 51, 35) in Display P3.
    image = Image.new("RGB", (64, 64), (234, 51, 35))
    path = save(tmp_path / "a.heic", image, quality=95, color_primaries=12, save_nclx_profile=True)
    assert decode(path, 64).image.getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=9)


@pytest.mark.parametrize(("mode", "name"), [("CMYK", "a.jpg"), ("CMYK", "a.tif"), ("LAB", "a.tif")])
def test_print_and_lab_colours_are_converted(tmp_path, mode, name):
    path = save(tmp_path / name, quadrants().convert(mode))
    assert difference(decode(path, 32).image, quadrants()) < 5


@pytest.mark.parametrize("orientation", [1, 6, 8])
@pytest.mark.parametrize("name", ["a.dng", "wrong.tif", os.fsdecode(b"caf\xe9.dng")], ids=ascii)
def test_a_raw_without_a_preview_is_developed(tmp_path, name, orientation):
    image = decode(dng(tmp_path / name, orientation), 32).image
    expected = turned(quadrants(48, 32), orientation)
    assert image.size == expected.size
    assert np.corrcoef(np.ravel(image), np.ravel(expected))[0, 1] > 0.9


@pytest.mark.parametrize("orientation", [3, 6, 8])
def test_a_raw_preview_is_rotated_once(tmp_path, shared, orientation):
    source, path = shared / "photo-files/canon_eos_6d.dng", tmp_path / "a.dng"
    path.write_bytes(source.read_bytes())
    exiftool(path, "-n", f"-IFD0:Orientation={orientation}")
    upright = decode(source, 224).image
    assert min(upright.size) >= 224
    assert difference(decode(path, 224).image, turned(upright, orientation)) == 0


def test_a_panorama_of_200_megapixels_is_decoded_at_reduced_size(tmp_path, recwarn):
    path = save(tmp_path / "a.jpg", Image.new("L", (40000, 5000), 90))
    image = decode(path, 224).image
    assert (image.size, image.getpixel((0, 0))) == ((2500, 313), (90, 90, 90))
    assert not recwarn.list


def test_an_image_over_the_pixel_limit_is_refused(tmp_path):
    data = save(path := tmp_path / "a.png").read_bytes()
    header = chunk(b"IHDR", struct.pack(">II", 20000, 20000) + data[24:29])
    path.write_bytes(data[:8] + header + data[33:])
    with pytest.raises(UnreadableFileError, match=r"20,000 × 20,000 pixels .* 300 megapixels"):
        decode(path, 224)


@pytest.mark.parametrize(
    ("name", "options"), [("a.jpg", {}), ("a.jpg", {"progressive": True}), ("a.png", {})]
)
def test_a_truncated_file_is_named_and_used(tmp_path, name, options):
    path = save(tmp_path / name, Image.blend(quadrants(256, 256), noise(256, 256), 0.2), **options)
    whole = decode(path, 64).image
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    decoded = decode(path, 64)
    assert decoded.damage == "the file is cut short"
    assert difference(decoded.image.crop((0, 0, 64, 20)), whole.crop((0, 0, 64, 20))) < 3


def test_a_sliver_of_a_photo_is_refused(tmp_path):
    path = save(tmp_path / "a.jpg", noise(512, 512))
    path.write_bytes(path.read_bytes()[:8000])
    with pytest.raises(UnreadableFileError, match="too little"):
        decode(path, 64)


@pytest.mark.parametrize("name", ["a.png", "a.heic", "a.cr2"])
def test_the_content_decides_the_format(tmp_path, name):
    path = save(tmp_path / "a.jpg").rename(tmp_path / name)
    assert difference(decode(path, 64).image, quadrants()) < 10


def test_damaged_metadata_does_not_stop_decoding(tmp_path):
    jpeg = jpeg_with(
        tmp_path / "a.jpg",
        segment(0xE1, b"Exif\0\0II*\0\xff\xff\xff\x7f"),
        segment(0xED, b"Photoshop 3.0\08BIM\4\4"),
        segment(0xE2, b"ICC_PROFILE\0\1\1junk"),
    )
    data = save(png := tmp_path / "a.png").read_bytes()
    png.write_bytes(data[:33] + chunk(b"iTXt", b"Comment\0")[:-4] + b"oops" + data[33:])
    # XMP stored as a string, where the standard asks for bytes.
    data = save(tiff := tmp_path / "a.tif", tiffinfo={700: b"<x:xmpmeta/>"}).read_bytes()
    tiff.write_bytes(data.replace(struct.pack("<HH", 700, 1), struct.pack("<HH", 700, 2), 1))
    for path in (jpeg, png, tiff):
        assert difference(decode(path, 64).image, quadrants()) < 10


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.jpg", b"", "the file is empty"),
        ("a.jpg", b"<html>Not found</html>", "not a JPEG"),
        ("a.png", b"GIF89a" + bytes(40), "not a JPEG"),
        ("a.jpg", b"\xff\xd8\xff\xe0", "JPEG image is damaged"),
        ("a.nef", bytes(5000), "RAW file is damaged"),
        ("a.jpg", None, "no such file"),
    ],
    ids=range(6),
)
def test_an_unusable_file_is_refused_with_its_cause(tmp_path, name, data, cause):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(UnreadableFileError, match=cause):
        decode(tmp_path / name, 224)


@pytest.mark.filterwarnings("ignore::UserWarning:PIL.TiffImagePlugin")
@pytest.mark.parametrize("suffix", [*SUFFIXES, "dng"])
def test_corrupt_files_raise_only_our_error_and_print_nothing(tmp_path, suffix, capfd):
    path, random = tmp_path / f"a.{suffix}", np.random.default_rng(0)
    options = {"compression": "tiff_lzw"} if suffix == "tif" else {}
    original = (dng(path) if suffix == "dng" else save(path, noise(64, 48), **options)).read_bytes()
    refused = 0
    for trial in range(60):
        data = np.frombuffer(original, np.uint8).copy()
        places = random.integers(0, 400 if trial % 2 else len(data), 3)
        data[places] = random.integers(0, 256, 3)
        path.write_bytes(data[: random.integers(len(data)) if trial % 3 == 0 else None].tobytes())
        try:
            read_metadata(path)
            assert decode(path, 32).image.mode == "RGB"
        except UnreadableFileError:
            refused += 1
    assert refused
    # LibRaw prints a line when it has to develop damaged sensor data, and rawpy cannot stop it.
    assert suffix == "dng" or capfd.readouterr().err == ""


def test_real_files_decode_alike_in_any_number_of_threads(shared):
    paths = [path for path in (shared / "photo-files").iterdir() if path.suffix != ".xmp"]
    alone = [decode(path, 224) for path in paths]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(decode, paths, [224] * len(paths))) == alone
    assert len(alone) == 36
    assert {(decoded.image.mode, decoded.damage) for decoded in alone} == {("RGB", None)}


def test_real_files_are_upright(shared):
    def image(name):
        return decode(shared / "photo-files" / name, 224).image

    for name in ("orientation_5.jpg", "orientation_6.jpg", "orientation_8.jpg"):
        assert difference(image(name), image("orientation_1.jpg")) < 20
    sideways = image("digikam_hierarchy_orientation6.jpg")
    assert difference(sideways, image("digikam_hierarchy_portrait.jpg")) < 10
    assert image("iphone_7.heic").size == (233, 311)
