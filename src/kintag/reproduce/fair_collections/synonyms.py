"""Table 2, and section 4.2's rates of synonyms used together."""

import numpy as np

from kintag.fairness.audit.findings import Audit, Row
from kintag.fairness.audit.subject import Subject
from kintag.reproduce.fair_collections import paper
from kintag.tags.meanings import word_of

_TOP = 5


def top_pairs(audit: Audit) -> list[str]:
    """The merged pairs with the most instances."""
    return [f"{row['same as']}/{row['tag']}" for row in _rows(audit, "synonyms")[:_TOP]]


def fate(pair: str, audit: Audit) -> str:
    """Whether one of the paper's pairs is `merged`, `offered` for review, or `missed`."""
    heads = dict(map(_words, _rows(audit, "synonyms")))

    def groups(*words: str) -> set[str]:
        return {heads.get(word, word) for word in words}

    wanted = groups(*map(word_of, pair.split("/")))
    if len(wanted) == 1:
        return "merged"
    offered = any(groups(*_words(row)) == wanted for row in _rows(audit, "offered"))
    return "offered" if offered else "missed"


def used_together(subject: Subject, audit: Audit) -> list[Row]:
    """The rates of the paper's pairs, where the collection has them, and of its own top pairs."""
    vocabulary = subject.vocabulary
    pairs = [pair for pair in paper.USED_TOGETHER if all(tag in vocabulary for tag in pair)]
    pairs += [(str(row["same as"]), str(row["tag"])) for row in _rows(audit, "synonyms")[:_TOP]]
    rows: list[Row] = []
    for pair in dict.fromkeys(pairs):
        columns = np.array([vocabulary.column(tag) for tag in pair])
        photos = int(subject.counts[columns[0]])
        rows.append(
            {
                "Collection": audit.name,
                "Of photos with": pair[0],
                "Photos": photos,
                "Also have": pair[1],
                "Ours": subject.together(columns[None])[0] / photos,
                "Paper": paper.USED_TOGETHER.get(pair, ""),
            }
        )
    return rows


def _rows(audit: Audit, finding: str) -> list[Row]:
    found = audit.checks["ambiguity"].get(finding)
    return list(found.rows) if found else []


def _words(row: Row) -> tuple[str, str]:
    return word_of(str(row["tag"])), word_of(str(row["same as"]))
