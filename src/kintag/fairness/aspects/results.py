"""A study's aspects with its report; or automatic aspects, where there is no crowd."""

import json
from collections import defaultdict
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from kintag.collection.table import Collection
from kintag.errors import KintagError
from kintag.evaluate.recommendation.aspects import Aspects, Source, automatic_aspects
from kintag.fairness.aspects.dealing import TO_GROUP
from kintag.fairness.aspects.merging import (
    Agreement,
    Grouping,
    Summary,
    agreement,
    merge,
    summarise,
)
from kintag.fairness.aspects.rules import WORKERS_A_PHOTO
from kintag.fairness.aspects.selection import to_group
from kintag.fairness.aspects.statistics import WorkerStatistics, worker_statistics
from kintag.fairness.aspects.study import Study


@dataclass(frozen=True)
class Merged:
    """Each photo's aspects by its id, with what is known of their making."""

    source: Source
    groups: dict[str, list[list[str]]]
    unfinished: int = 0
    """Photos left out, because they have fewer than three valid groupings."""
    agreement: Agreement | None = None
    workers: WorkerStatistics | None = None

    @property
    def aspects(self) -> dict[str, Aspects]:
        return {photo: Aspects(groups, self.source) for photo, groups in self.groups.items()}

    @property
    def summary(self) -> Summary:
        return summarise(self.groups.values())

    def as_json(self) -> dict[str, Any]:
        parts = {"summary": self.summary, "agreement": self.agreement, "workers": self.workers}
        figures = {name: part and asdict(part) for name, part in parts.items()}
        return {"source": self.source, "unfinished": self.unfinished, **figures}


def merge_study(path: Path) -> Merged:
    """The aspects of the photos that are finished. The study may still be running."""
    groupings: dict[int, list[Grouping]] = defaultdict(list)
    with closing(Study(path)) as study, study.transaction(writing=False) as db:
        for photo, groups in db.execute("SELECT photo, groups FROM valid"):
            groupings[photo].append(json.loads(groups))
        photos = db.execute(f"SELECT id, name, tags FROM photos WHERE {TO_GROUP}").fetchall()
        finished = {
            name: (json.loads(tags), groupings[photo])
            for photo, name, tags in photos
            if len(groupings[photo]) == WORKERS_A_PHOTO
        }
        workers = worker_statistics(db)
    if not finished:
        raise KintagError(
            f"No photo in the study {path} has {WORKERS_A_PHOTO} valid groupings yet. Let workers "
            "go on, or let automatic aspects stand in with --automatic."
        )
    return Merged(
        source="simulated" if study.simulated else "crowd",
        groups={name: merge(*photo) for name, photo in finished.items()},
        unfinished=len(photos) - len(finished),
        agreement=agreement([theirs for _, theirs in finished.values()]),
        workers=workers,
    )


def stand_in(collection: Collection) -> Merged:
    """Automatic aspects for the photos that a study of `collection` would group."""
    aspects = automatic_aspects(collection, to_group(collection))
    if not aspects:
        raise KintagError("None of the photos to group has a tag.")
    return Merged("automatic", {photo: found.groups for photo, found in aspects.items()})
