"""A text file of tags: one a line, or Lightroom's indented keyword export."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from kintag.errors import KintagError, cause_of
from kintag.tags.encoding import decode_text
from kintag.tags.hierarchy import join, levels
from kintag.tags.spelling import key, tidy

MAX_BYTES = 16 << 20
MAX_LEVELS = 64
MAX_TAG_LENGTH = 1000
MAX_TAGS = 5000
"""Of one photo."""
MAX_CHARACTERS = 64_000_000
"""Of a list's tags, each spelled out with the levels above it."""

_TAB_WIDTH = 4


def read_tag_list(path: Path, *, may_be_empty: bool = False) -> list[str]:
    """The distinct tags in the file, tidy and in its order.

    An indented line lies under the last line that is indented less. `{Synonyms}` are left out, and
    `[Categories]` stay as levels of the tags under them without being tags themselves.
    """
    try:
        tags: dict[str, str] = {}
        for tag in _parse(_read_text(path).splitlines()):
            tags.setdefault(key(tag), tag)
        if not (tags or may_be_empty):
            raise KintagError("it holds no tags. Write one tag a line")
    except (OSError, KintagError) as error:
        cause = cause_of(error) if isinstance(error, OSError) else error
        raise KintagError(f"Cannot read the tag list {path}: {cause}.") from error
    return list(tags.values())


def _read_text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise KintagError(f"it is over the limit of {MAX_BYTES >> 20} MB")
    text = decode_text(data, ("utf_8", "utf_16", "cp1252"))
    if text is None or "\0" in text:
        raise KintagError("it is not plain text. Save it as text in UTF-8, one tag a line")
    return text


def _parse(lines: Iterable[str]) -> Iterator[str]:
    above: list[tuple[int, str]] = []
    characters = 0
    for number, line in enumerate(lines, 1):
        name = line.strip()
        if not tidy(name) or (name.startswith("{") and name.endswith("}")):
            continue
        indent = len(line[: len(line) - len(line.lstrip())].expandtabs(_TAB_WIDTH))
        while above and above[-1][0] >= indent:
            above.pop()
        is_category = name.startswith("[") and name.endswith("]")
        above.append((indent, name[1:-1] if is_category else name))
        tag = tidy(join(level for _, level in above))
        if max(len(above), len(levels(tag))) > MAX_LEVELS:
            raise KintagError(f"line {number} is nested over the limit of {MAX_LEVELS} levels")
        if len(tag) > MAX_TAG_LENGTH:
            raise KintagError(
                f"line {number} is over the limit of {MAX_TAG_LENGTH:,} characters. "
                "Write one tag a line"
            )
        characters += len(tag)
        if characters > MAX_CHARACTERS:
            raise KintagError(f"its tags are over the limit of {MAX_CHARACTERS:,} characters")
        if not is_category:
            yield tag
