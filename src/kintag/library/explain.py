"""The tagged photos behind a suggestion."""

import numpy as np

from kintag.features.embedding import Embedder
from kintag.features.extract import cache_of
from kintag.library.knowledge import Knowledge
from kintag.library.lesson import Lesson
from kintag.library.results import Explanation, Suggestion
from kintag.tags.hierarchy import ancestors
from kintag.tags.spelling import key

_SHOWN = 3


def explanation(
    row: int, suggestion: Suggestion, lesson: Lesson, knowledge: Knowledge, embedder: Embedder
) -> Explanation:
    """The neighbours that voted for a tag by time and place, or else its likest examples."""
    entries = lesson.entries
    for photo, column, *voters in knowledge.voters:
        if photo == row and knowledge.tags[column].tag == suggestion.tag:
            return Explanation(*suggestion, "time and place", [entries[v].path for v in voters])
    wanted = key(suggestion.tag)
    examples = [
        entry
        for entry in entries
        if any(wanted in (path, *ancestors(path)) for path in map(key, entry.tags))
    ]
    vectors = cache_of(embedder).get(entry.digest or b"" for entry in [entries[row], *examples])
    likest = np.argsort(-(vectors[1:].astype(np.float32) @ vectors[0]))[:_SHOWN]
    return Explanation(
        *suggestion, "likeness" if examples else "name", [examples[i].path for i in likest]
    )
