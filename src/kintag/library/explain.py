"""The tagged photos behind a suggestion."""

import numpy as np

from kintag.library.catalog import Catalog, best_first
from kintag.library.results import Grounds
from kintag.tags.spelling import key

_SHOWN = 3
_MOST_COMPARED = 20_000


def grounds_for(catalog: Catalog, row: int, tag: str) -> tuple[Grounds, list[int]]:
    """The rows of the neighbours that voted for a tag by time and place, or its likest examples."""
    knowledge = catalog.knowledge
    if voters := knowledge.votes.get(row, {}).get(knowledge.columns.get(key(tag), -1)):
        return "time and place", voters
    examples = np.sort(np.fromiter(catalog.holders.get(key(tag), ()), np.intp))
    examples = examples[:: 1 + len(examples) // _MOST_COMPARED]
    likeness = catalog.products(catalog.vectors([row])[0], examples)
    likest = examples[best_first(likeness, examples != row, _SHOWN)].tolist()
    return "likeness" if likest else "name", likest
