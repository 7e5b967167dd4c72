"""Each tag's counts, and the tags that look wrong or missing."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from kintag.arrays import Floats, Integers
from kintag.library.barring import implications
from kintag.library.review.desk import Desk
from kintag.library.review.results import Doubt, Page, TagOverview
from kintag.library.suggest import probability

_WRONG = -2.0
"""The log-odds, with its own tags held out, below which a photo seems not to show a tag."""
_LEAST_RECALL = 0.5


class _Doubts(NamedTuple):
    """A tag looks wrong where the log-odds are negative, and missing elsewhere."""

    rows: Integers
    odds: Floats


class Overview:
    """Works out each tag once, and again only after a decision that bears on it."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._known: dict[str, tuple[TagOverview, _Doubts]] = {}

    def forget(self, decided: Iterable[str]) -> None:
        """Work out afresh the tags that decisions on these paths bear on."""
        decided = set(decided)
        above = {implied for path in decided for implied in implications(path)}
        self._known = {
            path: known
            for path, known in self._known.items()
            if path not in above and decided.isdisjoint(implications(path))
        }

    def tags(self) -> list[TagOverview]:
        """All tags, each after those above it."""
        desk = self._desk
        parents = {implied for path in desk.names for implied in implications(path)[2:]}
        learned = desk.catalog.knowledge.columns
        paths = [p for p in desk.names if p in learned or p not in parents or desk.answers.get(p)]
        return [self._of(path)[0] for path in sorted(paths, key=lambda path: path.split("|"))]

    def doubts(self, path: str | None, offset: int, limit: int) -> Page[Doubt]:
        """The doubts about one tag, or about all, the strongest first."""
        desk = self._desk
        paths = [path] if path else list(desk.names)
        found = [self._of(each)[1] for each in paths]
        rows, odds = map(np.concatenate, zip(*found, strict=True))
        owners = np.repeat(np.arange(len(paths)), [len(each.rows) for each in found])
        doubts = [
            Doubt(
                desk.card(rows[i], probability(float(odds[i]))),
                desk.names[paths[owners[i]]],
                "wrong" if odds[i] <= _WRONG else "missing",
            )
            for i in np.argsort(-np.abs(odds), kind="stable")[offset : offset + limit]
        ]
        return Page(doubts, len(rows))

    def _of(self, path: str) -> tuple[TagOverview, _Doubts]:
        if path not in self._known:
            self._known[path] = self._work_out(path)
        return self._known[path]

    def _work_out(self, path: str) -> tuple[TagOverview, _Doubts]:
        desk, knowledge = self._desk, self._desk.catalog.knowledge
        answers = desk.answers.get(path, {})
        accepted = sum(answers.values())
        holders = desk.catalog.holders.get(path, set())
        tag, counts = desk.names[path], (accepted, len(answers) - accepted)
        column = knowledge.columns.get(path)
        if column is None:
            new = TagOverview(
                tag,
                "needs examples",
                len(holders),
                0,
                None,
                None,
                0,
                *counts,
                0,
                desk.is_bare(path),
            )
            return new, _Doubts(np.empty(0, np.intp), np.empty(0, np.float32))

        report, confident = knowledge.tags[column], desk.confident(path)
        rows, odds, _ = knowledge.by_tag.run(column)
        doubtful = (confident & desk.tagged)[rows]
        # Only a tag that finds most of its examples again can say that one does not belong.
        if report.standing == "trusted" and (report.recall or 0) >= _LEAST_RECALL:
            unchecked = desk.catalog.having([path]) & desk.catalog.in_folder
            unchecked[list(answers)] = False
            doubtful |= unchecked[rows] & (odds <= _WRONG)
        doubts = _Doubts(rows[doubtful], odds[doubtful].astype(np.float32))
        quality = report.shoots, report.precision, report.recall
        standing = desk.suggester.standing(column)
        waiting = int(confident.sum())
        return TagOverview(
            tag,
            standing,
            len(holders),
            *quality,
            waiting,
            *counts,
            len(doubts.rows),
            desk.is_bare(path),
        ), doubts
