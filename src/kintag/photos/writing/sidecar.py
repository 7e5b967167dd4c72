"""The content of sidecars, new or edited."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from kintag.photos import exif, xmp
from kintag.photos.keywords import read_tags
from kintag.photos.metadata import Metadata, read_fields
from kintag.photos.span import opened, summarise
from kintag.photos.writing.edit import Edit, Edited, Keywords, Reading, intact
from kintag.photos.writing.packet import EMPTY, Packet

_RATING = xmp.BASIC + "Rating"
_LABEL = xmp.BASIC + "Label"


def edit_sidecar(data: bytes, edit: Edit, before: Metadata) -> Edited:
    """The sidecar `data`, which says `before`, after an `edit`."""
    return _edited(Packet(data), edit, before)


def new_sidecar(image: Path, edit: Edit) -> Edited:
    """A first sidecar for `image`. It repeats the rating and the label, lest it hide them."""
    with opened(image) as file:
        embedded = read_fields(file, image.name)
        rating = embedded.properties.texts(_RATING) or embedded.exif.numbers(exif.RATING)
    stars = next((each if isinstance(each, str) else f"{each:g}" for each in rating), None)
    return _first(edit, stars, next(iter(embedded.properties.texts(_LABEL)), None))


# The photos of a shoot tend to get the same tags.
@lru_cache(1 << 8)
def _first(edit: Edit, rating: str | None, label: str | None) -> Edited:
    packet = Packet(EMPTY)
    for name, text in ((_RATING, rating), (_LABEL, label)):
        if text:
            packet.set_text(name, text)
    return _edited(packet, edit, Metadata())


def _edited(packet: Packet, edit: Edit, before: Metadata) -> Edited:
    keywords = Keywords(edit, before)
    keywords.apply(packet)
    data = packet.edited()
    properties = xmp.Properties([xmp.parse(data)])
    damage: list[str] = []
    tags, machine_tags, unreviewed = read_tags(properties, (), damage)
    after = replace(
        before,
        tags=tags,
        machine_tags=machine_tags,
        unreviewed=unreviewed,
        damage=summarise(damage),
    )
    keywords.check(after)
    return Edited(data, Reading(after, intact(tags + unreviewed, properties)))
