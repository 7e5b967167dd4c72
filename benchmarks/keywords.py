"""Keywords for the benchmarks' made-up libraries."""

from xml.sax.saxutils import escape

XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"{}><dc:subject><rdf:Bag>{}'
    "</rdf:Bag></dc:subject></rdf:Description></rdf:RDF></x:xmpmeta>"
)
DATE = ' xmlns:exif="http://ns.adobe.com/exif/1.0/" exif:DateTimeOriginal="{:%Y-%m-%dT%H:%M:%S}"'


def packet(tags, taken=None):
    items = "".join(f"<rdf:li>{escape(tag)}</rdf:li>" for tag in tags)
    return XMP.format(DATE.format(taken) if taken else "", items)
