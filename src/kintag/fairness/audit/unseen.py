"""Problem 6: places, times and other tags that no photo shows."""

from collections import Counter

import numpy as np

from kintag.fairness.audit.ambiguity import unjudged_words
from kintag.fairness.audit.findings import Check, Example, Finding, Row, judged, percent, unmeasured
from kintag.fairness.audit.subject import Subject
from kintag.fairness.review_file import Verdicts

_DOUBTFUL = ("not a noun", "unknown word")
_TAGS_SHOWN, _PHOTOS_SHOWN = 3, 3


def check_unseen(subject: Subject, verdicts: Verdicts) -> Check:
    """The tags that `verdicts` drop: those that surely cannot be seen, and those that may."""
    if subject.tags.is_empty():
        return {"unseen": unmeasured("Places and times", "no photo has a tag")}
    vocabulary, counts = subject.vocabulary, subject.counts
    dropped = {vocabulary.column(t): why for t, why in verdicts.dropped.items() if t in vocabulary}
    kinds = {tag: dropped[tag] for tag in sorted(dropped, key=lambda tag: (-counts[tag], tag))}
    sure = {tag: kind for tag, kind in kinds.items() if kind not in _DOUBTFUL}
    doubtful = {tag: kind for tag, kind in kinds.items() if kind in _DOUBTFUL}
    return {"unseen": _unseen(subject, sure), "doubtful": _doubtful(subject, doubtful)}


def _unseen(subject: Subject, kinds: dict[int, str]) -> Finding:
    shares = subject.shares(np.array(list(kinds), np.intp))
    counts = dict(Counter(kinds.values()).most_common())
    found = (
        f"Tags that name nothing visible: {len(kinds):,} ({percent(shares['tags'])}), of the kinds "
        f"{', '.join(f'{kind} ({count:,})' for kind, count in counts.items())}. They make "
        f"{percent(shares['annotations'])} of the annotations."
    )
    none = "No tag names a place, a time, a camera, an award or a group."
    caveat = unjudged_words(subject)
    return judged(
        bool(kinds),
        (found if kinds else none) + caveat,
        "Keep them for searching, but score no annotator on them. `kintag build aia` drops them.",
        shares | {"kinds": counts},
        _rows(subject, kinds),
        [
            Example(subject.tags[tag], paths)
            for tag in list(kinds)[:_TAGS_SHOWN]
            if (paths := subject.some_paths(tag, _PHOTOS_SHOWN))
        ],
        whole=not caveat,
    )


def _doubtful(subject: Subject, kinds: dict[int, str]) -> Finding:
    shares = subject.shares(np.array(list(kinds), np.intp))
    return Finding(
        "for review" if kinds else "clean",
        f"Other tags that WordNet does not know as nouns, and that may or may not be visible: "
        f"{len(kinds):,} ({percent(shares['tags'])}).",
        "`kintag build aia` drops these too, unless the review file keeps them." if kinds else "",
        shares,
        _rows(subject, kinds),
    )


def _rows(subject: Subject, kinds: dict[int, str]) -> list[Row]:
    return [
        {"tag": subject.vocabulary.tags[tag], "kind": kind, "photos": int(subject.counts[tag])}
        for tag, kind in kinds.items()
    ]
