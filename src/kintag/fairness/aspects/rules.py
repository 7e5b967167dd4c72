"""The terms of the paper's task, and what makes a grouping acceptable."""

from collections import Counter
from collections.abc import Sequence

from kintag.errors import KintagError
from kintag.fairness.aspects.merging import Grouping

PHOTOS_A_TASK = 20
HONEYPOTS_A_TASK = 3
SKIPS_A_TASK = 3
MINUTES_A_TASK = 45
WORKERS_A_PHOTO = 3


def check_grouping(grouping: Grouping, tags: Sequence[str]) -> None:
    """Refuse `grouping` unless each of `tags` is in exactly one group, and no group is empty."""
    if not all(grouping):
        raise KintagError("Every group needs at least one tag.")
    placed = Counter(tag for group in grouping for tag in group)
    if strangers := placed.keys() - tags:
        raise KintagError(f"{min(strangers)!r} is not one of this photo's tags.")
    for tag in tags:
        if placed[tag] != 1:
            where = "more than one" if placed[tag] else "no"
            raise KintagError(f"{tag!r} is in {where} group. Put every tag in exactly one.")


def check_honeypot(grouping: Grouping, tags: Sequence[str]) -> None:
    """Refuse a known answer that a careless worker would give. It may leave doubtful tags out."""
    kept = {tag for group in grouping for tag in group}
    check_grouping(grouping, [tag for tag in tags if tag in kept])
    if not 1 < len(grouping) < len(kept):
        raise KintagError(
            "A honeypot needs two groups or more, and two tags or more in one of them. Otherwise "
            "a worker passes by putting all tags together, or each on its own."
        )
