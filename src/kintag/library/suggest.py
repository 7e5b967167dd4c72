"""Choosing each photo's suggestions from what the library has learned."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from kintag.library.knowledge import Knowledge
from kintag.library.results import Suggestion
from kintag.tags.hierarchy import ancestors, leaf, levels
from kintag.tags.spelling import key, tidy


def forbidden(tags: Sequence[str], never: Iterable[str]) -> set[int]:
    """The positions of the `tags` that a list rules out: by their path, or by any level's name."""
    listed = {key(tidy(tag)) for tag in never}
    paths = map(key, tags)
    return {
        i
        for i, path in enumerate(paths)
        if not listed.isdisjoint([path, *ancestors(path), *levels(path)])
    }


def suggestions(
    knowledge: Knowledge, photos: Mapping[int, Sequence[str]], left_out: set[int], top: int | None
) -> Iterator[tuple[Suggestion, ...]]:
    """Each photo's confident suggestions, or its `top` best. `photos` holds their tags by row."""
    names = [report.tag for report in knowledge.tags]
    columns = {key(name): column for column, name in enumerate(names)}

    @cache
    def implied(tag: str) -> list[int]:
        """The columns that a photo with this tag has no need of."""
        path = key(tag)
        return [columns[name] for name in (path, leaf(path), *ancestors(path)) if name in columns]

    scores = np.asarray(knowledge.scores)
    confident = defaultdict(list)
    for row, column in knowledge.confident:
        confident[row].append(column)
    for row, tags in photos.items():
        needless = left_out.union(*map(implied, tags))
        if top is None:
            # A more exact suggestion makes those that it implies redundant.
            exact = (column for column in confident[row] if column not in left_out)
            needless.update(other for c in exact for other in implied(names[c]) if other != c)
            candidates = confident[row]
        else:
            count = min(top + len(needless), len(names))
            candidates = np.argpartition(-scores[row].astype(np.float32), count - 1)[
                :count
            ].tolist()
        ranked = sorted((-scores.item(row, c), c) for c in candidates if c not in needless)
        yield tuple(Suggestion(names[column], _probability(-odds)) for odds, column in ranked[:top])


@cache
def _probability(log_odds: float) -> float:
    """A score to show, with digits enough to keep the order."""
    return float(f"{1 / (1 + math.exp(min(-log_odds, 700))):.6g}")
