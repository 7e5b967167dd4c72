"""A change to a file's tags, and what it means for each of its keyword fields."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from kintag.photos import xmp
from kintag.photos.keywords import (
    LOOK_ALIKE_SLASH,
    as_tag,
    category_path,
    parse_categories,
    slashed,
    without_twins,
)
from kintag.photos.metadata import Fields, Metadata, interpret, read_fields
from kintag.photos.span import Span
from kintag.photos.writing.packet import Packet
from kintag.photos.writing.refusal import UnwritableFileError
from kintag.tags.hierarchy import leaf, levels
from kintag.tags.spelling import key, tidy

UNREVIEWED = xmp.KINTAG + "Unreviewed"
_CATEGORIES = xmp.ACDSEE + "categories"


def keys(tags: Iterable[str]) -> set[str]:
    """The keys of tidy tags."""
    return set(map(key, tags))


def without(tags: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    """The `tags` that are not among the `others`, in any spelling."""
    left_out = keys(others) if tags and others else None
    return tuple([tag for tag in tags if key(tag) not in left_out] if left_out else tags)


def among(tags: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    """The `tags` that are among the `others`, in any spelling."""
    wanted = keys(others) if tags and others else None
    return tuple([tag for tag in tags if key(tag) in wanted]) if wanted else ()


@dataclass(frozen=True)
class Edit:
    """The tags to `add` to every field that lacks them, and those to `remove` from all.

    Afterwards just the tags in `unreviewed` are marked as such. Any other keyword stays as it is.
    """

    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()
    unreviewed: tuple[str, ...] = ()


class Reading(NamedTuple):
    """What a file says, and which of its tags are `intact`."""

    metadata: Metadata
    intact: tuple[str, ...]

    @classmethod
    def of(cls, fields: Fields) -> "Reading":
        """Interpret a file's fields."""
        said = interpret(fields)
        return cls(said, intact(said.tags + said.unreviewed, fields.properties))


class Edited(NamedTuple):
    """A file's new content, and how it reads back."""

    data: bytes
    reading: Reading


def read_back(data: bytes, name: str) -> Reading:
    """Read the content of the file called `name`."""
    return Reading.of(read_fields(Span.of(data), name))


class _Field(NamedTuple):
    name: str
    kind: str
    spell: Callable[[str], str]
    """A tag as an item of this field."""
    compare: Callable[[str], str]
    """What all the spellings of an item share."""


@lru_cache(1 << 14)
def _plain(item: str) -> str:
    return key(as_tag(item))


@lru_cache(1 << 14)
def _with_slashes(tag: str) -> str:
    return "/".join(levels(tag.replace("/", LOOK_ALIKE_SLASH)))


def _slashed(item: str) -> str:
    return slashed(as_tag(item))


_SUBJECT = _Field(xmp.DC + "subject", "Bag", leaf, _plain)
_HIERARCHY = _Field(xmp.LIGHTROOM + "hierarchicalSubject", "Bag", str, _plain)
_TAGS_LIST = _Field(xmp.DIGIKAM + "TagsList", "Seq", _with_slashes, _slashed)
_MAIN_FIELDS = (_SUBJECT, _HIERARCHY, _TAGS_LIST)
_OTHER_FIELDS = (
    _Field(xmp.MICROSOFT + "LastKeywordXMP", "Bag", _with_slashes, _slashed),
    _Field(xmp.MEDIAPRO + "CatalogSets", "Bag", str, _plain),
)
KEYWORD_FIELDS = (*(f.name for f in _MAIN_FIELDS + _OTHER_FIELDS), _CATEGORIES, UNREVIEWED)


class Keywords:
    """An `edit` as it falls on a file that says `before`."""

    def __init__(self, edit: Edit, before: Metadata) -> None:
        self._edit, self._before = edit, before
        self._kept = without((*edit.add, *before.tags, *before.machine_tags), edit.remove)
        # The levels of a path lie among the flat words, and would be tags once the path is gone.
        self._dropped = edit.remove and without(_with_levels(edit.remove), _with_levels(self._kept))

    def apply(self, packet: Packet) -> None:
        """Change the three main fields, the mark, and any other keyword field that is there."""
        present = (field for field in _OTHER_FIELDS if packet.properties.has(field.name))
        for field in (*_MAIN_FIELDS, *present):
            self._change(packet, field)
        for document in packet.properties.texts(_CATEGORIES)[:1]:
            self._change_categories(packet, document)
        marked = keys(self._edit.unreviewed)
        added = without(self._edit.unreviewed, map(tidy, packet.properties.texts(UNREVIEWED)))
        packet.change_list(UNREVIEWED, "Bag", lambda item: _plain(item) not in marked, added)

    def older_field(self, words: Sequence[str]) -> tuple[list[bool], list[str]]:
        """For IPTC or XPKeywords: whether each of its `words` goes, and the words to append."""

        def copies(word: str, tags: Sequence[str]) -> bool:
            return bool(tags) and not without_twins([tidy(word)], tags)

        going = [copies(w, self._edit.remove) and not copies(w, self._kept) for w in words]
        staying = [word for word, goes in zip(words, going, strict=True) if not goes]
        leaves = {key(leaf(tag)): leaf(tag) for tag in self._edit.add}.values()
        return going, [new for new in leaves if not any(copies(w, [new]) for w in staying)]

    def check(self, after: Metadata) -> None:
        """Refuse a result that does not read back as intended."""
        edit, before = self._edit, self._before
        wrong = (
            without(edit.add, after.tags + after.machine_tags)
            + among(edit.remove, after.tags + after.unreviewed)
            + without(after.unreviewed, edit.unreviewed)
            + without(after.tags, before.tags + edit.add + before.machine_tags)
        )
        if lost := without(before.tags, after.tags + edit.remove):
            wrong += without(lost, _with_levels(after.tags + after.machine_tags))
        if wrong:
            raise UnwritableFileError(f"the tag {wrong[0]} would not read back as it was written")
        if after.damage not in (None, before.damage):
            raise UnwritableFileError(f"after writing, {after.damage}")

    def _change(self, packet: Packet, field: _Field) -> None:
        # A flat tag that goes stays as a flat word while it is a level of another.
        gone = self._dropped if field is _SUBJECT else (*self._dropped, *self._edit.remove)
        going = set(map(field.compare, gone))
        if going:
            going -= set(map(field.compare, self._kept))
        there = set(map(field.compare, packet.properties.texts(field.name)))
        items = {field.compare(item): item for item in map(field.spell, self._edit.add)}
        added = [item for compared, item in items.items() if compared not in there]
        packet.change_list(
            field.name, field.kind, lambda item: bool(going) and field.compare(item) in going, added
        )

    def _change_categories(self, packet: Packet, document: str) -> None:
        root = parse_categories(document)
        unchanged = etree.tostring(root)
        going = keys((*self._dropped, *self._edit.remove))
        for category in reversed(list(root.iter("Category"))):
            if _plain(category_path(category)) in going:
                category.set("Assigned", "0")
        for tag in self._edit.add:
            _category(root, tag).set("Assigned", "1")
        if etree.tostring(root) != unchanged:
            for category in reversed(list(root.iter("Category"))):
                parent = category.getparent()
                if parent is not None and not len(category) and category.get("Assigned") != "1":
                    parent.remove(category)
            packet.set_text(_CATEGORIES, etree.tostring(root, encoding="unicode"))


def intact(tags: Iterable[str], properties: xmp.Properties, flat: bool = True) -> tuple[str, ...]:
    """Those of the `tags`, once written to all three main fields, that no application took out.

    Applications edit only the fields that they know, and leave the others stale. A field that is
    missing altogether says nothing, except that Lightroom and darktable drop their two fields
    along with the last keyword. Unless `flat`, `dc:subject` has no say.
    """
    present = [field for field in _MAIN_FIELDS if properties.has(field.name)]
    tags = tags if present and present != [_TAGS_LIST] else ()
    for field in present:
        if field is _SUBJECT and not flat and _HIERARCHY in present:
            continue
        there = set(map(field.compare, properties.texts(field.name)))
        tags = [tag for tag in tags if field.compare(field.spell(tag)) in there]
    return tuple(tags)


def has_main_fields(properties: xmp.Properties) -> bool:
    """Whether all three main fields are there."""
    return all(properties.has(field.name) for field in _MAIN_FIELDS)


def lost_tags_list(properties: xmp.Properties) -> bool:
    """Whether an application that keeps the fields of others has taken `digiKam:TagsList` away."""
    return properties.has(UNREVIEWED) and not properties.has(_TAGS_LIST.name)


def _with_levels(tags: Iterable[str]) -> list[str]:
    return [word for tag in tags for word in (tag, *levels(tag))]


def _category(root: xmp.Element, tag: str) -> xmp.Element:
    """The category for `tag`, which is made if need be."""
    for level in levels(tag):
        found = (c for c in root.iterchildren("Category") if _plain(c.text or "") == key(level))
        child = next(found, None)
        if child is None:
            child = etree.SubElement(root, "Category", Assigned="0")
            child.text = level
        root = child
    return root
