"""Which application a library shows signs of, and what it calls its sidecars."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from kintag.errors import UnreadableFileError
from kintag.photos.blocks import Blocks
from kintag.photos.find import File, PhotoFiles, fold_name
from kintag.photos.formats import SIDECAR_SUFFIX, is_sidecar
from kintag.photos.span import opened
from kintag.photos.writing.applications import Application
from kintag.photos.writing.embed import is_proprietary

_SAMPLE = 100
# The first line all of whose marks a packet has decides. Applications keep one another's
# properties, so the ones that only their owner writes come first.
_MARKS: tuple[tuple[Application, tuple[bytes, ...]], ...] = (
    ("darktable", (b"http://darktable.sf.net/",)),
    ("digikam", (b"digiKam-",)),
    ("digikam", (b"-Exiv2", b"http://www.digikam.org/ns/1.0/")),
    ("lightroom", (b"Lightroom",)),
    ("lightroom", (b"http://ns.adobe.com/camera-raw-settings/",)),
    ("immich", (b"Image::ExifTool", b"http://www.digikam.org/ns/1.0/")),
)
_CATALOGUES: dict[str, Application] = {
    "*.lrcat": "lightroom",
    "*/*.lrcat": "lightroom",
    "digikam4.db": "digikam",
    ".immich": "immich",
}


def notice_application(root: Path, photos: Sequence[PhotoFiles]) -> Application | None:
    """The application that made most sidecars, or else a catalogue, or else most photos' XMP.

    Photos come last, as they may well have been exported by someone else.
    """
    catalogues = (name for pattern, name in _CATALOGUES.items() if any(root.glob(pattern)))
    return (
        _commonest(root, [sidecar for photo in photos for sidecar in photo.sidecars])
        or next(catalogues, None)
        or _commonest(root, [image for photo in photos for image in photo.images])
    )


def long_name(image: File) -> str:
    """`IMG.jpg.xmp`, which belongs to one image alone."""
    return image.path + SIDECAR_SUFFIX


def short_name(image: File) -> str:
    """`IMG.xmp`, which is Lightroom's."""
    return image.path.rpartition(".")[0] + SIDECAR_SUFFIX


def is_read_by(application: Application | None, sidecar: File, image: File) -> bool:
    """Whether a sidecar has a name under which `application` looks for that of `image`."""
    is_long = fold_name(sidecar.path) == fold_name(long_name(image))
    if application == "lightroom" and is_proprietary(image.path):
        return not is_long
    return is_long or application != "digikam"


def _commonest(root: Path, files: Sequence[File]) -> Application | None:
    votes = Counter(_maker(root / file.path) for file in files[:: len(files) // _SAMPLE + 1])
    return next((application for application, _ in votes.most_common() if application), None)


def _maker(path: Path) -> Application | None:
    text = b""
    with suppress(UnreadableFileError), opened(path) as file:
        text = file.whole() if is_sidecar(path.name) else b"".join(Blocks(file).xmp)
    named = (name for name, marks in _MARKS if all(mark in text for mark in marks))
    return next(named, None)
