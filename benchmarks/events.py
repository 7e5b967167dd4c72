"""Two synthetic libraries made from MIRFLICKR's photos, tagged through `kintag.Library`.

    python benchmarks/events.py mirflickr/photos.jsonl WORK

`bursts` has dated bursts of near-copies, with tags given to whole bursts at random: none may be
confident on another shoot. `events` has dated, located events of unrelated photos, a quarter of
them tagged with the event and its town: only time and place can spread those tags.
"""

import sys
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from keywords import packet
from PIL import ExifTags, Image, ImageEnhance

import kintag
from kintag.collection.read import read_collection

NOTES = ["2007", "nikon", "model released", *(f"Project {number}" for number in range(37))]
TOWNS = {"Bergen": (60.4, 5.3), "Graz": (47.1, 15.4), "Lyon": (45.8, 4.8), "Porto": (41.2, 8.6)}
START = datetime(2015, 1, 1, 10)


def save(image, path, taken, tags, place=None):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
    if place is not None:
        gps = {1: "N", 2: (float(place[0]), 0, 0), 3: "E", 4: (float(place[1]), 0, 0)}
        exif.get_ifd(ExifTags.IFD.GPSInfo).update(gps)
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, quality=95, exif=exif, xmp=packet(tags).encode())


def near_copy(image, random):
    left, top, right, bottom = random.integers(0, 8, 4).tolist()
    cropped = image.crop((left, top, image.width - right, image.height - bottom))
    return ImageEnhance.Brightness(cropped).enhance(random.uniform(0.9, 1.1))


def bursts(sources, folder, random):
    """150 bursts of 5, of which 100 are tagged. Each tag is on 2 to 20 of those."""
    given = {tag: random.choice(100, random.integers(2, 21), replace=False) for tag in NOTES}
    for burst in range(150):
        tags = [tag for tag in NOTES if burst in given[tag]]
        for shot in range(5):
            taken = START + timedelta(days=7 * burst, seconds=shot)
            copy = near_copy(Image.open(sources[burst]), random)
            save(copy, folder / f"{burst}-{shot}.jpg", taken, tags)
    tagging = kintag.Library(folder, "fast").tag()
    wrong = sum(len(photo.suggestions) for photo in tagging.photos)
    print(f"bursts: {wrong} confident suggestions of {len(NOTES)} random tags on another shoot")


def events(sources, folder, random):
    """60 events of 16 photos, most of them located. In 40, four photos are tagged."""
    truth = {}
    for event in range(60):
        day = START + timedelta(days=11 * event + int(random.integers(9)))
        town = random.choice([*TOWNS, None, None])
        centre = TOWNS.get(town, random.uniform((35, 0), (60, 30)))
        located, tagged = random.random() < 0.7, event % 3 > 0
        for shot in range(16):
            name, tags = f"{event}-{shot}.jpg", [f"Event {event}", *filter(None, [town])]
            taken = day + timedelta(minutes=int(random.integers(300)))
            place = centre + random.normal(0, 0.01, 2) if located else None
            known = tags if tagged and shot < 4 else []
            save(Image.open(sources[16 * event + shot]), folder / name, taken, known, place)
            truth[name] = set(tags if tagged else tags[1:]) - set(known)
    library = kintag.Library(folder, "fast")
    pairs = [(p.path, s.tag) for p in library.tag().photos for s in p.suggestions]
    right = sum(tag in truth[path] for path, tag in pairs)
    missing = sum(map(len, truth.values()))
    print(f"events: {right} of {len(pairs)} confident suggestions right, of {missing} missing tags")

    for path in folder.iterdir():
        path.write_bytes(path.read_bytes().replace(b"Exif\0\0", b"None\0\0", 1))
    blind = sum(len(photo.suggestions) for photo in library.tag().photos)
    print(f"events without their dates and places: {blind} confident suggestions")


if __name__ == "__main__":
    photos, work = read_collection(Path(sys.argv[1])).photos["path"].to_list(), Path(sys.argv[2])
    bursts(photos, work / "bursts", np.random.default_rng(0))
    events(photos, work / "events", np.random.default_rng(0))
