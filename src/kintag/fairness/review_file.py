"""The paper's assessors as a file: Kintag proposes merges and removals, and the user overrules.

The file is CSV with the columns `verdict`, `tag` and `into`. Where it is silent, the default holds.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from pathlib import Path

from kintag.fairness.review_rows import Row, read_rows, write_rows
from kintag.tags.kinds import unseen_kind
from kintag.tags.spelling import key
from kintag.tags.synonyms import FEWEST_PROPOSALS, TAGS_A_PROPOSAL, Pair, synonym_pairs

MOST_JUDGED = 50_000
MOST_LISTED = 1000
"""As many tags as the paper's assessors read."""
BY_REVIEW = "review"
"""The reason for a merge or a removal that only the file asks for."""
_TAGS_AN_OFFER = 8


@dataclass(frozen=True)
class Verdicts:
    """What becomes of a collection's tags. A tag may be both merged and dropped."""

    merged: Mapping[str, str]
    """For the key of each tag that gives way to another, the tag that stands for its group."""
    dropped: Mapping[str, str]
    """For the key of each tag to leave out, why: an `UnseenKind`, or `review`."""
    pairs: Sequence[Pair]
    """The merged pairs and then the offered ones, best first, with the verdicts that hold."""
    unlisted: Sequence[str] = ()
    """Common tags that are merged or dropped by default, as an existing file does not name them."""

    @property
    def offered(self) -> list[Pair]:
        """The pairs that stay apart unless the file merges them."""
        return [pair for pair in self.pairs if not pair.merge]


def verdicts_for(
    counts: Mapping[str, int],
    path: Path | None,
    *,
    places: Collection[str] = (),
    judged: int = MOST_JUDGED,
    listed: int = MOST_LISTED,
) -> Verdicts:
    """The verdicts on tags, given with how common each is.

    The `judged` commonest tags get default verdicts; `places` are known to be places by other
    evidence. A file at `path` is obeyed and never changed. If there is none, the proposals for the
    `listed` commonest tags are written there.
    """
    rows = read_rows(path) if path and path.exists() else None
    tags = commonest(counts, judged)
    kinds = {tag: kind for tag in tags if (kind := unseen_kind(tag) or (tag in places and "place"))}
    # Tags that stay come first, so that they stand for their groups.
    pairs = synonym_pairs(sorted(tags, key=kinds.__contains__))
    proposals = _proposals(tags[:listed], pairs, kinds, counts)
    if path and rows is None:
        write_rows(path, proposals)
    spellings = {key(tag): tag for tag in counts}
    rows = [row.respelled(spellings) for row in rows] if rows is not None else proposals
    pairs = _overruled(pairs, rows)
    merged = _groups(pair for pair in pairs if pair.merge)
    named = {row.subject for row in rows} | {frozenset([key(row.tag)]) for row in rows}
    return Verdicts(
        {tag: head for tag, head in merged.items() if tag in spellings},
        _dropped(kinds, rows, merged),
        [p for p in pairs if p.first in counts and p.second in counts],
        [r.tag for r in proposals if r.verdict != "keep" and r.subject not in named],
    )


def commonest(counts: Mapping[str, int], size: int) -> list[str]:
    """The `size` tags with the highest counts; ties go to the first in sort order."""
    return nsmallest(size, counts, key=lambda tag: (-counts[tag], tag))


def _proposals(
    tags: Sequence[str], pairs: Sequence[Pair], kinds: Mapping[str, str], counts: Mapping[str, int]
) -> list[Row]:
    """Every default merge and removal among `tags`, and as many offers as there is room for."""
    shown = set(tags)
    merges, offers = [], []
    for pair in pairs:
        if pair.first in shown and pair.second in shown:
            row = Row("merge", pair.second, pair.first, pair.kind, counts[pair.second])
            if pair.merge:
                merges.append(row)
            elif pair.first not in kinds and pair.second not in kinds:
                offers.append(row._replace(verdict="keep"))
    drops = [Row("drop", tag, "", kinds[tag], counts[tag]) for tag in tags if tag in kinds]
    room = len(tags) // TAGS_A_PROPOSAL - len(merges) - len(drops) // 2
    # A removal is quicker to read than a pair. Raw Flickr tags fill the room with removals alone,
    # and then some offers are still worth reading.
    fewest = max((len(tags) - len(drops)) // _TAGS_AN_OFFER, FEWEST_PROPOSALS)
    return [*merges, *offers[: max(room, fewest)], *drops]


def _overruled(pairs: Sequence[Pair], rows: Sequence[Row]) -> list[Pair]:
    """`pairs` with the file's verdicts, and the pairs that only the file has."""
    judged = {frozenset((key(pair.first), key(pair.second))): pair for pair in pairs}
    for row in rows:
        if row.into:
            pair = judged.get(row.subject) or Pair(row.into, row.tag, "synonym", 1.0, False)
            merge = row.verdict == "merge"
            judged[row.subject] = pair._replace(first=row.into, second=row.tag, merge=merge)
    return sorted(judged.values(), key=lambda pair: not pair.merge)


def _groups(pairs: Iterable[Pair]) -> dict[str, str]:
    """For the key of each tag that is merged into another, where the merges lead."""
    into: dict[str, str] = {}

    def head(tag: str) -> str:
        while key(tag) in into:
            tag = into[key(tag)]
        return tag

    for pair in pairs:
        first, second = head(pair.first), head(pair.second)
        if key(first) != key(second):
            into[key(second)] = first
    return {tag: head(tag) for tag in into}


def _dropped(
    kinds: Mapping[str, str], rows: Sequence[Row], merged: Mapping[str, str]
) -> dict[str, str]:
    """The removals after the file's say. A tag goes with the one that it is merged into."""
    defaults = {key(tag): kind for tag, kind in kinds.items()}
    verdicts = {key(row.tag): row.verdict for row in rows if not row.into}
    # Whoever merges a tag into another means to use it.
    verdicts = {key(row.tag): "merge" for row in rows if row.verdict == "merge"} | verdicts
    dropped = {tag: kind for tag, kind in defaults.items() if tag not in verdicts}
    dropped |= {tag: defaults.get(tag, BY_REVIEW) for tag in verdicts if verdicts[tag] == "drop"}
    for tag, head in merged.items():
        if key(head) in dropped and verdicts.get(tag) != "keep":
            dropped.setdefault(tag, dropped[key(head)])
    return dropped
