"""Problem 1: tags that say the same thing, so that a right answer can count as wrong."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from kintag.arrays import Integers
from kintag.fairness.audit.findings import Check, Example, Finding, Row, judged, percent, unmeasured
from kintag.fairness.audit.subject import Subject
from kintag.fairness.review_file import MOST_JUDGED, MOST_LISTED, Verdicts
from kintag.tags.kinds import unseen_kind
from kintag.tags.synonyms import Pair

_PAIRS_SHOWN = 4
_MANY_UNKNOWN = 0.2


def check_ambiguity(subject: Subject, verdicts: Verdicts) -> Check:
    """The tags that `verdicts` merge, those that only a person can judge, and stray capitals."""
    if subject.tags.is_empty():
        return {"synonyms": unmeasured("Synonyms", "no photo has a tag")}
    merged = _merged_pairs(subject, verdicts)
    offered = _among_common(subject, verdicts.offered)
    caveat = unjudged_words(subject)
    return {
        "synonyms": _synonyms(subject, merged, caveat),
        "letter_case": _letter_case(subject),
        "offered": _offered(subject, merged, offered, whole=not caveat),
    }


def _merged_pairs(subject: Subject, verdicts: Verdicts) -> list[Pair]:
    """Each merged tag with the head of its group, or with its commonest tag if that is absent."""
    members: dict[str, list[int]] = defaultdict(list)
    for tag, head in verdicts.merged.items():
        if tag in subject.vocabulary:
            members[head].append(subject.vocabulary.column(tag))
    reasons = {pair.second: pair for pair in verdicts.pairs if pair.merge}
    pairs = []
    for head, columns in members.items():
        tags = [
            subject.vocabulary.tags[c] for c in sorted(columns, key=lambda c: -subject.counts[c])
        ]
        first = head if head in subject.vocabulary else tags.pop(0)
        for tag in tags:
            direct = tag in reasons and reasons[tag].first == first
            pairs.append(reasons[tag] if direct else Pair(first, tag, "synonym", 1.0, True))
    return pairs


def _synonyms(subject: Subject, pairs: Sequence[Pair], caveat: str) -> Finding:
    columns = _columns(subject, pairs)
    tags = np.unique(columns)
    shares = subject.shares(tags)
    # The rarer tag's photos are those that a merge would change.
    order = np.argsort(-subject.counts[columns].min(axis=1), kind="stable")
    rows = _rows(subject, [pairs[place] for place in order])
    found = (
        f"Tags with a synonym, a plural or another spelling: {len(tags):,} "
        f"({percent(shares['tags'])}). They make {percent(shares['annotations'])} of the "
        f"annotations, and are on {percent(shares['photos'])} of the tagged photos."
    )
    return judged(
        bool(pairs),
        (found if pairs else "No tag has a synonym, a plural or another spelling.") + caveat,
        "Rename each tag to the one that it is the same as. `kintag build aia` merges them, and "
        "`--review FILE` lets you overrule a pair.",
        shares | {"ambiguous_tags": len(tags)},
        rows,
        [
            Example(" / ".join(subject.tags[pair]), paths)
            for pair in columns[order[:_PAIRS_SHOWN]]
            if (paths := [path for tag in pair for path in subject.some_paths(tag, 1)])
        ],
        whole=not caveat,
    )


def unjudged_words(subject: Subject) -> str:
    """Sentences to add if many tags could not be judged; otherwise nothing."""
    common = subject.tags[subject.by_count[:MOST_LISTED]]
    unknown = sum(unseen_kind(tag) == "unknown word" for tag in common) / len(common)
    words = ""
    if unknown > _MANY_UNKNOWN:
        words += f" WordNet knows only English, and lacks {percent(unknown)} of the common tags."
    if len(subject.tags) > MOST_JUDGED:
        words += f" Only the commonest {MOST_JUDGED:,} tags were judged."
    return words


def _among_common(subject: Subject, pairs: Sequence[Pair]) -> list[Pair]:
    """Nobody reads thousands of doubtful pairs, so keep to the tags that a review file lists."""
    common = set(subject.tags[subject.by_count[:MOST_LISTED]])
    return [pair for pair in pairs if pair.first in common and pair.second in common]


def _offered(
    subject: Subject, merged: Sequence[Pair], offered: Sequence[Pair], *, whole: bool
) -> Finding:
    share = subject.shares(np.unique(_columns(subject, [*merged, *offered])))["tags"]
    return Finding(
        "for review" if offered else "clean" if whole else "partly measured",
        f"Other pairs of common tags that may look alike on a photo: {len(offered):,}. With them, "
        f"{percent(share)} of the tags would be ambiguous.",
        "Write them to a file with `--review FILE`, and merge those that do." if offered else "",
        {"pairs": len(offered), "tags": share},
        _rows(subject, offered),
    )


def _letter_case(subject: Subject) -> Finding:
    """Kintag reads `Dog` and `dog` as one tag, but not every program does."""
    written = subject.written.explode().drop_nulls().alias("tag").value_counts(name="photos")
    folded = pl.col("tag").str.to_lowercase()
    variants = written.filter(folded.is_duplicated()).sort(
        "photos", "tag", descending=[True, False]
    )
    variants = variants.with_columns(pl.col("tag").first().over(folded).alias("same as"))
    rows = variants.filter(pl.col("tag") != pl.col("same as")).select("tag", "same as", "photos")
    return judged(
        bool(len(rows)),
        f"Spellings that differ from a commoner one only in their capitals: {len(rows):,}.",
        "Rename them. Kintag takes them as one tag, but other programs may not.",
        {"spellings": len(rows)},
        rows.to_dicts(),
    )


def _columns(subject: Subject, pairs: Sequence[Pair]) -> Integers:
    """(pairs, 2)"""
    columns = [subject.vocabulary.column(tag) for pair in pairs for tag in pair[:2]]
    return np.array(columns, np.intp).reshape(-1, 2)


def _rows(subject: Subject, pairs: Sequence[Pair]) -> list[Row]:
    columns = _columns(subject, pairs)
    both = subject.together(columns).tolist()
    return [
        {"tag": pair.second, "same as": pair.first, "why": pair.kind}
        | {"photos": second, "other's photos": first, "with both": shared}
        for pair, (first, second), shared in zip(
            pairs, subject.counts[columns].tolist(), both, strict=True
        )
    ]
