"""How good one ranking of tags is: by the tags that it hits, and by the aspects that it covers.

The diversity measures are TREC's, as ndeval computes them. A tag is in one aspect at most.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from math import log2, nan

ALPHA = 0.5
"""The share of its gain that an aspect loses each time it is covered."""


def measure_ranking(
    ranking: Sequence[str],
    hidden: Collection[str],
    aspects: Sequence[Collection[str]],
    at: Sequence[int] = (5,),
) -> dict[str, float]:
    """Every measure, from 0 to 1. With no `aspects` to cover, those that need them are NaN."""
    hits = [tag in hidden for tag in ranking]
    measures: dict[str, float] = {}
    for k in at:
        measures |= {f"P@{k}": sum(hits[:k]) / k, f"S@{k}": float(any(hits[:k]))}
    measures["MRR"] = 1 / (hits.index(True) + 1) if any(hits) else 0.0
    for k in at:
        for name, diversity in _DIVERSITY.items():
            measures[f"{name}@{k}"] = diversity(ranking, aspects, k) if aspects else nan
    return measures


def gains(ranking: Sequence[str], aspects: Sequence[Collection[str]]) -> list[float]:
    """For each tag, (1 − α) to the number of earlier tags of its aspect; 0 if it is in none."""
    aspect_of = {tag: number for number, tags in enumerate(aspects) for tag in tags}
    covered: Counter[int] = Counter()
    found = []
    for tag in ranking:
        number = aspect_of.get(tag, -1)
        found.append((1 - ALPHA) ** covered[number] if number >= 0 else 0.0)
        covered[number] += 1
    return found


def alpha_ndcg(ranking: Sequence[str], aspects: Sequence[Collection[str]], k: int) -> float:
    """Σ gain / log₂(rank + 1) down to rank `k`, over the same sum for the best ranking."""
    ideal = sorted(gains([tag for tags in aspects for tag in tags], aspects), reverse=True)
    return _discounted(gains(ranking[:k], aspects)) / _discounted(ideal[:k])


def err_ia(ranking: Sequence[str], aspects: Sequence[Collection[str]], k: int) -> float:
    """Σ gain / rank, over that sum for tags that would each cover every aspect."""
    most = len(aspects) * sum((1 - ALPHA) ** place / (place + 1) for place in range(k))
    return sum(gain / rank for rank, gain in enumerate(gains(ranking[:k], aspects), 1)) / most


def subtopic_recall(ranking: Sequence[str], aspects: Sequence[Collection[str]], k: int) -> float:
    """The share of the aspects that the first `k` tags cover."""
    return sum(any(tag in tags for tag in ranking[:k]) for tags in aspects) / len(aspects)


def _discounted(values: Sequence[float]) -> float:
    return sum(value / log2(rank + 1) for rank, value in enumerate(values, 1))


_DIVERSITY = {"alpha-nDCG": alpha_ndcg, "ERR-IA": err_ia, "subtopic-recall": subtopic_recall}
