"""IPTC's older, binary records."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kintag.errors import UnreadableFileError
from kintag.photos.span import Span, noting
from kintag.tags.encoding import decode_text

Dataset = tuple[int, int]

KEYWORDS: Dataset = (2, 25)
DATE: Dataset = (2, 55)
TIME: Dataset = (2, 60)
BY_LINE: Dataset = (2, 80)
_CHARACTER_SET: Dataset = (1, 90)
_UTF_8 = b"\x1b%G"
MAX_DATASETS = 100_000


class Iptc:
    """The datasets of a file's IPTC blocks, as far as those are intact."""

    def __init__(self, blocks: Iterable[bytes], damage: list[str]) -> None:
        self._values: dict[Dataset, list[bytes]] = defaultdict(list)
        self._count = 0
        for block in blocks:
            with noting(damage):
                self._add(block)

    def _add(self, block: bytes) -> None:
        span, offset = Span.of(block), 0
        while block[offset : offset + 1] == b"\x1c":
            self._count += 1
            if self._count > MAX_DATASETS:
                raise UnreadableFileError(f"its IPTC is over the limit of {MAX_DATASETS:,} fields")
            record, number, size = span.unpack(">xBBH", offset)
            offset += 5
            if size & 0x8000:
                width = size & 0x7FFF
                size, offset = int.from_bytes(span.read(offset, width)), offset + width
            self._values[record, number].append(span.read(offset, size).rstrip(b"\0"))
            offset += size
        if not offset and block.strip(b"\0"):
            raise UnreadableFileError("its IPTC is damaged")

    @property
    def marked_utf_8(self) -> bool:
        """Whether the records say that their text is UTF-8."""
        return _UTF_8 in self._values[_CHARACTER_SET]

    def values(self, dataset: Dataset) -> list[bytes]:
        """Every value of `dataset`, as it is stored."""
        return self._values[dataset]

    def all_text(self) -> bytes:
        """The values of all the datasets that hold text, run together."""
        return b" ".join(b" ".join(v) for (r, n), v in self._values.items() if r == 2 and n < 200)

    def texts(self, dataset: Dataset) -> list[str]:
        """Every value of `dataset`."""
        values = self._values[dataset]
        if self.marked_utf_8 or dataset in (DATE, TIME):
            # The length limit can cut the last character in two.
            return [value.decode(errors="ignore") for value in values]
        return unmarked_texts(values)


def unmarked_texts(values: Sequence[bytes]) -> list[str]:
    """Text that does not say whether it is UTF-8 or Windows-1252."""
    if not any(values):
        return []
    text = decode_text(b"\n".join(values), ("utf_8", "cp1252"))
    return text.split("\n") if text else []
