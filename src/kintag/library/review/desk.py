"""A catalog kept in step with the decisions that are made while it is open."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from kintag.arrays import Floats, Mask
from kintag.errors import KintagError
from kintag.library.barring import implications
from kintag.library.catalog import Catalog, lineage
from kintag.library.index import Entry
from kintag.library.results import Suggestion
from kintag.library.review.ranking import Ranking
from kintag.library.review.results import Card
from kintag.library.suggest import Suggester, probability
from kintag.tags.hierarchy import SEPARATOR, ancestors, leaf
from kintag.tags.spelling import commonest_spellings, key

_SAMPLE = 2000
_OPEN_RANKINGS = 16


class Desk:
    """Tags go by their keys, here called paths, and photos by their rows in the catalog."""

    def __init__(self, catalog: Catalog, never: Sequence[str], taught: Sequence[str]) -> None:
        self.catalog, self.own = catalog, catalog.lesson.own
        self.suggester = Suggester(catalog.knowledge, never)
        self.rows = {e.id or 0: row for row, e in enumerate(self.own) if catalog.in_folder[row]}
        self.names: dict[str, str] = {}
        """Each tag's spelling, and each level's above it, by path."""
        self.by_leaf: dict[str, list[str]] = {}
        """The paths that end in each name."""
        self._taught: set[str] = set()
        self._dropped: set[str] = set()
        self._never = self.suggester.left_out
        self._name([report.tag for report in catalog.knowledge.tags])
        self.teach(taught)
        self.answers: dict[str, dict[int, bool]] = defaultdict(dict)
        """By path and row, whether the user gave a photo a tag or denied it."""
        self.tagged = np.array([bool(entry.tags) for entry in self.own], bool)
        for row, entry in enumerate(self.own):
            for path, (_, has) in entry.decided.items():
                self.answers[path][row] = has
        self._holders = catalog.holders
        rows = np.random.default_rng(0).permutation(len(self.own))[:_SAMPLE]
        self._sample = catalog.vectors(rows)
        self._rankings: dict[str, Ranking] = {}
        self._doubted: dict[str, set[int]] = {}

    def teach(self, tags: Sequence[str]) -> None:
        """Make tags known that the user named."""
        self._name(tags)
        self._taught.update(map(key, tags))

    def is_bare(self, path: str) -> bool:
        """Whether a tag is nothing but a name that was taught."""
        return path in self._taught and not self._is_used(path)

    def _name(self, tags: Sequence[str]) -> None:
        """Make tags known, unless they are in some spelling."""
        if back := self._dropped.intersection(map(key, tags)):
            self._dropped -= back
            self._leave_out()
        levels = (level for tag in tags for level in (*ancestors(tag), tag))
        new = {
            path: tag for path, tag in commonest_spellings(levels).items() if path not in self.names
        }
        for path in new:
            self.by_leaf.setdefault(leaf(path), []).append(path)
        if new:
            self.names = self.names | new

    def drop(self, path: str) -> None:
        """Make a bare tag unknown again, with the levels that were there just for it."""
        self._taught.discard(path)
        self._dropped.add(path)
        for level in (path, *reversed(ancestors(path))):
            learned = level in self.catalog.knowledge.columns and level not in self._dropped
            if learned or level in self._taught or self._is_used(level) or self._is_parent(level):
                break
            self.names = {other: tag for other, tag in self.names.items() if other != level}
            self.by_leaf[leaf(level)].remove(level)
        self._leave_out()

    def _leave_out(self) -> None:
        """What was learned of a dropped tag stays until the next load, and is not suggested."""
        columns = self.catalog.knowledge.columns
        self.suggester.left_out = self._never | {columns[p] for p in self._dropped if p in columns}

    def _is_used(self, path: str) -> bool:
        return bool(self._holders.get(path) or self.answers.get(path))

    def _is_parent(self, path: str) -> bool:
        return any(other.startswith(path + SEPARATOR) for other in self.names)

    def path_of(self, tag: str) -> str:
        """The path of a known tag."""
        if key(tag) not in self.names:
            raise KintagError(f"There is no tag {tag}. Teach it first.")
        return key(tag)

    def row_of(self, photo: int) -> int:
        """The row of the folder's photo with this id."""
        if photo not in self.rows:
            raise KintagError(f"There is no photo {photo} in this folder.")
        return self.rows[photo]

    def card(self, row: int, score: float | None = None, confident: bool = False) -> Card:
        """A photo for a grid."""
        entry = self.own[row]
        return Card(entry.id or 0, self.catalog.view.shown(entry.path), score, confident)

    @contextmanager
    def changing(self, rows: Sequence[int]) -> Iterator[set[str]]:
        """Follow what the block does to these photos' decisions. Collects the paths affected."""
        before = [replace(self.own[row]) for row in rows]
        affected: set[str] = set()
        yield affected
        for row, old in zip(rows, before, strict=True):
            new = self.own[row]
            self._name(new.accepted + new.rejected)
            for path in old.decided.keys() | new.decided.keys():
                if old.decided.get(path) != new.decided.get(path):
                    self.answers[path].pop(row, None)
                    if path in new.decided:
                        self.answers[path][row] = new.decided[path][1]
                    affected.add(path)
            for path in _held(old) - _held(new):
                self._holders[path].discard(row)
            for path in _held(new) - _held(old):
                self._holders.setdefault(path, set()).add(row)
            self.tagged[row] = bool(new.tags)
        for path in affected:
            self._rankings.pop(path, None)
            self._doubted.pop(path, None)

    def ranking(self, path: str) -> Ranking:
        """A tag's scores now."""
        answers = self.answers.get(path, {})
        ranking = self._rankings.pop(path, None)
        ranking = ranking or Ranking(self.catalog, self._sample, self.names[path], answers)
        self._rankings = dict([*self._rankings.items(), (path, ranking)][-_OPEN_RANKINGS:])
        return ranking

    def odds(self, path: str) -> Floats:
        """(photos,): a tag's log-odds for a search, in which a rejected photo has no chance."""
        learned = self.catalog.knowledge
        if path not in learned.columns and self._is_parent(path):
            return learned.odds(path)
        return np.where(self._rejected(path), -np.inf, self.ranking(path).all_odds)

    def undecided(self, path: str) -> Mask:
        """(photos,): those of the folder that neither have a tag nor were denied it."""
        holding = [path, *self.by_leaf.get(path, ())]
        return self.catalog.in_folder & ~self.catalog.having(holding) & ~self._rejected(path)

    def confident(self, path: str) -> Mask:
        """(photos,): the undecided ones for which a tag is a confident suggestion."""
        chosen = np.zeros(len(self.own), bool)
        column = self.catalog.knowledge.columns.get(path)
        if column is not None and column not in self.suggester.left_out:
            rows, _, confident = self.catalog.knowledge.by_tag.run(column)
            chosen[rows[confident]] = True
            chosen[list(self._doubts_about(path))] = False
        return chosen & self.undecided(path) if chosen.any() else chosen

    def suggestions(self, row: int) -> list[Suggestion]:
        """A photo's confident suggestions, less those that the latest decisions speak against."""
        found = self.suggester.confident(row, self.own[row])
        return [each for each in found if row not in self._doubts_about(key(each.tag))]

    def rescored(self, row: int, suggestion: Suggestion) -> Suggestion:
        """A photo's suggestion, with the score that the tag's grid shows."""
        if not self.answers.get(path := key(suggestion.tag)):
            return suggestion
        (odds,) = self.ranking(path).odds(np.array([row]))
        return Suggestion(suggestion.tag, probability(odds))

    def _doubts_about(self, path: str) -> set[int]:
        if path not in self._doubted:
            self._doubted[path] = self.ranking(path).doubted if self.answers.get(path) else set()
        return self._doubted[path]

    def _rejected(self, path: str) -> Mask:
        rejected = np.zeros(len(self.own), bool)
        for implied in implications(path):
            rejected[[row for row, has in self.answers.get(implied, {}).items() if not has]] = True
        return rejected


def _held(entry: Entry) -> set[str]:
    return {path for tag in entry.tags for path in lineage(tag)}
