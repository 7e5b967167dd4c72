"""From the many keyword fields of one file to its tags."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from kintag.errors import UnreadableFileError
from kintag.photos import xmp
from kintag.photos.formats import PHOTO_SUFFIXES
from kintag.photos.span import noting
from kintag.tags.hierarchy import SEPARATOR, join, leaf, levels
from kintag.tags.spelling import key, tidy
from kintag.tags.tag_list import MAX_TAG_LENGTH, MAX_TAGS

_REMEMBERED = 1 << 15

# Stands for a slash inside a keyword, in the fields where a slash separates levels.
LOOK_ALIKE_SLASH = "∕"
_TO_SLASH = str.maketrans(dict.fromkeys(LOOK_ALIKE_SLASH + "⁄／⧸", "/"))

# In this letter case only: `Auto|BMW` is someone's own.
_MACHINE_PREFIXES = ("darktable|", "auto|", "auto/", "st|")
_DARKTABLE_WORDS = {"changed", "exported", "format", "local-copy", "printed", "style"}
_DARKTABLE_LEAVES = _DARKTABLE_WORDS | {suffix[1:] for suffix in PHOTO_SUFFIXES}

# ACDSee's field is XML, yet applications write `R&B` into it as it is.
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)")

# What applications have put into IPTC, which holds 64 bytes a keyword.
_IPTC_ENCODINGS = ("utf-8", "ascii", "cp1252", "cp1250", "cp1251", "mac-roman", "cp932", "gbk")
_NEARLY_FULL_BYTES = 60
MAX_CATEGORY_CHARACTERS = 1_000_000

SortedTags = tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]


def read_tags(
    properties: xmp.Properties, older_fields: Sequence[Sequence[str]], damage: list[str]
) -> SortedTags:
    """The user's own tags, the machine tags, and those of the latter that are Kintag's.

    `older_fields` holds the keywords of XPKeywords and of IPTC, the more faithful first.
    """

    def field(name: str) -> list[str]:
        return _within_limits(properties.texts(name), damage) if properties.has(name) else []

    flat = field(xmp.DC + "subject")
    lightroom = field(xmp.LIGHTROOM + "hierarchicalSubject")
    piped = lightroom + field(xmp.MEDIAPRO + "CatalogSets")
    if categories := properties.texts(xmp.ACDSEE + "categories"):
        with noting(damage):
            piped += _within_limits(_categories(categories), damage)
    digikam = _split_at_slashes(field(xmp.DIGIKAM + "TagsList"), piped, flat)
    microsoft = _split_at_slashes(field(xmp.MICROSOFT + "LastKeywordXMP"), piped + digikam, flat)
    keywords = piped + digikam + flat + microsoft
    for words in filter(any, older_fields):
        keywords += without_twins(_within_limits(words, damage), keywords)
    keywords = _within_limits(distinct(keywords), damage)
    return _sort_out(keywords, lightroom or digikam, field(xmp.KINTAG + "Unreviewed"))


def distinct(tags: Iterable[str]) -> tuple[str, ...]:
    """The tags in the order of their keys, each in the spelling that came first."""
    tags = list(tags)[::-1]
    spellings = dict(zip(map(key, tags), tags, strict=True))
    return tuple(map(spellings.__getitem__, sorted(spellings)))


def explained_by(tags: Iterable[str]) -> set[str]:
    """The keys of the flat words that are levels of the paths among `tags`."""
    return {level for tag in tags if SEPARATOR in tag for level in levels(key(tag))}


def _within_limits(words: Sequence[str], damage: list[str]) -> list[str]:
    if len(words) > MAX_TAGS:
        damage.append(f"its keywords are over the limit of {MAX_TAGS:,} and were left out")
        return []
    short = [word for word in words if len(word) <= MAX_TAG_LENGTH]
    if len(short) < len(words):
        damage.append(f"a keyword over the limit of {MAX_TAG_LENGTH:,} characters was left out")
    return [tag for word in short if (tag := as_tag(word))]


# A library has few keywords, in many fields of many files.
@lru_cache(_REMEMBERED)
def as_tag(word: str) -> str:
    """A keyword as a tidy tag."""
    return tidy(word.replace("\0", ""))


def _sort_out(
    keywords: Sequence[str], assigned: Sequence[str], unreviewed: Sequence[str]
) -> SortedTags:
    """Fold flat words into paths, and part the user's tags from the machines'.

    A word that the main hierarchical field lists on its own is `assigned`, not a copy of a level.
    """
    present = {key(tag) for tag in keywords}
    assigned_keys = {key(tag) for tag in assigned}
    # An export can flatten an unreviewed path, but its leaf still gives it away.
    unreviewed = [tag for tag in unreviewed if {key(tag), key(leaf(tag))} & present]
    foreign = [tag for tag in keywords if tag.startswith(_MACHINE_PREFIXES)]
    machine = unreviewed + foreign
    folded = explained_by([*keywords, *machine]) - assigned_keys
    folded |= {levels(tag)[0] for tag in foreign}
    if "darktable" in present and present & _DARKTABLE_WORDS:
        leaked = {"darktable", *_DARKTABLE_LEAVES} - folded
        machine += [tag for tag in keywords if key(tag) in leaked]
    hidden = folded | {key(tag) for tag in machine}
    own = distinct(tag for tag in keywords if key(tag) not in hidden)
    return own, distinct(machine), distinct(unreviewed)


def parse_categories(document: str) -> xmp.Element:
    """The root of ACDSee's XML."""
    if len(document) > MAX_CATEGORY_CHARACTERS:
        raise UnreadableFileError(
            f"its ACDSee categories are over the limit of {MAX_CATEGORY_CHARACTERS:,} characters"
        )
    try:
        return xmp.parse_xml(_BARE_AMPERSAND.sub("&amp;", document.strip()).encode())
    except UnreadableFileError as error:
        raise UnreadableFileError("its ACDSee categories are damaged") from error


def category_path(category: xmp.Element) -> str:
    """The tag that one of ACDSee's categories stands for."""
    line = [category, *category.iterancestors("Category")]
    return join(level.text or "" for level in reversed(line))


def _categories(documents: Iterable[str]) -> list[str]:
    """The assigned paths in ACDSee's XML, as far as it takes to see that they pass a limit."""
    paths = (
        category_path(category)[: MAX_TAG_LENGTH + 1]
        for document in documents
        for category in parse_categories(document).iter("Category")
        if category.get("Assigned") == "1"
    )
    return list(islice(paths, MAX_TAGS + 1))


@lru_cache(_REMEMBERED)
def slashed(tag: str) -> str:
    """What a tag shares with every way of writing it in a field of slashes."""
    return tidy(key(tag).translate(_TO_SLASH).replace("/", SEPARATOR))


def _split_at_slashes(
    entries: Sequence[str], paths: Sequence[str], flat: Sequence[str]
) -> list[str]:
    """Entries as paths. The other fields decide whether `AC/DC` is one level or two."""
    if not entries:
        return []
    known = {slashed(tag): tag for tag in [*flat, *reversed(paths)]}
    return [tag for entry in entries if (tag := known.get(slashed(entry)) or _split(entry, known))]


def _split(entry: str, known: dict[str, str]) -> str:
    parts = entry.split("/")
    for depth in range(1, min(len(parts) - 1, 16)):
        word = known.get(slashed(join(parts[depth:])))
        if word and SEPARATOR not in word:
            parts[depth:] = [word]
            break
    return tidy(join(parts).replace(LOOK_ALIKE_SLASH, "/"))


def without_twins(words: Sequence[str], keywords: Sequence[str]) -> list[str]:
    """The `words` that are no copy of one of the `keywords`, be it whole, garbled or cut off."""
    if not words:
        return []
    originals = {*keywords, *(level for tag in keywords for level in levels(tag))}
    exact = {key(original) for original in originals}
    words = [word for word in words if key(word) not in exact]
    if not words:
        return []
    twins = {_comparable(twin) for original in originals for twin in _twins(original)}
    ordered = sorted(twins)

    def is_twin(word: str) -> bool:
        start = _comparable(word)
        if len(word.encode()) < _NEARLY_FULL_BYTES:
            return start in twins
        place = bisect_left(ordered, start)
        return place < len(ordered) and ordered[place].startswith(start)

    return [word for word in words if not is_twin(word)]


def _comparable(word: str) -> str:
    return key(tidy(word.replace("\ufffd", "")))


def _twins(keyword: str) -> Iterator[str]:
    """What `keyword` can turn into on its way through an older field."""
    yield keyword
    yield keyword.replace(SEPARATOR, "/")
    yield from keyword.split(";")
    if keyword.isascii():
        return
    yield "".join(_nearest_western(letter) for letter in keyword)
    for encoding in _IPTC_ENCODINGS:
        data = keyword.encode(encoding, "replace")
        for misreading in ("cp1252", "latin-1", "utf-8"):
            yield data.decode(misreading, "ignore")


def _nearest_western(letter: str) -> str:
    """Windows drops the accents that its code page lacks."""
    with suppress(UnicodeEncodeError):
        return letter.encode("cp1252").decode("cp1252")
    return unicodedata.normalize("NFD", letter)[0]
