"""Choosing each photo's suggestions from what the library has learned."""

import math
from collections.abc import Iterable
from functools import cache

import numpy as np

from kintag.library.barring import denied, implications, listed
from kintag.library.index import Entry
from kintag.library.knowledge import Knowledge
from kintag.library.results import Standing, Suggestion
from kintag.tags.spelling import key


class Suggester:
    """Suggests no tag that a photo has or was denied, nor one on the list of those `never` to."""

    def __init__(self, knowledge: Knowledge, never: Iterable[str]) -> None:
        self._knowledge = knowledge
        self._names = [report.tag for report in knowledge.tags]
        self.left_out = {knowledge.columns[path] for path in listed(knowledge.columns, never)}
        """The columns that the list rules out."""
        self._implied = cache(self._find_implied)
        self._denied = cache(self._find_denied)

    def confident(self, row: int, entry: Entry) -> tuple[Suggestion, ...]:
        """The photo's confident suggestions, best first."""
        columns, odds, confident = self._knowledge.by_photo.run(row)
        cells = confident.nonzero()[0]
        if not len(cells):
            return ()
        found = self._open(entry, zip(columns[cells].tolist(), odds[cells].tolist(), strict=True))
        # A more exact suggestion makes those that it implies redundant.
        redundant = {o for c, _ in found for o in self._implied(self._names[c]) if o != c}
        found.sort(key=lambda cell: -cell[1])
        return self._named(cell for cell in found if cell[0] not in redundant)

    def best(self, row: int, entry: Entry, top: int) -> tuple[Suggestion, ...]:
        """The photo's `top` suggestions, whatever their score."""
        columns, odds, _ = self._knowledge.by_photo.run(row)
        order = np.argsort(-odds.astype(np.float32), kind="stable")[: self._reach(entry, top)]
        cells = zip(columns[order].tolist(), odds[order].tolist(), strict=True)
        return self._named(self._open(entry, cells)[:top])

    def barred(self, entry: Entry) -> set[str]:
        """The keys of the tags that are not to be suggested for a photo."""
        return {key(self._names[column]) for column in self._needless(entry) | self.left_out}

    def standing(self, column: int) -> Standing:
        """A tag's standing, which the list overrules."""
        return "never" if column in self.left_out else self._knowledge.tags[column].standing

    def depth(self, entry: Entry, top: int) -> int:
        """How many of the best tags that the photo lacks are sure to hold `top` suggestions."""
        return self._reach(entry, top) - len(entry.tags)

    def _reach(self, entry: Entry, top: int) -> int:
        """The same among all its best tags, its own included."""
        return top + len(self.left_out) + len(self._needless(entry))

    def _open(self, entry: Entry, cells: Iterable[tuple[int, float]]) -> list[tuple[int, float]]:
        needless = self._needless(entry)
        return [cell for cell in cells if cell[0] not in needless and cell[0] not in self.left_out]

    def _needless(self, entry: Entry) -> set[int]:
        implied = map(self._implied, entry.tags)
        return set().union(*implied, *map(self._denied, entry.rejected))

    def _find_implied(self, tag: str) -> list[int]:
        """The columns that a photo with this tag has no need of."""
        columns = self._knowledge.columns
        return [columns[name] for name in implications(key(tag)) if name in columns]

    def _find_denied(self, tag: str) -> list[int]:
        """The columns that would bring back a tag that was rejected."""
        columns = self._knowledge.columns
        return [columns[path] for path in denied(columns, [tag])]

    def _named(self, cells: Iterable[tuple[int, float]]) -> tuple[Suggestion, ...]:
        return tuple(Suggestion(self._names[column], probability(odds)) for column, odds in cells)


def probability(log_odds: float) -> float:
    """A score to show, with digits enough to keep the order."""
    return float(f"{1 / (1 + math.exp(min(-log_odds, 700))):.6g}")
