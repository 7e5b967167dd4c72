"""Editing an XMP packet as text, so that every byte outside the edited properties survives."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from lxml import etree

from kintag.photos import xmp
from kintag.photos.writing.refusal import UnwritableFileError
from kintag.photos.xmp import RDF, Element

EMPTY = f"""\
<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="Kintag">
 <rdf:RDF xmlns:rdf="{RDF[1:-1]}">
 </rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>
""".encode()

_PREFIXES = {
    xmp.DC: "dc",
    xmp.LIGHTROOM: "lr",
    xmp.DIGIKAM: "digiKam",
    xmp.MICROSOFT: "MicrosoftPhoto",
    xmp.MEDIAPRO: "mediapro",
    xmp.ACDSEE: "acdsee",
    xmp.KINTAG: "kintag",
    xmp.BASIC: "xmp",
}
_CONTAINERS = (RDF + "Bag", RDF + "Seq", RDF + "Alt")
# lxml gives no positions. It has checked the text, though, so that finding the tags is enough.
_MARKUP = re.compile(
    r"""<(?:(/?)[^!?](?:[^>"']++|"[^"]*"|'[^']*')*+>|!--.*?-->|!\[CDATA\[.*?]]>|\?.*?\?>)""", re.S
)
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Place(NamedTuple):
    """Where an element's start tag begins and ends, and where its end tag does."""

    start: int
    opened: int
    closing: int
    end: int


class Packet:
    """A packet to which changes are made, at most one for each property."""

    def __init__(self, data: bytes) -> None:
        self._rdf = xmp.parse(data)
        self.properties = xmp.Properties([self._rdf])
        document = self._rdf.getroottree()
        if document.docinfo.doctype:
            raise UnwritableFileError("its XMP declares a document type, which XMP does not allow")
        self._codec = _codec(data, document.docinfo.encoding)
        try:
            self._text = data.decode(self._codec, "surrogateescape")
        except (LookupError, UnicodeError) as error:
            raise UnwritableFileError(f"its XMP is not valid {self._codec}") from error
        self._places = _places(self._text, document.getroot())
        self._descriptions = list(self._rdf.iterchildren(etree.Element))
        self._splices: list[tuple[int, int, str]] = []
        self._new: list[str] = []

    def change_list(
        self, name: str, kind: str, goes: Callable[[str], bool], added: Sequence[str]
    ) -> None:
        """Take the items that `goes` picks out of a list, and append the `added` ones.

        A list that is new becomes a `kind` (Bag or Seq), and one that is emptied disappears.
        """
        items = self.properties.texts(name)
        kept = [item for item in items if not goes(item)]
        if len(kept) == len(items) and not added:
            return
        container = self._container(name)
        if container is None or not (kept or added):
            self._remove(name)
            if kept or added:
                lines = [f" {_element('rdf:li', item)}" for item in (*kept, *added)]
                self._describe(name, [f"<rdf:{kind}>", *lines, f"</rdf:{kind}>"])
            return
        for item in container.iterchildren(RDF + "li"):
            if goes(xmp.item_text(item)):
                self._cut(item)
        item_name = f"{container.prefix}:li" if container.prefix else "li"
        self._append(container, [_element(item_name, item) for item in added])

    def set_text(self, name: str, text: str) -> None:
        """Give a simple property its value."""
        self._remove(name)
        self._describe(name, text)

    def edited(self) -> bytes:
        """The packet with the changes, in its own encoding and with its own line endings."""
        new, self._new = self._new, []
        if self._rdf in self._places:
            self._append(self._rdf, new)
        elif new:
            lines = [f'<rdf:RDF xmlns:rdf="{RDF[1:-1]}">', *new, "</rdf:RDF>"]
            self._append(self._rdf.getroottree().getroot(), lines)
        newline = "\r\n" if "\r\n" in self._text else "\n"
        parts, position = [], 0
        for start, end, text in sorted(self._splices):
            parts.append(self._text[position:start].encode(self._codec, "surrogateescape"))
            parts.append(text.replace("\n", newline).encode(self._codec, "xmlcharrefreplace"))
            position = end
        return b"".join([*parts, self._text[position:].encode(self._codec, "surrogateescape")])

    def _elements(self, name: str) -> Iterator[tuple[Element, Element]]:
        for description in self._descriptions:
            for element in description.iterchildren(*xmp.spellings(name)):
                yield description, element

    def _attributes(self, name: str) -> Iterator[re.Match[str]]:
        for description in self._descriptions:
            if any(spelling in description.attrib for spelling in xmp.spellings(name)):
                for match in _ATTRIBUTE.finditer(self._text, *self._places[description][:2]):
                    prefix, _, local = match[1].partition(":")
                    if f"{{{description.nsmap.get(prefix)}}}{local}" in xmp.spellings(name):
                        yield match

    def _container(self, name: str) -> Element | None:
        """The list of a property that is there once, and in the usual shape."""
        elements = [element for _, element in self._elements(name)]
        if len(elements) != 1 or any(self._attributes(name)):
            return None
        return next(elements[0].iterchildren(*_CONTAINERS), None)

    def _remove(self, name: str) -> None:
        for description, element in self._elements(name):
            alone = len(description) == 1 and set(description.attrib) <= {RDF + "about"}
            self._cut(description if alone and not description.get(RDF + "about") else element)
        self._splices += [(*match.span(), "") for match in self._attributes(name)]

    def _describe(self, name: str, value: str | Sequence[str]) -> None:
        """Add a property, which has a text or some lines, in a block of its own."""
        address, _, local = name[1:].partition("}")
        prefix = _PREFIXES[f"{{{address}}}"]
        tag = f"{prefix}:{local}"
        # All the blocks of a packet must be about the same thing.
        abouts = (d.get(RDF + "about") or d.get("about") for d in self._descriptions)
        about = next(filter(None, abouts), "")
        attributes = f'rdf:about="{escape(about)}"'
        if self._rdf.nsmap.get("rdf") != RDF[1:-1] and self._rdf in self._places:
            attributes += f' xmlns:rdf="{RDF[1:-1]}"'
        if isinstance(value, str):
            lines = [f" {_element(tag, value)}"]
        else:
            lines = [f" <{tag}>", *(f"  {line}" for line in value), f" </{tag}>"]
        opening = f'<rdf:Description {attributes} xmlns:{prefix}="{address}">'
        self._new += [opening, *lines, "</rdf:Description>"]

    def _cut(self, element: Element) -> None:
        place = self._places[element]
        self._splices.append((self._before_space(place.start), place.end, ""))

    def _append(self, parent: Element, lines: Sequence[str]) -> None:
        if not lines:
            return
        place = self._places[parent]
        last = next(parent.iterchildren(etree.Element, reversed=True), None)
        outer = self._indent(parent)
        inner = outer + " " if last is None or last not in self._places else self._indent(last)
        text = "".join(f"\n{inner}{line}" for line in lines)
        if place.opened == place.end:
            name = re.split(r"[\s/]", self._text[place.start + 1 : place.end], maxsplit=1)[0]
            self._splices.append((place.end - 2, place.end, f">{text}\n{outer}</{name}>"))
        else:
            position = self._before_space(place.closing)
            self._splices.append((position, position, text))

    def _indent(self, element: Element) -> str:
        start = self._places[element].start
        return self._text[self._before_space(start) : start].rpartition("\n")[2]

    def _before_space(self, position: int) -> int:
        while position and self._text[position - 1] in " \t\r\n":
            position -= 1
        return position


def _codec(data: bytes, declared: str | None) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, b"<\0")):
        return "utf-16-le"
    if data.startswith((codecs.BOM_UTF16_BE, b"\0<")):
        return "utf-16-be"
    return declared or "utf-8"


def _places(text: str, root: Element) -> dict[Element, _Place]:
    """The place of each element: the tree and the text list them in the same order."""
    elements = root.iter(etree.Element)
    places: dict[Element, _Place] = {}
    unclosed: list[tuple[Element, int, int]] = []
    for match in _MARKUP.finditer(text):
        slash, (start, end) = match[1], match.span()
        if slash is None:
            continue
        if slash:
            element, first, opened = unclosed.pop()
            places[element] = _Place(first, opened, start, end)
        elif text[end - 2] == "/":
            places[next(elements)] = _Place(start, end, end, end)
        else:
            unclosed.append((next(elements), start, end))
        if not unclosed:
            break
    return places


def _element(name: str, text: str) -> str:
    if _NOT_XML.search(text):
        raise UnwritableFileError(f"XMP cannot hold the control character in the tag {text!a}")
    return f"<{name}>{escape(text, quote=False)}</{name}>"
