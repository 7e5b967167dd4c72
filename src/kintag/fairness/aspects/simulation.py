"""Simulated workers, who use a served study over HTTP as a browser does.

They rehearse a study and test its server. They group tags by spelling alone, so their groupings
say nothing about what people would do, and are marked as simulated wherever they go.
"""

import random
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations, count
from ssl import SSLContext
from typing import Any

import httpx

from kintag.errors import KintagError
from kintag.fairness.aspects.merging import connect
from kintag.fairness.aspects.organiser import Organiser
from kintag.fairness.aspects.overview import overview
from kintag.fairness.aspects.rules import HONEYPOTS_A_TASK, WORKERS_A_PHOTO, check_honeypot
from kintag.fairness.aspects.study import Study
from kintag.fairness.aspects.tasks import SECONDS_A_TASK, expire
from kintag.progress import Progress, silent

_LAXEST, _STRICTEST = 0.55, 0.95
_HONEYPOTS = 30
_SKIPPING = 0.03
_SECONDS_TO_RESTART = 120
_SECONDS_BETWEEN_TRIES = 0.25
# Of every ten workers, the rest are careful. One who tires is careful in the first task only.
_HABITS = {3: "careless", 6: "tiring", 9: "not fluent"}


def group_by_spelling(tags: Sequence[str], strictness: float) -> list[list[str]]:
    """Join two tags if that share of the shorter one's letter triples is in the other."""
    pairs = combinations([(tag, _triples(tag)) for tag in tags], 2)
    return connect(
        tags,
        ((a, b) for (a, x), (b, y) in pairs if len(x & y) >= strictness * min(len(x), len(y))),
    )


def prepare(study: Study) -> None:
    """Make honeypots of photos that every careful simulated worker groups alike."""
    organiser, number = Organiser(study), 0
    made = len(overview(study).honeypots)
    while made < _HONEYPOTS and (photo := organiser.candidate(number)):
        if photo.wanted and made >= HONEYPOTS_A_TASK:
            break
        number, groups = photo.number, group_by_spelling(photo.tags, _LAXEST)
        try:
            check_honeypot(groups, photo.tags)
        except KintagError:
            continue
        if groups == group_by_spelling(photo.tags, _STRICTEST):
            organiser.make_honeypot(number, groups)
            made += 1
    if made < HONEYPOTS_A_TASK:
        raise KintagError(
            f"Simulated workers group by spelling, and fewer than {HONEYPOTS_A_TASK} photos have "
            "tags that are spelt alike and would make a honeypot for them."
        )


def rehearse(study: Study, url: str, size: int, progress: Progress = silent) -> None:
    """Let `size` simulated workers at a time complete `study`, which is served at `url`."""
    prepare(study)
    # The workers of an interrupted rehearsal will not come back to their tasks.
    with study.transaction() as db:
        expire(db, study.clock() + SECONDS_A_TASK)
    crowd = SimulatedCrowd(url)
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(crowd.work, size)
        try:
            while not crowd.over.wait(1):
                photos = overview(study).photos
                done = sum(groupings * count for groupings, count in enumerate(photos))
                progress("Simulated groupings", done, WORKERS_A_PHOTO * sum(photos))
        finally:
            crowd.over.set()
        work.result()


@dataclass
class SimulatedCrowd:
    """Workers for the study at `url`. One who is blocked or finds no work makes way for another."""

    url: str
    over: threading.Event = field(default_factory=threading.Event)
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """How long each answer took, by route."""
    codes: set[str] = field(default_factory=set)
    """Every completion code that the server gave out."""
    _numbers: Iterator[int] = field(default_factory=count)
    _busy: set[int] = field(default_factory=set)
    # Loading certificates for each client would take longer than its work.
    _tls: SSLContext = field(default_factory=httpx.create_ssl_context)

    def work(self, size: int) -> None:
        """Work, `size` at once, until the study is complete. A restart of the server is sat out."""
        with ThreadPoolExecutor(size) as pool:
            list(pool.map(self._fill_seat, range(size)))

    def _fill_seat(self, seat: int) -> None:
        try:
            while not self.over.is_set():
                with httpx.Client(
                    base_url=self.url, verify=self._tls, trust_env=False, timeout=60
                ) as client:
                    self._be_worker(client, next(self._numbers))
        finally:
            self.over.set()

    def _be_worker(self, client: httpx.Client, number: int) -> None:
        chance, habit = random.Random(number), _HABITS.get(number % 10, "careful")
        strictness = chance.uniform(_LAXEST, _STRICTEST)
        standing = self._join(client, "basic" if habit == "not fluent" else "fluent")
        while standing["status"] not in ("failed", "not fluent") and not self.over.is_set():
            if turn := standing["turn"]:
                self._busy.add(number)
                careless = habit == "careless" or (habit == "tiring" and standing["codes"])
                groups = [turn["tags"]] if careless else group_by_spelling(turn["tags"], strictness)
                skip = turn["skips_left"] and chance.random() < _SKIPPING
                route = f"/api/tasks/{turn['task']}/{turn['position']}"
                standing = self._post(client, route, {"groups": None if skip else groups})
                self.codes.update(standing["codes"])
                continue
            self._busy.discard(number)
            standing = self._post(client, "/api/tasks")
            if standing["status"] == "over":
                self.over.set()
            elif standing["status"] == "early":
                raise KintagError("The study has too few honeypots for any worker to start.")
            elif standing["status"] == "waiting" and not self._wait():
                break
        self._busy.discard(number)

    def _wait(self) -> bool:
        """Wait a moment. False if no one else is at work, so that only a newcomer can help."""
        others_at_work = bool(self._busy)
        self.over.wait(4 * _SECONDS_BETWEEN_TRIES)
        return others_at_work or bool(self._busy)

    def _join(self, client: httpx.Client, english: str) -> Any:
        # If a kill swallows the answer, the id is taken and its key lost. So each try has its own.
        def body() -> dict[str, Any]:
            worker = f"simulated-{random.getrandbits(40):010x}"
            return {"worker": worker, "questionnaire": {"english": english}, "simulated": True}

        return self._post(client, "/api/workers", body)

    def _post(self, client: httpx.Client, route: str, body: Any = None) -> Any:
        deadline = time.monotonic() + _SECONDS_TO_RESTART
        while True:
            try:
                response = client.post(route, json=body() if callable(body) else body)
                break
            except httpx.TransportError as error:
                if time.monotonic() > deadline or self.over.wait(_SECONDS_BETWEEN_TRIES):
                    raise KintagError(f"The study at {self.url} does not answer.") from error
        if response.is_error:
            raise KintagError(f"A simulated worker was refused: {response.json()['message']}")
        name = "answer" if route.count("/") > 2 else route.removeprefix("/api/")
        self.seconds[name].append(response.elapsed.total_seconds())
        return response.json()


@lru_cache(maxsize=100_000)
def _triples(tag: str) -> frozenset[str]:
    letters = tag.casefold().replace(" ", "")
    return frozenset(letters[start : start + 3] for start in range(max(1, len(letters) - 2)))
