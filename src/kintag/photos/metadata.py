"""What one image or sidecar says about its photo."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from kintag.photos import exif, iptc, xmp
from kintag.photos.blocks import Blocks
from kintag.photos.circumstances import best_date, degrees, parse_date, parse_degrees, place
from kintag.photos.formats import identify, is_sidecar
from kintag.photos.keywords import read_tags
from kintag.photos.people import read_people
from kintag.photos.span import Span, noting, opened, summarise
from kintag.tags.tag_list import MAX_TAG_LENGTH


@dataclass(frozen=True)
class Metadata:
    """Tags and circumstances of a photo.

    `tags` are the user's own, and `machine_tags` those that programs added and that must not
    teach. `people` are the names marked as persons, whether or not they are tags too. `taken` is
    the local time. `damage` names the metadata that could not be read. `unreviewed` are those of
    the machine tags that Kintag suggested.
    """

    tags: tuple[str, ...] = ()
    machine_tags: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    taken: datetime | None = None
    lat: float | None = None
    lon: float | None = None
    creator: str | None = None
    damage: str | None = None
    unreviewed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Fields:
    """The parsed metadata of one file. `exif` can be read only while the file is open."""

    properties: xmp.Properties
    exif: exif.Exif
    iptc: iptc.Iptc
    damage: list[str]

    @classmethod
    def of_sidecar(cls, properties: xmp.Properties) -> "Fields":
        """A file that holds nothing but XMP."""
        return cls(properties, exif.Exif([]), iptc.Iptc([], []), [])

    @classmethod
    def of_image(cls, blocks: Blocks) -> "Fields":
        """Those of an image's blocks that parse."""
        packets = []
        for packet in blocks.xmp:
            if packet.strip(b"\0 \r\n"):
                with noting(blocks.damage):
                    packets.append(xmp.parse(packet))
        records = iptc.Iptc(blocks.iptc, blocks.damage)
        return cls(xmp.Properties(packets), blocks.exif, records, blocks.damage)

    def windows_keywords(self) -> list[str]:
        """The words in EXIF's XPKeywords."""
        return _windows_text(self.exif, exif.XP_KEYWORDS).split(";")


def read_metadata(path: Path) -> Metadata:
    """Read an image, without decoding its pixels, or a sidecar.

    Raises UnreadableFileError if the file cannot be opened, is no image, or is a sidecar that does
    not parse. A damaged block inside an image is only noted in `damage`.
    """
    with opened(path) as file:
        return interpret(read_fields(file, path.name))


def read_fields(file: Span, name: str) -> Fields:
    """Parse the metadata of the image or sidecar called `name`."""
    if is_sidecar(name):
        return Fields.of_sidecar(xmp.Properties([xmp.parse(file.whole())]))
    identify(file, name)
    return Fields.of_image(Blocks(file))


def interpret(parsed: Fields) -> Metadata:
    """What a file's fields say."""
    properties, fields, records = parsed.properties, parsed.exif, parsed.iptc
    older_fields = [parsed.windows_keywords(), records.texts(iptc.KEYWORDS)]
    tags, machine_tags, unreviewed = read_tags(properties, older_fields, parsed.damage)
    taken = best_date(parse_date(text) for text in _dates(properties, fields, records))
    lat, lon = _exif_place(fields) or _xmp_place(properties) or (None, None)
    names = (" ".join(name.split()) for name in _creators(properties, fields, records))
    creator = next((name[:MAX_TAG_LENGTH] for name in names if name), None)
    people, damage = read_people(properties), summarise(parsed.damage)
    return Metadata(tags, machine_tags, people, taken, lat, lon, creator, damage, unreviewed)


def _windows_text(fields: exif.Exif, field: exif.Field) -> str:
    return fields.data(field).decode("utf-16-le", "ignore").partition("\0")[0]


def _dates(properties: xmp.Properties, fields: exif.Exif, records: iptc.Iptc) -> Iterator[str]:
    """The date of the exposure in each place that has one, and last that of the file's making."""
    for field in exif.TAKEN:
        yield fields.text(field).decode("latin-1")
    yield from properties.texts(xmp.EXIF + "DateTimeOriginal")
    yield from properties.texts(xmp.PHOTOSHOP + "DateCreated")
    yield " ".join(records.texts(iptc.DATE)[:1] + records.texts(iptc.TIME)[:1])
    yield fields.text(exif.DIGITISED).decode("latin-1")
    yield from properties.texts(xmp.BASIC + "CreateDate")


def _exif_place(fields: exif.Exif) -> tuple[float, float] | None:
    def coordinate(value: exif.Field, side: exif.Field) -> float | None:
        return degrees(fields.numbers(value), fields.text(side)[:1].decode("latin-1"))

    return place(
        coordinate(exif.LATITUDE, exif.LATITUDE_SIDE),
        coordinate(exif.LONGITUDE, exif.LONGITUDE_SIDE),
    )


def _xmp_place(properties: xmp.Properties) -> tuple[float, float] | None:
    def coordinate(name: str) -> float | None:
        # Apple Photos puts the side into a property of its own.
        parts = properties.texts(name)[:1] + properties.texts(name + "Ref")[:1]
        return parse_degrees("".join(parts))

    return place(coordinate(xmp.EXIF + "GPSLatitude"), coordinate(xmp.EXIF + "GPSLongitude"))


def _creators(properties: xmp.Properties, fields: exif.Exif, records: iptc.Iptc) -> Iterator[str]:
    yield from properties.texts(xmp.DC + "creator")
    yield from properties.texts(xmp.TIFF + "Artist")
    yield from iptc.unmarked_texts([fields.text(exif.ARTIST).strip()])
    yield from records.texts(iptc.BY_LINE)
    yield _windows_text(fields, exif.XP_AUTHOR)
