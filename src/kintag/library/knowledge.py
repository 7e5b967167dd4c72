"""What a library has learned: its photos' scores for its tags, kept until its lesson changes."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from filelock import FileLock

from kintag.arrays import Floats
from kintag.drafts import drafting
from kintag.features.embedding import Embedder
from kintag.library.lesson import Lesson
from kintag.library.results import TagReport
from kintag.library.scores import PER_PHOTO, Runs
from kintag.progress import Progress
from kintag.tags.spelling import key

FORMAT = 2
"""Goes up whenever the files or the way of learning change. Older files are then ignored."""

_NO_CHANCE = -1e4
_ARRAYS = 2 * len(Runs._fields) + 2


@dataclass(frozen=True)
class Knowledge:
    """The rows are the lesson's own photos, and the columns its tags."""

    tags: list[TagReport]
    voters: list[list[int]]
    """For suggestions that time and place speak for: the row, the column and the voters' rows."""
    depth: int
    """How many of the best tags that each photo lacks were kept at least."""
    by_photo: Runs
    by_tag: Runs
    typical: Floats
    """(tags,): the log-odds that stand in for those that were not kept."""
    name_levels: Floats
    """(photos,): what a new name must beat; see `name_level`."""

    @cached_property
    def columns(self) -> dict[str, int]:
        """The column of each tag, by its key."""
        return {key(report.tag): column for column, report in enumerate(self.tags)}

    @cached_property
    def votes(self) -> dict[int, dict[int, list[int]]]:
        """The voters by row and column."""
        votes: dict[int, dict[int, list[int]]] = defaultdict(dict)
        for row, column, *voters in self.voters:
            votes[row][column] = voters
        return dict(votes)

    def odds(self, path: str) -> Floats:
        """(photos,): the log-odds of the tag with this key. They are very low for a mere level."""
        column = self.columns.get(path)
        if column is None:
            return np.full(len(self.name_levels), _NO_CHANCE, np.float32)
        rows, kept, _ = self.by_tag.run(column)
        odds = np.full(len(self.name_levels), self.typical[column], np.float32)
        odds[rows] = kept
        return odds


def knowledge_of(
    lesson: Lesson, store: Path, embedder: Embedder, progress: Progress, depth: int = PER_PHOTO
) -> Knowledge:
    """Learn the lesson, unless the folder `store` holds what it teaches to that `depth`."""
    stem = store / f"learned-{lesson.fingerprint(FORMAT, embedder.name)}"
    with FileLock(store / "learning.lock"):
        # Otherwise it is not learned yet, or a crash cut it short.
        with suppress(FileNotFoundError, ValueError, EOFError):
            saved = _load(stem)
            if saved.depth >= min(depth, len(saved.tags)):
                return saved
        # Importing the estimators takes longer than a whole run with nothing to learn.
        from kintag.library.study import study

        learned = study(lesson, embedder, progress, depth)
        for old in store.glob("learned-*"):
            # Windows keeps a file that an open review has mapped.
            with suppress(PermissionError):
                old.unlink()
        _save(learned, stem)
        return _load(stem)


def _save(learned: Knowledge, stem: Path) -> None:
    arrays = *learned.by_photo, *learned.by_tag, learned.typical, learned.name_levels
    for number, array in enumerate(arrays):
        with drafting(stem.with_suffix(f".{number}.npy")) as draft:
            np.save(draft, array)
    rest = {"tags": list(map(vars, learned.tags)), "voters": learned.voters, "depth": learned.depth}
    stem.with_suffix(".json").write_text(json.dumps(rest))


def _load(stem: Path) -> Knowledge:
    rest = json.loads(stem.with_suffix(".json").read_bytes())
    files = (stem.with_suffix(f".{number}.npy") for number in range(_ARRAYS))
    arrays = (np.asarray(np.load(file, mmap_mode="r")) for file in files)
    by_photo, by_tag = (Runs(*(next(arrays) for _ in Runs._fields)) for _ in range(2))
    tags = [TagReport(**report) for report in rest["tags"]]
    return Knowledge(tags, rest["voters"], rest["depth"], by_photo, by_tag, *arrays)
