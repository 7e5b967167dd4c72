"""XMP packets: parsing them safely and finding properties by namespace address."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from lxml import etree

from kintag.errors import UnreadableFileError
from kintag.photos.span import check_block_size

Element = etree._Element

RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
DC = "{http://purl.org/dc/elements/1.1/}"
LIGHTROOM = "{http://ns.adobe.com/lightroom/1.0/}"
DIGIKAM = "{http://www.digikam.org/ns/1.0/}"
MICROSOFT = "{http://ns.microsoft.com/photo/1.0/}"
MEDIAPRO = "{http://ns.iview-multimedia.com/mediapro/1.0/}"
ACDSEE = "{http://ns.acdsee.com/iptc/1.0/}"
KINTAG = "{urn:kintag:1}"
BASIC = "{http://ns.adobe.com/xap/1.0/}"
EXIF = "{http://ns.adobe.com/exif/1.0/}"
TIFF = "{http://ns.adobe.com/tiff/1.0/}"
PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
IPTC = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}"

_ITEM = RDF + "li"

# The limit of libxml2, which enforces it.
MAX_DEPTH = 256
MAX_ATTRIBUTES = 10_000
MAX_NAMESPACE_LENGTH = 1000
_HARMLESS_BYTES = 1 << 15


def parse_xml(data: bytes) -> Element:
    """The root of an XML document. Entities are not expanded and nothing is fetched."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise UnreadableFileError(
                f"its XMP is nested over the limit of {MAX_DEPTH} levels"
            ) from error
        raise UnreadableFileError(f"its XMP is damaged at line {error.lineno}") from error


def parse(packet: bytes) -> Element:
    """The `rdf:RDF` element of a packet, still in its tree, whatever the root is called."""
    check_block_size(len(packet))
    if not packet.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"<\0", b"\0<")):
        # Containers pad their packets, and leave old bytes behind a packet that shrank.
        packet = packet.partition(b"<?xpacket end")[0].strip(b"\0 \t\r\n")
    root = parse_xml(packet)
    if len(packet) > _HARMLESS_BYTES:
        _check_shape(root)
    description = next(root.iter(RDF + "RDF"), None)
    if description is not None:
        return description
    if etree.QName(root).localname in ("xmpmeta", "xapmeta"):
        return etree.SubElement(root, RDF + "RDF")
    raise UnreadableFileError("its XMP holds some other kind of XML")


def _check_shape(root: Element) -> None:
    """lxml lists attributes in quadratic time, and copies a namespace into every name in it."""
    if root.xpath(f"boolean(//*[count(@*) > {MAX_ATTRIBUTES}])"):
        raise UnreadableFileError(f"its XMP is over the limit of {MAX_ATTRIBUTES:,} attributes")
    for _, declaration in etree.iterwalk(root, events=["start-ns"]):
        if declaration and len(declaration[1]) > MAX_NAMESPACE_LENGTH:
            raise UnreadableFileError(
                f"its XMP has a namespace over the limit of {MAX_NAMESPACE_LENGTH:,} characters"
            )


@cache
def spellings(name: str) -> tuple[str, str]:
    """The names that a property goes by: namespaces occur with and without their last slash."""
    return _usual(name), _usual(name).replace("}", "/}")


@lru_cache(1 << 12)
def _usual(name: str) -> str:
    """What the `spellings` of a name share."""
    return name.replace("/}", "}")


class Properties:
    """The top-level properties of some packets, by `{namespace}name`.

    Those of the pictures that a document was composed from lie deeper, and are not included.
    """

    def __init__(self, packets: Iterable[Element]) -> None:
        self._values: dict[str, list[Element | str]] = {}
        for packet in packets:
            for description in packet.iterchildren(etree.Element):
                for name, value in description.items():
                    self._values.setdefault(_usual(name), []).append(value)
                for child in description.iterchildren(etree.Element):
                    self._values.setdefault(_usual(str(child.tag)), []).append(child)

    def _find(self, name: str) -> Sequence[Element | str]:
        return self._values.get(_usual(name), ())

    def has(self, name: str) -> bool:
        """Whether the property is there, be it empty."""
        return _usual(name) in self._values

    def texts(self, name: str) -> list[str]:
        """The items of a Bag, Seq or Alt, or the one value of a simple property."""
        texts = []
        for value in self._find(name):
            texts += _texts(value)
        return texts

    def structures(self, name: str, member: str) -> Iterator[Element]:
        """The structures anywhere inside the property `name` that have a `member`."""
        for value in self._find(name):
            if not isinstance(value, str):
                for element in value.iter(etree.Element):
                    if member in element.attrib or element.find(member) is not None:
                        yield element


def member_texts(structure: Element, member: str) -> list[str]:
    """The values of a structure's `member`, be it an attribute or an element."""
    value = structure.get(member, structure.find(member))
    return [] if value is None else _texts(value)


def _texts(value: Element | str) -> list[str]:
    if isinstance(value, str):
        return [value] if value.strip() else []
    return list(filter(str.strip, map(item_text, list(value.iter(_ITEM)) or [value])))


def item_text(item: Element) -> str:
    """The value of one item of a list, or of a simple property."""
    if not len(item):
        return item.text or item.get(RDF + "value", "")
    # A value with qualifiers lies one level down; a comment splits a value in two.
    qualified = next(item.iter(RDF + "value"), item)
    return (qualified.text or "") + "".join(child.tail or "" for child in qualified)
