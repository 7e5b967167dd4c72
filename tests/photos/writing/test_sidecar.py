"""Editing packets of every shape that XMP allows."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from photos.samples import NAMESPACES, bag, packet

from kintag.photos import xmp
from kintag.photos.keywords import distinct
from kintag.photos.writing.edit import Edit, read_back
from kintag.photos.writing.refusal import UnwritableFileError
from kintag.photos.writing.sidecar import edit_sidecar
from kintag.tags.spelling import key, tidy

RDF = xmp.RDF[1:-1]
DC = NAMESPACES["dc"]
OLD = bag("dc:subject", "Old")
SHAPES = {
    "usual": packet(OLD),
    "twice": packet(OLD, OLD),
    "simple": packet("<dc:subject>Old</dc:subject>"),
    "attribute": packet().replace(b'rdf:about=""', b"rdf:about='a>\"b' dc:subject = 'Old'"),
    "comment": packet("<!-- <dc:subject> --><?pi <a> ?>", OLD.replace("Old", "<![CDATA[Old]]>")),
    "empty list": packet(OLD, "<lr:hierarchicalSubject><rdf:Bag /></lr:hierarchicalSubject>"),
    "other prefixes": packet(OLD).replace(b"rdf:", b"r:").replace(b":rdf=", b":r="),
    "default namespace": (
        f'<RDF xmlns="{RDF}"><Description><subject xmlns="{DC}">'
        f'<Seq xmlns="{RDF}"><li>Old</li></Seq></subject></Description></RDF>'
    ).encode(),
    "byte order mark": b"\xef\xbb\xbf" + packet(OLD),
    "UTF-16": packet(OLD).decode().encode("utf-16"),
    "UTF-16BE": b"\xfe\xff" + packet(OLD).decode().encode("utf-16-be"),
    "Latin-1": b'<?xml version="1.0" encoding="ISO-8859-1"?><!-- \xe9 -->' + packet(OLD),
    "left-overs": packet(OLD) + b'<?xpacket end="w"?></old>\xff\0',
}
LEVELS = st.text("aAb /-$&<\"'é;,∕中", min_size=1, max_size=4)
TAGS = st.lists(st.lists(LEVELS, min_size=1, max_size=3).map("|".join).map(tidy), max_size=5).map(
    lambda tags: distinct(filter(None, tags))
)


def said(data):
    return read_back(data, "a.xmp").metadata


def edited(data, **edit):
    return edit_sidecar(data, Edit(**edit), said(data)).data


def only_inserts(before, after):
    rest = iter(after)
    return all(byte in rest for byte in before)


@pytest.mark.parametrize("shape", SHAPES)
def test_adds_and_removes_whatever_the_shape(shape):
    added = edited(SHAPES[shape], add=("Old", "Ort|Łódź"))
    properties = xmp.Properties([xmp.parse(added)])
    assert set(properties.texts(xmp.DC + "subject")) == {"Old", "Łódź"}
    assert properties.texts(xmp.DIGIKAM + "TagsList") == ["Old", "Ort/Łódź"]
    if shape not in ("twice", "simple", "attribute"):
        assert only_inserts(SHAPES[shape].replace(b"Bag />", b"Bag"), added)
    assert said(edited(added, remove=("Old",))).tags == ("Ort|Łódź",)


@pytest.mark.parametrize(
    "data", [b'<x:xmpmeta xmlns:x="adobe:ns:meta/"/>', f'<rdf:RDF xmlns:rdf="{RDF}"/>'.encode()]
)
def test_fills_an_empty_packet(data):
    assert said(edited(data, add=("New",))).tags == ("New",)


def test_keeps_the_line_endings_and_the_indentation():
    data = packet("\r\n\t<dc:subject><rdf:Bag>\r\n\t\t<rdf:li>Old</rdf:li>\r\n\t</rdf:Bag>")
    data = data.replace(b"</rdf:Bag>", b"</rdf:Bag></dc:subject>")
    added = edited(data, add=("New",))
    assert b"Old</rdf:li>\r\n\t\t<rdf:li>New</rdf:li>\r\n\t</rdf:Bag>" in added
    assert not re.search(rb"(?<!\r)\n", added)


def test_leaves_the_keywords_of_a_placed_picture_alone():
    placed = f"<exif:Pantry><rdf:Description>{OLD}</rdf:Description></exif:Pantry>"
    assert placed.encode() in edited(packet(placed, OLD), add=("New",), remove=("Old",))


def test_keeps_the_other_keyword_fields_in_step():
    old = '<Category Assigned="0">A<Category Assigned="1">Old</Category></Category>'
    categories = f"<Categories>{old}</Categories>".replace("<", "&lt;")
    data = packet(
        bag("ms:LastKeywordXMP", "A/Old"),
        bag("mediapro:CatalogSets", "A|Old"),
        f"<acdsee:categories>{categories}</acdsee:categories>",
    ).replace(b"photo/1.0/", b"photo/1.0")
    after = xmp.Properties([xmp.parse(edited(data, add=("B|R&B",), remove=("A|Old",)))])
    assert after.texts(xmp.MICROSOFT + "LastKeywordXMP") == ["B/R&B"]
    assert after.texts(xmp.MEDIAPRO + "CatalogSets") == ["B|R&B"]
    assert after.texts(xmp.ACDSEE + "categories") == [
        '<Categories><Category Assigned="0">B'
        '<Category Assigned="1">R&amp;B</Category></Category></Categories>'
    ]


def test_finds_the_mark_after_exiv2_has_added_a_slash_to_its_namespace():
    data = edited(packet(), add=("Sky",), unreviewed=("Sky",)).replace(b"kintag:1", b"kintag:1/")
    assert said(data).unreviewed == ("Sky",)
    assert said(edited(data, add=("Sky",))).tags == ("Sky",)


def test_a_path_takes_its_levels_along_unless_another_needs_them():
    data = packet(
        bag("dc:subject", "Pets", "Dog", "Cat", "Town", "Rome", "darktable|exported"),
        bag("lr:hierarchicalSubject", "Pets|Dog", "Pets|Cat", "Town|Rome"),
    )
    after = xmp.Properties([xmp.parse(edited(data, remove=("Pets|Dog", "Town|Rome")))])
    assert after.texts(xmp.DC + "subject") == ["Pets", "Cat", "darktable|exported"]


@given(TAGS, TAGS)
def test_writing_and_then_reading_changes_no_tag(own, unreviewed):
    unreviewed = tuple(tag for tag in unreviewed if key(tag) not in map(key, own))
    data = edited(packet(), add=own + unreviewed, unreviewed=unreviewed)
    assert (said(data).tags, said(data).unreviewed) == (own, unreviewed)
    assert edited(data, add=own + unreviewed, unreviewed=unreviewed) == data
    after = said(edited(data, remove=own[::2] + unreviewed))
    assert (after.tags, after.unreviewed) == (own[1::2], ())


def test_refuses_what_xmp_cannot_hold():
    with pytest.raises(UnwritableFileError, match="control character"):
        edited(packet(), add=("a\x01b",))
    with pytest.raises(UnwritableFileError, match="document type"):
        edited(b"<!DOCTYPE a [<!ENTITY b '<c>'>]>" + packet(), add=("New",))
