"""Which files are photos, by name, and which format each really has, by content."""

from typing import Literal

from kintag.errors import UnreadableFileError
from kintag.photos.span import Span

Format = Literal["JPEG", "PNG", "TIFF", "WebP", "AVIF", "HEIC", "RAW"]

SIDECAR_SUFFIX = ".xmp"
RAW_SUFFIXES = frozenset(
    {".3fr", ".arw", ".cr2", ".cr3", ".crw", ".dcr", ".dng", ".erf", ".fff", ".iiq", ".kdc"}
    | {".mef", ".mos", ".mrw", ".nef", ".nrw", ".orf", ".pef", ".raf", ".raw", ".rw2", ".rwl"}
    | {".sr2", ".srf", ".srw", ".x3f"}
)
# What a camera saves beside a RAW, the cheapest to decode first.
TWIN_SUFFIXES = (".jpg", ".jpeg", ".jpe", ".jfif", ".heic", ".heif", ".hif")
PHOTO_SUFFIXES = RAW_SUFFIXES | {*TWIN_SUFFIXES, ".png", ".tif", ".tiff", ".webp", ".avif"}

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
# Olympus and Panasonic change the signature and keep the structure.
TIFF_LIKE_SIGNATURES = (b"IIRO", b"IIRS", b"MMOR", b"IIU\0")
RAF_SIGNATURE = b"FUJIFILMCCD-RAW"


def suffix_of(name: str) -> str:
    """The extension of a file name in lower case, with its dot."""
    dot = name.rfind(".")
    return name[dot:].lower() if dot > 0 else ""


def is_sidecar(name: str) -> bool:
    """Whether a file's name is that of a sidecar."""
    return suffix_of(name) == SIDECAR_SUFFIX


def identify(file: Span, name: str) -> Format:
    """The format of `file`. Its `name` only tells RAW from TIFF, which look alike."""
    head = file.head(64)
    if head.startswith(b"\xff\xd8\xff"):
        return "JPEG"
    if head.startswith(b"\x89PNG\r\n\x1a\n"):
        return "PNG"
    if head.startswith(b"RIFF") and head[8:12] == b"WEBP":
        return "WebP"
    if head[4:8] == b"ftyp":
        brands = {head[at : at + 4] for at in range(8, min(int.from_bytes(head[:4]), 64), 4)}
        if b"crx " in brands:
            return "RAW"
        if brands & {b"avif", b"avis"}:
            return "AVIF"
        if brands & {b"heic", b"heix", b"hevc", b"hevx", b"mif1", b"msf1"}:
            return "HEIC"
    if suffix_of(name) in RAW_SUFFIXES or head.startswith((*TIFF_LIKE_SIGNATURES, RAF_SIGNATURE)):
        return "RAW"
    if head.startswith(TIFF_SIGNATURES):
        return "TIFF"
    raise UnreadableFileError("it is not a JPEG, PNG, TIFF, WebP, AVIF, HEIC or RAW image")
