"""Small photo files for the tests. Metadata comes from exiftool or is spelled out."""

import struct
import subprocess
import zlib
from xml.sax.saxutils import escape

import numpy as np
import pillow_heif
from PIL import Image
from programs import needed

SUFFIXES = ["jpg", "png", "tif", "webp", "avif", "heic"]
NAMESPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "ms": "http://ns.microsoft.com/photo/1.0/",
    "mediapro": "http://ns.iview-multimedia.com/mediapro/1.0/",
    "acdsee": "http://ns.acdsee.com/iptc/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "kintag": "urn:kintag:1",
}


def quadrants(width=96, height=64):
    """Red, green, blue and yellow corners: every turn and mirroring looks different."""
    corners = np.array([[(220, 30, 30), (30, 200, 30)], [(30, 30, 220), (230, 220, 40)]], np.uint8)
    return Image.fromarray(corners).resize((width, height), Image.Resampling.NEAREST)


def noise(width, height):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8))


def save(path, image=None, **options):
    image = image or quadrants()
    if path.suffix == ".heic":
        pillow_heif.from_pillow(image).save(path, **options)
    else:
        image.save(path, **options)
    return path


def exiftool(path, *arguments):
    needed("exiftool")
    command = ["exiftool", "-q", "-m", "-overwrite_original", *arguments, path]
    subprocess.run(command, check=True, capture_output=True)
    return path


def bag(name, *items):
    listed = "".join(f"<rdf:li>{escape(item)}</rdf:li>" for item in items)
    return f"<{name}><rdf:Bag>{listed}</rdf:Bag></{name}>"


def packet(*properties):
    prefixes = " ".join(f'xmlns:{prefix}="{address}"' for prefix, address in NAMESPACES.items())
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description rdf:about="" {prefixes}>{"".join(properties)}</rdf:Description>'
        "</rdf:RDF></x:xmpmeta>"
    ).encode()


def segment(marker, data):
    return struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data


def xmp_segment(data):
    return segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + data)


def iptc_segment(*keywords, utf_8=False):
    records = b"\x1c\x01\x5a\0\3\x1b%G" * utf_8
    records += b"".join(b"\x1c\x02\x19" + struct.pack(">H", len(word)) + word for word in keywords)
    header = b"Photoshop 3.0\08BIM\4\4\0\0" + struct.pack(">I", len(records))
    return segment(0xED, header + records)


def jpeg_with(path, *segments):
    data = save(path).read_bytes()
    path.write_bytes(data[:2] + b"".join(segments) + data[2:])
    return path


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
