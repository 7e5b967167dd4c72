"""Choosing each photo's suggestions from what the library has learned."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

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
    keys = [key(name) for name in names]
    above = [ancestors(tag_key) for tag_key in keys]
    scores = np.asarray(knowledge.scores)
    confident = defaultdict(list)
    for row, column in knowledge.confident:
        confident[row].append(column)
    for row, tags in photos.items():
        has = _implied(tags)
        if top is None:
            columns = [column for column in confident[row] if column not in left_out]
            # A more exact suggestion makes those above it redundant.
            has.update(*(above[column] for column in columns))
        else:
            order = np.argsort(-scores[row].astype(np.float32), kind="stable")
            columns = order[: top + len(has) + len(left_out)].tolist()
        kept = [c for c in columns if keys[c] not in has and c not in left_out][:top]
        ranked = sorted(
            zip(scores[row, kept].tolist(), kept, strict=True), key=lambda pair: -pair[0]
        )
        yield tuple(Suggestion(names[column], probability(odds)) for odds, column in ranked)


def probability(log_odds: float) -> float:
    """A score to show, with digits enough to keep the order."""
    return float(f"{1 / (1 + math.exp(min(-log_odds, 700))):.6g}")


def _implied(tags: Sequence[str]) -> set[str]:
    """The keys of a photo's tags, of the tags above them, and of their leaves as flat tags."""
    return {name for path in map(key, tags) for name in (path, leaf(path), *ancestors(path))}
