"""Files as real applications saved them, judged by exiftool and by the decoders."""

import shutil

import pillow_heif
import pytest
import rawpy
from library.writing.album import MAIN_FIELDS, Album, exiftool_reads, listed
from photos.samples import noise, save
from PIL import Image

from kintag.photos.find import find_photos

NEW = ("Orte|Føroyar & <Tórshavn>", "AC/DC live")
EXPECTED = (
    {"Føroyar & <Tórshavn>", "AC/DC live"},
    set(NEW),
    {"Orte/Føroyar & <Tórshavn>", "AC∕DC live"},
)
OTHER_LISTS = ("XMP-microsoft:LastKeywordXMP", "XMP-mediapro:CatalogSets", "IPTC:Keywords")
OTHER_TEXTS = ("XMP-acdsee:Categories", "IFD0:XPKeywords")
# What describes the file and not the photo: places in it, and IPTC's digest, encoding and version.
BOOKKEEPING = ("Offset", "Offsets", "Start", "Digest", "CodedCharacterSet", "RecordVersion")


@pytest.fixture
def samples(shared, tmp_path):
    folder = tmp_path / "samples"
    folder.mkdir()
    for path in (shared / "photo-files").iterdir():
        shutil.copyfile(path, folder / path.name)
    owned = {file.path for photo in find_photos(folder).photos for file in photo.sidecars}
    for sidecar in folder.glob("*.xmp"):
        if sidecar.name not in owned:
            save(folder / f"{sidecar.name.split('.')[0]}.jpg", noise(16, 16))
    return Album(folder)


def pixels(path):
    if path.suffix == ".dng":
        with rawpy.imread(str(path)) as raw:
            return raw.raw_image.tobytes()
    if path.suffix == ".heic":
        return bytes(pillow_heif.open_heif(path).data)
    with Image.open(path) as image:
        return image.tobytes()


def other_values(values):
    return {
        name: value
        for name, value in values.items()
        if name not in MAIN_FIELDS + OTHER_LISTS + OTHER_TEXTS
        and not name.startswith(("SourceFile", "System:", "ExifTool:"))
        and not name.endswith(BOOKKEEPING)
        # HEIC and AVIF keep their XMP in one box with the pixels, which are compared decoded.
        and not name.startswith("QuickTime:MediaData")
    }


@pytest.mark.parametrize("embed", [False, True])
def test_adds_the_tags_changes_nothing_else_and_undoes_exactly(samples, tmp_path, embed):
    original = shutil.copytree(samples.folder, tmp_path / "original")
    files, before = samples.files(), exiftool_reads(original)
    tags = {path: set(entry.tags) for path, entry in samples.entries().items()}
    samples.accept(*NEW)
    writing = samples.write(embed=embed)
    assert writing.failed == {}
    assert {change.photo for change in writing.changes} == set(tags)

    after, now = exiftool_reads(samples.folder), samples.files()
    for name in now:
        if not (embed or name.endswith(".xmp")):
            assert now[name] == files[name]
            continue
        for field, expected in zip(MAIN_FIELDS, EXPECTED, strict=True):
            assert expected <= set(listed(after[name], field)), name
        if name in files:
            old, new = other_values(before[name]), other_values(after[name])
            changed = {n for n in old.keys() | new.keys() if old.get(n) != new.get(n)}
            if not any(value.startswith("XMP") for value in before[name]):
                # An image gets its first packet, and WebP has a header that says so.
                changed -= {"XMP-x:XMPToolkit"}
                if name.endswith(".webp"):
                    changed -= {"RIFF:WebP_Flags", "File:FileType", "File:FileTypeExtension"}
            assert changed == set(), name
            for field in MAIN_FIELDS + OTHER_LISTS:
                assert set(listed(before[name], field)) <= set(listed(after[name], field)), name
            for field in before[name].keys() & {*OTHER_LISTS, *OTHER_TEXTS}:
                assert "DC live" in str(after[name][field]), (name, field)
        if name in tags:
            assert pixels(samples / name) == pixels(original / name), name

    assert samples.write(embed=embed).changes == []
    copy = Album(shutil.copytree(samples.folder, tmp_path / "copy"))
    for entries in (samples.entries(), copy.entries()):
        assert {p: set(e.tags) - set(NEW) for p, e in entries.items()} == tags
    with samples.index.transaction() as db:
        assert db.execute("SELECT max(length(difference)) FROM revisions").fetchone()[0] < 4000

    assert samples.undo().failed == {}
    assert samples.files() == files
    assert {path: set(e.metadata.tags) for path, e in samples.entries().items()} == tags


def test_removes_every_keyword_from_every_field(samples):
    files = samples.files()
    for path, entry in samples.entries().items():
        samples.reject(*entry.tags, photos=[path])
    assert samples.write(embed=True).failed == {}
    left = {
        name: words
        for name, values in exiftool_reads(samples.folder).items()
        if (words := {w for f in MAIN_FIELDS + OTHER_LISTS for w in listed(values, f)})
    }
    # These were hidden by sidecars, so that nobody decided on them.
    assert left == {"photoshop.jpg": {"compuer"}, "digikam8_conflict.JPG": {"Výlet", "VÃ½let"}}
    samples.undo()
    assert samples.files() == files
