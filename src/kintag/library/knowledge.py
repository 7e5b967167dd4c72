"""What a library has learned: every photo's score for every tag, kept until its lesson changes."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock

from kintag.arrays import Floats
from kintag.features.embedding import Embedder
from kintag.library.lesson import Lesson
from kintag.library.results import TagReport
from kintag.progress import Progress

FORMAT = 1
"""Goes up whenever the files or the way of learning change. Older files are then ignored."""


@dataclass(frozen=True)
class Knowledge:
    """The rows are the lesson's own photos, and the columns its tags."""

    tags: list[TagReport]
    scores: Floats
    """Log-odds (photos, tags), in half precision."""
    confident: list[list[int]]
    """The (row, column) of each score that is safe to go by, for tags that a photo lacks."""
    voters: list[list[int]]
    """For those that time and place speak for: the row, the column and the voters' rows."""


def knowledge_of(lesson: Lesson, store: Path, embedder: Embedder, progress: Progress) -> Knowledge:
    """Learn the lesson, unless the folder `store` holds what it teaches."""
    name = f"learned-{lesson.fingerprint(FORMAT, embedder.name)}"
    scores, rest = store / f"{name}.npy", store / f"{name}.json"
    with FileLock(store / "learning.lock"):
        try:
            saved = json.loads(rest.read_bytes())
            tags = [TagReport(**report) for report in saved["tags"]]
            return Knowledge(
                tags, np.load(scores, mmap_mode="r"), saved["confident"], saved["voters"]
            )
        except (FileNotFoundError, ValueError, EOFError):
            pass  # Not learned yet, or cut short by a crash.
        # Importing the estimators takes longer than a whole run with nothing to learn.
        from kintag.library.study import study

        learned = study(lesson, embedder, progress)
        for old in store.glob("learned-*"):
            old.unlink()
        with scores.open("wb") as file:
            np.save(file, learned.scores)
            os.fsync(file.fileno())
        rest.write_text(
            json.dumps(
                {
                    "tags": list(map(vars, learned.tags)),
                    "confident": learned.confident,
                    "voters": learned.voters,
                }
            )
        )
        return learned
