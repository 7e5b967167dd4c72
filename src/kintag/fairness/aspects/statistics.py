"""The figures of the paper's "Workers" paragraph."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from statistics import fmean

from kintag.fairness.aspects.questionnaire import COLLEGE_OR_HIGHER, Questionnaire


@dataclass(frozen=True)
class WorkerStatistics:
    """From `first_language` on, figures are over the accepted workers who gave an answer."""

    joined: int
    failed_honeypot: int
    not_fluent: int | None
    accepted: int
    """Workers with an accepted task."""
    tasks: int | None
    minutes_a_task: float | None
    first_language: float | None
    female: float | None
    male: float | None
    mean_age: float | None
    college_or_higher: float | None
    occupations: dict[str, int]


PAPER_WORKERS = WorkerStatistics(197, 20, None, 177, None, 23.7, 0.7, 0.49, 0.51, 34, 0.8, {})


def worker_statistics(db: Connection) -> WorkerStatistics:
    blocked = Counter(why for (why,) in db.execute("SELECT blocked FROM workers"))
    done = db.execute("SELECT ended - started FROM tasks WHERE state = 'accepted'").fetchall()
    query = """SELECT questionnaire FROM workers
        WHERE id IN (SELECT worker FROM tasks WHERE state = 'accepted')"""
    people = [Questionnaire(**json.loads(answers)) for (answers,) in db.execute(query)]
    occupations = Counter(p.occupation.strip().lower() for p in people if p.occupation)
    return WorkerStatistics(
        joined=blocked.total(),
        failed_honeypot=blocked["honeypot"],
        not_fluent=blocked["english"],
        accepted=len(people),
        tasks=len(done),
        minutes_a_task=_mean([seconds / 60 for (seconds,) in done]),
        first_language=_mean([p.english == "first language" for p in people]),
        female=_mean([p.sex == "female" for p in people if p.sex]),
        male=_mean([p.sex == "male" for p in people if p.sex]),
        mean_age=_mean([p.age for p in people if p.age]),
        college_or_higher=_mean([p.education in COLLEGE_OR_HIGHER for p in people if p.education]),
        occupations=dict(occupations.most_common()),
    )


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
