import json
import struct
import zlib
from datetime import datetime
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from photos.samples import (
    SUFFIXES,
    bag,
    chunk,
    exiftool,
    iptc_segment,
    jpeg_with,
    packet,
    save,
    segment,
    xmp_segment,
)
from PIL import Image

from kintag.errors import UnreadableFileError
from kintag.photos.metadata import Metadata, read_metadata
from kintag.tags.spelling import key, tidy

FLAT, PATHS, DIGIKAM = "dc:subject", "lr:hierarchicalSubject", "digiKam:TagsList"
DOG = packet(bag(FLAT, "Dog"))


@pytest.fixture(scope="module")
def sidecar(tmp_path_factory):
    path = tmp_path_factory.mktemp("sidecar") / "a.XMP"

    def read(data):
        path.write_bytes(data)
        return read_metadata(path)

    return read


@pytest.mark.parametrize("suffix", [*SUFFIXES, "xmp"])
def test_what_exiftool_writes_is_read(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    path.write_bytes(packet()) if suffix == "xmp" else save(path)
    exiftool(
        path,
        *("-XMP:Subject=Föhr", "-XMP:Subject=2012", "-XMP:HierarchicalSubject=Orte|Föhr"),
        *("-DateTimeOriginal=2019:06:06 07:29:51", "-Artist=Studio Süd", "-PersonInImage=Guest"),
        *("-GPSLatitude*=-33.5", "-GPSLongitude*=-70.25"),
    )
    assert read_metadata(path) == Metadata(
        tags=("2012", "Orte|Föhr"),
        people=("Guest",),
        taken=datetime(2019, 6, 6, 7, 29, 51),
        lat=-33.5,
        lon=-70.25,
        creator="Studio Süd",
    )


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif"])
def test_iptc_and_windows_keywords_are_read(tmp_path, suffix):
    path = exiftool(save(tmp_path / f"a.{suffix}"), "-IPTC:Keywords=Käfer", "-XPKeywords=猫;Doe, J")
    assert read_metadata(path).tags == ("Doe, J", "Käfer", "猫")


def test_bigtiff_is_read(tmp_path):
    assert read_metadata(save(tmp_path / "a.tif", big_tiff=True, tiffinfo={700: DOG})).tags == (
        "Dog",
    )


def test_extended_xmp_is_put_together(tmp_path):
    words = [f"{number:0500}" for number in range(300)]
    (listing := tmp_path / "arguments").write_text("".join(f"-XMP:Subject={w}\n" for w in words))
    path = exiftool(save(tmp_path / "a.jpg"), "-@", listing)
    assert path.read_bytes().count(b"/xmp/extension/") > 1
    assert read_metadata(path).tags == tuple(words)


def test_compressed_xmp_after_the_pixels_of_a_png_is_read(tmp_path):
    data = save(path := tmp_path / "a.png").read_bytes()
    text = chunk(b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(DOG))
    path.write_bytes(data[:-12] + text + data[-12:])
    assert read_metadata(path).tags == ("Dog",)


def test_raw_containers_that_are_not_tiff_are_read(tmp_path):
    def box(kind, data):
        return struct.pack(">I4s", len(data) + 8, kind) + data

    fields = Image.Exif()
    fields[0x9003] = "2020:01:02 03:04:05"
    canon = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48") + box(b"CMT2", fields.tobytes()[6:])
    (cr3 := tmp_path / "a.cr3").write_bytes(
        box(b"ftyp", b"crx \0\0\0\1")
        + box(b"moov", box(b"uuid", canon))
        + box(b"uuid", bytes.fromhex("be7acfcb97a942e89c71999491e3afac") + DOG)
    )
    preview = save(tmp_path / "a.jpg", exif=fields, xmp=DOG).read_bytes()
    header = b"FUJIFILMCCD-RAW ".ljust(84, b"\0") + struct.pack(">II", 92, len(preview))
    (raf := tmp_path / "a.raf").write_bytes(header + preview)
    for path in (cr3, raf):
        assert read_metadata(path) == Metadata(("Dog",), taken=datetime(2020, 1, 2, 3, 4, 5))


@pytest.mark.parametrize(
    ("fields", "tags"),
    [
        ([bag(FLAT, "Animals", "dog", "Sea"), bag(PATHS, "Animals|Dog")], ["Animals|Dog", "Sea"]),
        ([bag(FLAT, "Doe, John", "AC/DC", "new_york")], ["AC/DC", "Doe, John", "new_york"]),
        ([bag(FLAT, "Dog", "dog", " ", "Fo\u0308hr")], ["Dog", "Föhr"]),
        ([bag(FLAT, "Bat"), bag(PATHS, "Sport|Bat", "Zoo|Bat")], ["Sport|Bat", "Zoo|Bat"]),
        ([bag(DIGIKAM, "A/B"), bag("ms:LastKeywordXMP", "C/D", "B")], ["A|B", "C|D"]),
        ([bag("mediapro:CatalogSets", "A|B")], ["A|B"]),
        ([bag(PATHS, "Music|AC/DC"), bag(DIGIKAM, "Music/AC∕DC")], ["Music|AC/DC"]),
        ([bag(PATHS, "Music|AC/DC"), bag(DIGIKAM, "Music/AC/DC")], ["Music|AC/DC"]),
        ([bag(FLAT, "AC/DC"), bag(DIGIKAM, "Music/AC/DC")], ["Music|AC/DC"]),
        ([bag(FLAT, "AC/DC"), bag("ms:LastKeywordXMP", "AC/DC")], ["AC/DC"]),
        ([bag(DIGIKAM, "AC∕DC")], ["AC/DC"]),
        ([bag(PATHS, "Auto|BMW", "St|Ives")], ["Auto|BMW", "St|Ives"]),
        ([bag(FLAT, "darktable", "jpg")], ["darktable", "jpg"]),
    ],
)  # fmt: skip
def test_fields_are_united_and_folded(sidecar, fields, tags):
    assert sidecar(packet(*fields)) == Metadata(tuple(tags))


def test_only_assigned_acdsee_categories_count(sidecar):
    categories = (
        '<Categories><Category Assigned="0">Music<Category Assigned="1">R&B</Category>'
        '<Category Assigned="0">Pop</Category></Category></Categories>'
    )
    data = packet(f"<acdsee:categories>{escape(categories)}</acdsee:categories>")
    assert sidecar(data) == Metadata(("Music|R&B",))


@given(st.lists(st.lists(st.text("aBé/ ,&<猫", min_size=1, max_size=4), min_size=1, max_size=3)))
def test_tags_written_to_all_three_fields_read_back_unchanged(sidecar, paths):
    tags = sorted({tidy("|".join(path)) for path in paths} - {""}, key=key)
    data = packet(
        bag(FLAT, *(level for tag in tags for level in tag.split("|"))),
        bag(PATHS, *tags),
        bag(DIGIKAM, *(tag.replace("/", "∕").replace("|", "/") for tag in tags)),
    )
    assert list(sidecar(data).tags) == tags


@pytest.mark.parametrize(
    ("fields", "machine_tags"),
    [
        ([bag(FLAT, "changed"), bag(PATHS, "darktable|changed")], ["darktable|changed"]),
        ([bag(FLAT, "darktable", "format", "cr2")], ["cr2", "darktable", "format"]),
        ([bag(FLAT, "cat"), bag(DIGIKAM, "auto/cat")], ["auto|cat"]),
        ([bag(PATHS, "st", "st|tree")], ["st|tree"]),
        ([bag(PATHS, "Sea"), bag("kintag:Unreviewed", "sea", "Deleted")], ["sea"]),
        ([bag(FLAT, "Nature", "Sea"), bag("kintag:Unreviewed", "Nature|Sea")], ["Nature|Sea"]),
    ],
)  # fmt: skip
def test_machine_tags_are_set_apart(sidecar, fields, machine_tags):
    marked = tuple(machine_tags) if "Unreviewed" in fields[-1] else ()
    expected = Metadata(("Dog",), tuple(machine_tags), unreviewed=marked)
    assert sidecar(packet(*fields, bag(FLAT, "Dog"))) == expected


def test_a_users_tag_survives_a_machine_tag_with_the_same_leaf(sidecar):
    assert sidecar(packet(bag(FLAT, "cat"), bag(DIGIKAM, "auto/cat", "cat"))).tags == ("cat",)


@pytest.mark.parametrize(
    "data",
    [
        DOG.replace(b"dc:", b"x1:").replace(b"xmlns:dc", b"xmlns:x1"),
        DOG.replace(b"xmpmeta", b"xapmeta").replace(b"Bag", b"Seq"),
        DOG.replace(b"Dog", b"D<!-- note -->og"),
        DOG.decode().encode("utf-16"),
        b"\xef\xbb\xbf" + DOG,
        b'\r\n<?xml version="1.0"?>' + DOG + b'<?xpacket end="w"?>left over\0',
        packet("<dc:subject>Dog</dc:subject>"),
        packet(bag("ms:LastKeywordXMP", "Dog")).replace(b"photo/1.0/", b"photo/1.0"),
        packet(bag(FLAT, "Dog"), f"<dc:source>{bag(FLAT, 'Of another picture')}</dc:source>"),
    ],
    ids=range(9),
)
def test_every_way_of_spelling_a_packet_reads_alike(sidecar, data):
    assert sidecar(data) == Metadata(("Dog",))


def test_a_familiar_prefix_in_another_namespace_is_ignored(sidecar):
    assert sidecar(DOG.replace(b"http://purl.org/dc/elements/1.1/", b"urn:other")).tags == ()


@pytest.mark.parametrize("word", ["Výlet", "é", "©2012", "1°", "Größe", "€"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_unmarked_iptc_is_utf_8_or_windows_1252(tmp_path, word, encoding):
    path = jpeg_with(tmp_path / "a.jpg", iptc_segment(word.encode(encoding)))
    assert read_metadata(path).tags == (word,)


@pytest.mark.parametrize(
    ("word", "twin"),
    [
        ("Łódź", "Łódź".encode("cp1250")),
        ("Москва", b"??????"),
        ("Győr", b"Gyor"),
        ("Výlet", "VÃ½let".encode()),
        ("long " * 14 + "end", b"long " * 12 + b"long"),
        ("a" + "é" * 40, ("a" + "é" * 40).encode()[:64]),
    ],
    ids=range(6),
)
def test_garbled_and_cut_off_iptc_twins_are_left_out(tmp_path, word, twin):
    segments = xmp_segment(packet(bag(FLAT, word))), iptc_segment(twin, b"New")
    assert set(read_metadata(jpeg_with(tmp_path / "a.jpg", *segments)).tags) == {word, "New"}


def test_iptc_words_that_only_resemble_others_count(tmp_path):
    embedded = xmp_segment(packet(bag(FLAT, "Dog show", "Müller", "猫")))
    records = iptc_segment(b"Dog", "Möller".encode(), "犬".encode(), utf_8=True)
    tags = read_metadata(jpeg_with(tmp_path / "a.jpg", embedded, records)).tags
    assert set(tags) == {"Dog show", "Müller", "猫", "Dog", "Möller", "犬"}


def test_faces_are_people_and_pets_are_not(tmp_path):
    regions = "-RegionInfo={RegionList=[{Name=Guest,Type=Face},{Name=Rex,Type=Pet}]}"
    windows = "-RegionInfoMP={Regions=[{PersonDisplayName=Host}]}"
    path = exiftool(save(tmp_path / "a.jpg"), regions, windows)
    assert read_metadata(path) == Metadata(people=("Guest", "Host"))


@pytest.mark.parametrize(
    ("text", "taken"),
    [
        ("2020-01-01T17:28:25.7296+05:00", datetime(2020, 1, 1, 17, 28, 25)),
        ("2020:01:01 17:28", datetime(2020, 1, 1, 17, 28)),
        ("1931-05-04", datetime(1931, 5, 4)),
        *((text, None) for text in ("0000:00:00 00:00:00", "1970-01-01T00:00:00Z", "9999-01-01")),
        *((text, None) for text in ("2020-02-30", "1950", "    :  :     :  :  ")),
    ],
)
def test_dates_are_local_time_and_nonsense_is_none(sidecar, text, taken):
    data = packet(f"<exif:DateTimeOriginal>{text}</exif:DateTimeOriginal>")
    assert sidecar(data).taken == taken


@pytest.mark.parametrize(
    ("lat", "lon", "place"),
    [
        ("52,30.0N", "1,15,0W", (52.5, -1.25)),
        ("-0.5", "0", (-0.5, 0)),
        ("0,0N", "0,0E", (None, None)),
        ("95,0N", "10,0E", (None, None)),
        ("52,30N", "", (None, None)),
    ],
)
def test_places_must_be_on_earth(sidecar, lat, lon, place):
    metadata = sidecar(packet(bag("exif:GPSLatitude", lat), bag("exif:GPSLongitude", lon)))
    assert (metadata.lat, metadata.lon) == place


def test_a_damaged_block_hides_no_other(tmp_path):
    path = jpeg_with(
        tmp_path / "a.jpg",
        segment(0xE1, b"Exif\0\0nonsense"),
        xmp_segment(DOG[:-30]),
        iptc_segment(b"Sea"),
    )
    damage = "its EXIF is damaged; its XMP is damaged at line 1"
    assert read_metadata(path) == Metadata(("Sea",), damage=damage)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (DOG[:-30], "damaged at line 1"),
        (b"<html/>", "other kind of XML"),
        (packet("<dc:a>" * 300 + "</dc:a>" * 300), "limit of 256 levels"),
        (DOG + b" " * (32 << 20), "limit of 32 MB"),
    ],
    ids=range(5),
)
def test_a_bad_sidecar_is_refused_with_its_cause(sidecar, data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        sidecar(data)


def test_entities_are_not_expanded(sidecar, tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    declaration = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{other.as_uri()}">]>'.encode()
    assert sidecar(declaration + DOG.replace(b"Dog", b"Dog&e;")).tags == ("Dog",)


def test_keywords_over_the_limits_are_left_out_and_named(sidecar):
    long = sidecar(packet(bag(FLAT, "Dog", "x" * 1001)))
    assert long.tags == ("Dog",)
    assert "1,000 characters" in long.damage
    many = sidecar(packet(bag(FLAT, *map(str, range(5001)))))
    assert many.tags == ()
    assert "limit of 5,000" in many.damage


def test_real_files_have_the_keywords_that_exiftool_reads(shared):
    files = json.loads((shared / "photo-files.json").read_text(encoding="utf-8"))["files"]
    assert len(files) == 49
    for name, record in files.items():
        fields = record["keywords"]
        paths = fields.get("XMP-lr:HierarchicalSubject") or [
            entry.replace("/", "|") for entry in fields.get("XMP-digiKam:TagsList", [])
        ]
        words = {*fields.get("XMP-dc:Subject", []), *fields.get("IPTC:Keywords", [])} - {"VÃ½let"}
        expected = {*paths, *(words - {level for path in paths for level in path.split("|")})}
        metadata = read_metadata(shared / "photo-files" / name)
        assert (set(metadata.tags), metadata.damage) == (expected, None), name
