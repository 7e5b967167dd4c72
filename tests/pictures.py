"""Made-up photos: one coloured shape on a noisy ground, with a sidecar if it has tags."""

from datetime import datetime, timedelta
from xml.sax.saxutils import escape

import numpy as np
from PIL import ExifTags, Image, ImageDraw

SHAPES = {"ball": (210, 30, 30), "box": (30, 50, 210), "tent": (30, 160, 40)}


def draw(shape, seed):
    random = np.random.default_rng(seed)
    ground = random.integers(120, 256, (4, 4, 3), np.uint8)
    image = Image.fromarray(ground).resize((128, 128), Image.Resampling.BICUBIC)
    x, y, side = *random.integers(5, 40, 2).tolist(), int(random.integers(50, 85))
    pen, box = ImageDraw.Draw(image), (x, y, x + side, y + side)
    if shape == "tent":
        pen.polygon([(x, y + side), (x + side, y + side), (x + side / 2, y)], SHAPES[shape])
    else:
        (pen.ellipse if shape == "ball" else pen.rectangle)(box, SHAPES[shape])
    return image


def write_sidecar(photo, tags):
    items = "".join(f"<rdf:li>{escape(tag)}</rdf:li>" for tag in tags)
    photo.with_name(photo.name + ".xmp").write_text(
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:lr="http://ns.adobe.com/lightroom/1.0/">'
        f"<lr:hierarchicalSubject><rdf:Bag>{items}</rdf:Bag></lr:hierarchicalSubject>"
        "</rdf:Description></rdf:RDF>",
        "utf-8",
    )


def save(image, path, tags=(), hours=None):
    """Save a photo that was taken so many `hours` into 2020."""
    exif = Image.Exif()
    if hours is not None:
        taken = f"{datetime(2020, 1, 1) + timedelta(hours=hours):%Y:%m:%d %H:%M:%S}"
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, exif=exif, quality=95)
    if tags:
        write_sidecar(path, tags)
    return path
