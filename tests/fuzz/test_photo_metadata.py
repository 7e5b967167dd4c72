import struct
import zlib
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from photos.samples import (
    SUFFIXES,
    bag,
    chunk,
    exiftool,
    iptc_segment,
    packet,
    quadrants,
    save,
    segment,
    xmp_segment,
)

from kintag.errors import UnreadableFileError
from kintag.photos.keywords import MAX_TAGS
from kintag.photos.metadata import read_metadata
from kintag.tags.spelling import tidy
from kintag.tags.tag_list import MAX_TAG_LENGTH

LISTS = ["dc:subject", "lr:hierarchicalSubject", "digiKam:TagsList", "ms:LastKeywordXMP"]
LISTS += ["mediapro:CatalogSets", "mediapro:People", "kintag:Unreviewed", "acdsee:categories"]
CATEGORIES = '<Categories><Category>A<Category Assigned="1">R&B</Category></Category></Categories>'
XMP = packet(
    *(bag(name, "Orte|Köln", "AC/DC", "darktable|changed") for name in LISTS[:-2]),
    bag("kintag:Unreviewed", "AC/DC"),
    bag("acdsee:categories", CATEGORIES),
    "<exif:GPSLatitude>52,27.58N</exif:GPSLatitude><exif:GPSLongitude>4/3</exif:GPSLongitude>",
    "<exif:DateTimeOriginal>2019-06-01T10:00:00</exif:DateTimeOriginal>",
)
XML_WORDS = [
    *(b"|", b"/", b";", b" ", b"\0", b"9" * 400, b"/0", b"&amp;", b"&#x202e;", b"&#xd800;", b"&e;"),
    *(b"<!-- -->", b"<?p ?>", b"<![CDATA[<]]>", b"<rdf:li/>", b"<rdf:value>v</rdf:value>", b"a:"),
    *(b"<rdf:li><rdf:li>a</rdf:li></rdf:li>", b"<?xpacket end", b"\xff\xfe", b"\xef\xbb\xbf"),
]
PROLOGUES = [
    b'<?xml version="1.0" encoding="UTF-8"?>',
    b'<!DOCTYPE x [<!ENTITY e "<rdf:li>e</rdf:li>">]>',
]


def read(path):
    """Whatever comes of a file must be fit to store and to show."""
    found = read_metadata(path)
    assert len(found.tags) <= MAX_TAGS
    for tag in (*found.tags, *found.machine_tags, *found.people):
        assert tag == tidy(tag) and tag.encode() and len(tag) <= MAX_TAG_LENGTH
    assert found.lat is None or (abs(found.lat) <= 90 and abs(found.lon) <= 180)
    return found


def jpeg(*segments):
    return b"\xff\xd8" + b"".join(segments) + segment(0xDA, bytes(8))


def png(*chunks):
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def box(kind, *parts):
    return struct.pack(">I4s", 8 + sum(map(len, parts)), kind) + b"".join(parts)


def heic(content, repeats=1):
    """A file whose table of contents lists its one XMP item `repeats` times."""
    item = box(b"infe", b"\2\0\0\0\0\1\0\0mime\0application/rdf+xml\0")
    places = struct.pack(">HHHHII", 1, 1, 0, 1, 0, len(content)) * repeats
    table = box(b"iloc", b"\1\0\0\0\x44\0", struct.pack(">H", repeats), places)
    parts = box(b"iinf", b"\0\0\0\0\0\1", item), table, box(b"idat", content)
    return box(b"ftyp", b"heic\0\0\0\0mif1heic") + box(b"meta", bytes(4), *parts)


@pytest.mark.parametrize("prologue", PROLOGUES, ids=["declared", "with an entity"])
def test_damaged_sidecars(fuzz, tmp_path, prologue):
    fuzz(read, tmp_path / "a.xmp", prologue + XMP, XML_WORDS)


@given(st.dictionaries(st.sampled_from(LISTS), st.lists(st.text("aAé´\u0301 /|∕<&>;", max_size=9))))
def test_any_keywords_in_any_fields(tmp_path_factory, fields):
    path = tmp_path_factory.getbasetemp() / "fields.xmp"
    path.write_bytes(packet(*(bag(name, *items) for name, items in fields.items())))
    read(path)


@pytest.mark.parametrize("utf_8", [False, True])
def test_damaged_iptc(fuzz, tmp_path, utf_8):
    records = iptc_segment(b"dog", "Köln".encode(), b"K\xf6ln", b"x" * 64, utf_8=utf_8)[4:]
    words = [b"\x1c\x02\x19", b"\x1c\x02\x37\0\x0820190601", b"\x80\x04", b"8BIM", b"\xed\xa0\x80"]
    beside = xmp_segment(packet(bag("dc:subject", "Köln")))
    fuzz(read, tmp_path / "a.jpg", records, words, lambda x: jpeg(beside, segment(0xED, x)))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_damaged_containers(fuzz, tmp_path, suffix):
    path = save(tmp_path / f"a.{suffix}", quadrants(8, 8))
    fields = ["-Subject=dog", "-IPTC:Keywords=cat", "-XPKeywords=a;b", "-Artist=me"]
    fields += ["-GPSLatitude=52.5", "-GPSLongitude=4", "-EXIF:DateTimeOriginal=2019:06:01 10:00:00"]
    sample = exiftool(path, "-api", "Compact=NoPadding", *fields).read_bytes()
    assert "dog" in read(path).tags
    fuzz(
        read, path, sample, [b"II+\0", b"MM\0*", b"uuid", b"zTXt", b"\0\x0b", b"\x0c\0", b"\x10\0"]
    )


def test_damaged_files_from_real_applications(fuzz, tmp_path, shared):
    for source in sorted((shared / "photo-files").rglob("*.*"), key=lambda x: x.stat().st_size)[:3]:
        fuzz(read, tmp_path / source.name, source.read_bytes(), XML_WORDS)


def inflating_chunks():
    return png(chunk(b"zTXt", b"XML:com.adobe.xmp\0\0" + zlib.compress(bytes(30 << 20), 1)) * 40)


def inflating_profiles():
    text = zlib.compress(b"\n\n\n" + b"1c021900024142" * 2_000_000)
    return png(chunk(b"zTXt", b"Raw profile type iptc\0\0" + text) * 40)


def one_item_many_times():
    return heic(bytes(1 << 20), repeats=1000)


def many_extensions():
    names = (b"http://ns.adobe.com/xmp/extension/\0%032d" % number for number in range(30_000))
    return jpeg(xmp_segment(b"0" * 60_000) * 50, *(segment(0xE1, name) for name in names))


def long_parent_of_many_categories():
    leaves = '<Category Assigned="1">b</Category>' * 4000
    return packet(bag("acdsee:categories", f"<Category>{'a' * 100_000}{leaves}</Category>"))


def long_namespace_of_many_properties():
    properties = "".join(f"<n:p{number}/>" for number in range(4000))
    return packet(properties).replace(b'rdf:about=""', b'xmlns:n="urn:%s"' % (b"a" * 200_000))


def many_attributes():
    return packet().replace(b'rdf:about=""', b" ".join(b'dc:a%d="1"' % n for n in range(150_000)))


def nested_entities():
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    prologue = f'<!DOCTYPE x [<!ENTITY e0 "ha">{laughs}]>'.encode()
    return prologue + packet().replace(b'rdf:about=""', b'dc:subject="&e10;"')


def near_twins():
    words = [f"{number:0>400}" for number in range(5000)]
    main = [xmp_segment(packet(bag("dc:subject", *words[n::50]))) for n in range(50)]
    older = [iptc_segment(*(f"{word}x".encode() for word in words[n::50])) for n in range(50)]
    return jpeg(*main, *older)


@pytest.mark.parametrize(
    ("suffix", "make"),
    [
        ("png", inflating_chunks),
        ("png", inflating_profiles),
        ("heic", one_item_many_times),
        ("jpg", many_extensions),
        ("jpg", near_twins),
        ("xmp", long_parent_of_many_categories),
        ("xmp", long_namespace_of_many_properties),
        ("xmp", many_attributes),
        ("xmp", nested_entities),
    ],
)
def test_a_small_file_cannot_make_much_work(bounded, tmp_path, suffix, make):
    (path := tmp_path / f"a.{suffix}").write_bytes(make())
    with suppress(UnreadableFileError):
        bounded(read, path)


def test_the_made_up_containers_are_sound(tmp_path):
    for name, content in ("a.heic", heic(XMP)), ("a.jpg", jpeg(xmp_segment(XMP))):
        (tmp_path / name).write_bytes(content)
        assert "Orte|Köln" in read(tmp_path / name).tags
