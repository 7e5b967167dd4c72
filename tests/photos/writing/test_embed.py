"""Keywords into images, through a real exiftool."""

import json
import subprocess
from contextlib import closing

import pytest
from photos.samples import bag, exiftool, iptc_segment, jpeg_with, packet, save, xmp_segment
from programs import needed

from kintag.photos.blocks import Blocks
from kintag.photos.iptc import KEYWORDS, Iptc
from kintag.photos.span import Span
from kintag.photos.writing.edit import Edit, read_back
from kintag.photos.writing.embed import edit_image
from kintag.photos.writing.exiftool import Exiftool
from kintag.photos.writing.refusal import UnwritableFileError

AWKWARD = ("-execute", "-all=", "$HOME ${x;y}", "R&B &amp;", "#1", "@a\\n", "{ready}", "Łódź 中")


@pytest.fixture(scope="module")
def tool(tmp_path_factory):
    needed("exiftool")
    with closing(Exiftool(tmp_path_factory.mktemp("tool") / "scratch")) as tool:
        yield tool


def embed(path, tool, **edit):
    data = path.read_bytes()
    before = read_back(data, path.name).metadata
    path.write_bytes(edit_image(data, path.name, Edit(**edit), before, tool).data)
    return path


def values(path):
    command = ["exiftool", "-json", "-G", "-struct", "-b", path]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)[0]


def iptc_keywords(path):
    return Iptc(Blocks(Span.of(path.read_bytes())).iptc, []).values(KEYWORDS)


def test_awkward_tags_stay_text_in_every_field(tool, tmp_path):
    path = jpeg_with(tmp_path / "-a\n$b.jpg", iptc_segment(b"Old", b"two\nlines $x", utf_8=True))
    exiftool(path, "-XPKeywords=Old;first\n-all=\\")
    found = values(embed(path, tool, add=AWKWARD, remove=("two lines $x",)))
    assert found["XMP:Subject"] == found["XMP:TagsList"] == list(AWKWARD)
    assert found["IPTC:Keywords"] == ["Old", *AWKWARD]
    listed = [tag for tag in AWKWARD if ";" not in tag]
    assert found["EXIF:XPKeywords"].split(";") == ["Old", "first\n-all=\\", *listed]


@pytest.mark.parametrize(
    ("old", "expected"),
    [
        ("Käfer".encode("cp1252"), [b"F\xf6hr"]),
        ("Käfer".encode(), ["Föhr".encode(), "中".encode() * 21]),
        (b"Beetle", ["Föhr".encode(), "中".encode() * 21]),
    ],
)
def test_iptc_stays_in_one_encoding_and_within_its_limit(tool, tmp_path, old, expected):
    path = embed(jpeg_with(tmp_path / "a.jpg", iptc_segment(old)), tool, add=("Föhr", "中" * 30))
    assert iptc_keywords(path) == [old, *expected]
    assert iptc_keywords(embed(path, tool, remove=("Föhr", "中" * 30))) == [old]


def test_an_iptc_digest_that_matched_still_does(tool, tmp_path):
    path = exiftool(save(tmp_path / "a.jpg"), "-IPTC:Keywords=Old", "-IPTCDigest=new")
    found = values(embed(path, tool, add=("New",)))
    assert found["Photoshop:IPTCDigest"] == found["File:CurrentIPTCDigest"]


def test_keeps_extended_xmp_and_a_trailer(tool, tmp_path):
    path = exiftool(save(tmp_path / "a.jpg"), "-XMP:Subject=Old", "-Description=" + "x" * 99_000)
    path.write_bytes(path.read_bytes() + b"a motion photo's video")
    found = values(embed(path, tool, add=("New",)))
    assert (found["XMP:Subject"], len(found["XMP:Description"])) == (["Old", "New"], 99_000)
    assert path.read_bytes().endswith(b"a motion photo's video")


def test_gives_up_padding_to_fit_a_jpegs_segment(tool, tmp_path):
    padded = packet(bag("dc:subject", "Old")).ljust(65_400) + b'<?xpacket end="w"?>'
    path = jpeg_with(tmp_path / "a.jpg", xmp_segment(padded))
    assert values(embed(path, tool, add=("New",)))["XMP:Subject"] == ["Old", "New"]


def test_refuses_an_image_whose_metadata_is_damaged_and_goes_on(tool, tmp_path):
    with pytest.raises(UnwritableFileError, match="damaged"):
        embed(jpeg_with(tmp_path / "a.jpg", xmp_segment(b"<x:xmpmeta")), tool, add=("New",))
    path = save(tmp_path / "cut.png")
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(UnwritableFileError, match="exiftool says"):
        embed(path, tool, add=("New",))
    assert values(embed(save(tmp_path / "b.jpg"), tool, add=("New",)))["XMP:Subject"] == ["New"]


def test_refuses_a_raw_under_another_name(tool, tmp_path):
    path = save(tmp_path / "a.tif")
    path.write_bytes(b"IIRO" + path.read_bytes()[4:])
    with pytest.raises(UnwritableFileError, match="RAW"):
        embed(path, tool, add=("New",))
