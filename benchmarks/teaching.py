"""What 30 answers in a review add to a tag's bare name, on MIRFLICKR's 24 loose concepts.

    python benchmarks/teaching.py mirflickr/photos.jsonl WORK [train|test]

One half of MIRFLICKR is an untagged library. A simulated user who knows the truth answers the
photos offered, ten at a time as the page shows them. The first figure ranks the whole library as a
search then does. The second leaves out every photo that any way of choosing asked about.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from kintag import Library

ANSWERS, AT_A_TIME, DRAWS = 30, 10, 5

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


def ranks_after(concept, offer):
    """The photos' ranks after answering what is offered, and the answered ones. Leaves no trace."""
    steps, answered = [], set()
    while offer and len(steps) < ANSWERS:
        for card in offer(concept):
            verdict = "accepted" if concept in truth[card.path] else "rejected"
            steps.append(review.decide([card.id], concept, verdict))
            answered.add(card.path)
    cards = review.search(concept, limit=len(rows)).items
    for step in steps:
        review.take_back(step)
    return {card.path: -rank for rank, card in enumerate(cards)}, answered


random = np.random.default_rng(0)
ways = [
    ("the name alone", None),
    *[("30 random photos", lambda _: random.choice(everything, ANSWERS, replace=False))] * DRAWS,
    ("the 30 best", lambda tag: review.candidates(tag, limit=AT_A_TIME).items),
    ("the 30 offered", lambda tag: review.candidates(tag, "teaching", limit=AT_A_TIME).items),
]
precisions = {name: [] for name, _ in ways}
for concept in concepts:
    found = [ranks_after(concept, offer) for _, offer in ways]
    shown = np.array([concept in concepts for concepts in truth.values()])
    unasked = ~np.isin(list(truth), [path for _, answered in found for path in answered])
    for (name, _), (ranks, _) in zip(ways, found, strict=True):
        scores = np.array([ranks[path] for path in truth])
        pairs = (shown, scores), (shown[unasked], scores[unasked])
        precisions[name].append([average_precision_score(*pair) for pair in pairs])
for name, values in precisions.items():
    print("{:22} mAP {:.1f}, of the unasked {:.1f}".format(name, *100 * np.mean(values, axis=0)))
