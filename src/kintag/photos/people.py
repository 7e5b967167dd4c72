"""The names that a file marks as persons."""

from kintag.photos import xmp
from kintag.photos.keywords import distinct
from kintag.tags.spelling import tidy
from kintag.tags.tag_list import MAX_TAG_LENGTH, MAX_TAGS

_MWG = "{http://www.metadataworkinggroup.com/schemas/regions/}"
_ACDSEE = "{http://ns.acdsee.com/regions/}"
_MICROSOFT = "{http://ns.microsoft.com/photo/1.2/}"
_MICROSOFT_REGION = "{http://ns.microsoft.com/photo/1.2/t/Region#}"

_LISTS = (xmp.IPTC + "PersonInImage", xmp.MEDIAPRO + "People")
# A property, the member with the name, and the member that tells faces from pets and barcodes.
_STRUCTURES = (
    (_MWG + "Regions", _MWG + "Name", _MWG + "Type"),
    (_ACDSEE + "Regions", _ACDSEE + "Name", _ACDSEE + "Type"),
    (_MICROSOFT + "RegionInfo", _MICROSOFT_REGION + "PersonDisplayName", None),
    (xmp.IPTC + "PersonInImageWDetails", xmp.IPTC + "PersonName", None),
)


def read_people(properties: xmp.Properties) -> tuple[str, ...]:
    """The names in face regions and in the fields for persons shown, sorted."""
    names = [name for field in _LISTS for name in properties.texts(field)]
    for field, member, kind in _STRUCTURES:
        for structure in properties.structures(field, member):
            if kind is None or xmp.member_texts(structure, kind) in ([], ["Face"]):
                names += xmp.member_texts(structure, member)
    tidied = (tidy(name) for name in names[:MAX_TAGS] if len(name) <= MAX_TAG_LENGTH)
    return distinct(name for name in tidied if name)
