"""What 30 answers in a review add to a tag's bare name, on MIRFLICKR's 24 loose concepts.

    python benchmarks/teaching.py mirflickr/photos.jsonl WORK [train|test]

One half of MIRFLICKR is an untagged library. A simulated user who knows the truth answers the
photos offered, five at a time. Photos that any way of choosing asked about are not scored.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from kintag import Library

ANSWERS, AT_A_TIME, DRAWS = 30, 5, 5

table, work, half = [*sys.argv[1:], "test"][:3]
rows = [r for r in map(json.loads, Path(table).read_text().splitlines()) if r["split"] == half]
folder = Path(work) / f"untagged-{half}"
if not folder.exists():
    folder.mkdir(parents=True)
    for row in rows:
        shutil.copy2(Path(table).parent / row["path"], folder / f"{row['id']}.jpg")
truth = {f"{row['id']}.jpg": row["concepts"] for row in rows}
concepts = sorted({c for row in rows for c in row["concepts"] if not c.endswith("_r1")})

library = Library(folder, "fast")
library.tag(concepts)
review = library.review().load()
everything = review.photos(limit=len(rows)).items


def scores_after(concept, offer):
    """Each unanswered photo's score, after answering what is offered. Takes the answers back."""
    steps = []
    while offer and len(steps) < ANSWERS:
        for card in offer(concept):
            verdict = "accepted" if concept in truth[card.path] else "rejected"
            steps.append(review.decide([card.id], concept, verdict))
    cards = review.candidates(concept, limit=len(rows)).items
    for step in steps:
        review.take_back(step)
    return {card.path: -rank for rank, card in enumerate(cards)}


random = np.random.default_rng(0)
ways = [
    ("the name alone", None),
    *[("30 random photos", lambda _: random.choice(everything, ANSWERS, replace=False))] * DRAWS,
    ("the 30 best", lambda tag: review.candidates(tag, limit=AT_A_TIME).items),
    ("30 offered at once", lambda tag: review.candidates(tag, "teaching", limit=ANSWERS).items),
    ("30 offered in turn", lambda tag: review.candidates(tag, "teaching", limit=AT_A_TIME).items),
]
precisions = {name: [] for name, _ in ways}
for concept in concepts:
    found = [scores_after(concept, offer) for _, offer in ways]
    paths = sorted(set(truth).intersection(*found))
    shown = [concept in truth[path] for path in paths]
    for (name, _), scores in zip(ways, found, strict=True):
        precisions[name].append(average_precision_score(shown, [scores[p] for p in paths]))
for name, values in precisions.items():
    print(f"{name:22} mAP {100 * np.mean(values):.1f}")
