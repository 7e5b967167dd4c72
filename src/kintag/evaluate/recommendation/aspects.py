"""Aspects, the groups of one photo's tags that say the same thing, and the file that holds them.

The file is JSON Lines, a line a photo:
`{"format": 1, "id": "p1", "aspects": [["nyc", "newyork"], ["taxi"]], "source": "crowd"}`.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from kintag.arrays import Mask
from kintag.collection.read import naming
from kintag.collection.table import Collection
from kintag.drafts import drafting
from kintag.errors import KintagError
from kintag.tags.encoding import decode_text
from kintag.tags.spelling import key, tidy

FORMAT = 1
MAX_BYTES = 1 << 30

Source = Literal["crowd", "simulated", "automatic"]

_EXAMPLE = '{"id": "p1", "aspects": [["nyc", "newyork"], ["taxi"]]}'


@dataclass(frozen=True)
class Aspects:
    """One photo's tags in groups, and who grouped them: people, simulated workers or a rule."""

    groups: list[list[str]]
    source: Source = "crowd"


def automatic_aspects(
    collection: Collection, photos: Mask | None = None, column: str = "tags"
) -> dict[str, Aspects]:
    """Aspects for the tagged ones of `photos`, or of all, by id, from names and use alone.

    They join the spellings, plurals, synonyms, abbreviations and translations that the whole
    collection shows. People also join tags that only refer to one thing, such as `rex` and `dog`.
    """
    # Reading and writing aspects should not wait for the recommenders to be imported.
    from kintag.recommend.history import History
    from kintag.recommend.variants import variant_groups

    history = History.of(collection, column=column)
    numbers = variant_groups(history).tolist()
    chosen = collection if photos is None else collection[photos]
    aspects = {}
    for photo, tags in zip(chosen.photos["id"], chosen.tags(column), strict=True):
        groups: dict[int, list[str]] = {}
        for tag in tags or []:
            groups.setdefault(numbers[history.vocabulary.column(tag)], []).append(tag)
        if groups:
            aspects[photo] = Aspects(list(groups.values()), "automatic")
    return aspects


def check_aspects(aspects: Mapping[str, Aspects], collection: Collection, column: str) -> list[str]:
    """Refuse aspects that were made for other photos. Gives warnings about smaller differences."""
    listed = collection[collection.photos["id"].is_in(list(aspects)).to_numpy()]
    changed = []
    for photo, tags in zip(listed.photos["id"], listed.tags(column), strict=True):
        own = set(map(key, tags or []))
        grouped = {key(tag) for group in aspects[photo].groups for tag in group}
        if grouped and own.isdisjoint(grouped):
            raise KintagError(
                f"The aspects of the photo {photo!r} hold none of its tags. "
                "Give those that were made for this collection and column, or remove that line."
            )
        if grouped - own:
            changed.append(photo)
    warnings = []
    if absent := sorted(aspects.keys() - set(listed.photos["id"])):
        warnings.append(
            "Photos with aspects that are not among the collection's tagged ones, and so are not "
            f"tested: {len(absent):,}, such as {absent[0]!r}."
        )
    if changed:
        warnings.append(
            "Photos whose aspects hold tags that they lack, which earn nothing: "
            f"{len(changed):,}, such as {changed[0]!r}."
        )
    return warnings


def write_aspects(path: Path, aspects: Mapping[str, Aspects]) -> None:
    """Store each photo's aspects under its id."""
    with drafting(path) as draft, draft.open("w", encoding="utf-8") as file:
        for photo, found in aspects.items():
            line = {"format": FORMAT, "id": photo, "aspects": found.groups, "source": found.source}
            file.write(json.dumps(line, ensure_ascii=False) + "\n")


def read_aspects(path: Path) -> dict[str, Aspects]:
    """Each photo's aspects, by its id. A line without a `source` counts as people's work."""
    aspects: dict[str, Aspects] = {}
    with naming(path):
        for place, record in _records(_text(path)):
            try:
                photo, found = _parse(record)
                if aspects.setdefault(photo, found) != found:
                    raise KintagError(f"gives the photo {photo!r} other aspects than before.")
            except KintagError as error:
                raise KintagError(f"{place} {error}") from None
        if not aspects:
            raise KintagError(f"It holds no aspects. Write a line a photo, like {_EXAMPLE}.")
    return aspects


def _text(path: Path) -> str:
    if not path.is_file():
        raise KintagError("There is no such file.")
    if path.stat().st_size > MAX_BYTES:
        raise KintagError(f"It is over the limit of {MAX_BYTES >> 30} GB.")
    text = decode_text(path.read_bytes(), ("utf_8", "utf_16", "cp1252"))
    if text is None:
        raise KintagError("It is not text. Save it as JSON Lines in UTF-8.")
    return text


def _records(text: str) -> Iterator[tuple[str, object]]:
    """What each line holds, or each item if the file is one JSON list; and where that is."""
    if isinstance(items := _decode(text), list):
        yield from ((f"Item {number}", item) for number, item in enumerate(items, 1))
    else:
        lines = enumerate(re.split(r"\r\n?|\n", text), 1)
        yield from ((f"Line {number}", _decode(line)) for number, line in lines if line.strip())


def _decode(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _parse(record: object) -> tuple[str, Aspects]:
    match record:
        case {"format": version} if version not in (FORMAT, str(FORMAT), None):
            advice = "Upgrade Kintag." if str(version).isdecimal() else "Correct it."
            raise KintagError(f"has format {version}, and this Kintag reads {FORMAT}. {advice}")
        case {"id": str() | int() as photo, "aspects": list() as groups, **rest}:
            return str(photo), Aspects(_groups(groups), _source(rest.get("source")))
    raise KintagError(f"should be JSON like {_EXAMPLE}.")


def _source(written: object) -> Source:
    sources: tuple[Source, ...] = get_args(Source)
    for source in sources:
        if source == key(tidy(str(written or "crowd"))):
            return source
    raise KintagError(f"has the source {written!r}, not crowd, simulated or automatic.")


def _groups(written: list[Any]) -> list[list[str]]:
    if not all(isinstance(g, list) and all(isinstance(t, str | int) for t in g) for g in written):
        raise KintagError(f"should have its aspects as lists of tags, like {_EXAMPLE}.")
    groups = [[tidied for tag in group if (tidied := tidy(str(tag)))] for group in written]
    homes: dict[str, int] = {}
    for number, group in enumerate(groups):
        for tag in group:
            if homes.setdefault(key(tag), number) != number:
                raise KintagError(f"has {tag!r} in two aspects. Give each tag one.")
    return list(filter(None, groups))
