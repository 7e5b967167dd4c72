"""What the experiments measure."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from kintag.arrays import Floats
from kintag.evaluate.measures import Measures
from kintag.reproduce.tagprop import paper

SIZES = (20, 50, 100, 200, 500, 1000)
"""The values of K in Figure 2."""


class Variant(NamedTuple):
    """One curve of Figure 2, by TagProp's settings."""

    weights: str
    combine: str
    sigmoid: bool


VARIANTS = [Variant(*v) for v in product(paper.NEIGHBOURS, ("learned", "equal"), (True, False))]


@dataclass(frozen=True)
class Outcome:
    """Everything is on the test half, and measured with one resampling."""

    tables: list[dict[str, Measures]]
    """Tables 1 to 3, by model."""
    curves: dict[Variant, dict[int, Measures]]
    """Figure 2, by K."""
    theta: dict[str, float]
    """Figure 3, by feature."""
    gamma: dict[str, Floats]
    """Figure 4: each list's weights by rank."""
    relevance: Floats
    """Probabilities (test photos, concepts) from distance weights, for Figures 1 and 5."""
