"""How long each request of the review page takes, over HTTP on loopback.

    python benchmarks/review.py LIBRARY [--quality fast] [--requests 40]

Cold is the first time that a tag, a text or a photo is asked for, and warm the second.
Decisions are taken back, and writes are only previewed, so the library ends as it began.
"""

import argparse
import random
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import httpx
import numpy as np

from kintag import Library
from kintag.features.quality import Quality
from kintag.web.guard import Token
from kintag.web.review.app import review_app
from kintag.web.serve import running

Times = dict[str, dict[str, list[float]]]
Case = tuple[str, Callable[[Any], object], Iterable[Any]]


def measure(folder: Path, quality: Quality | None = None, requests: int = 40) -> Times:
    """For each kind of request, the milliseconds that its `cold` and its `warm` calls took."""
    library, token = Library(folder, quality), Token()
    app = review_app(library.review().load(), token)
    with running(app) as url, httpx.Client(base_url=url, trust_env=False, timeout=600) as client:
        client.get(token.link(url))
        return {
            name: {run: [_timed(call, each) for each in inputs] for run in ("cold", "warm")}
            for name, call, inputs in _cases(client, requests)
        }


def _cases(client: httpx.Client, requests: int) -> Iterator[Case]:
    def get(path: str, **query: Any) -> Any:
        return client.get(path, params=query).raise_for_status()

    def post(path: str, **body: Any) -> Any:
        return client.post(path, json=body).raise_for_status().json()

    draw = random.Random(0)
    total = get("/api/photos").json()["total"]
    names = [each["tag"] for each in get("/api/tags").json()]
    offsets = draw.choices(range(total), k=requests)

    # Each case draws its own tags and photos, so that no other has warmed them.
    def tags() -> list[str]:
        return draw.sample(names, min(requests, len(names)))

    def ids() -> list[int]:
        pages = (get("/api/photos", offset=draw.randrange(total), limit=1) for _ in offsets)
        return [page.json()["items"][0]["id"] for page in pages]

    yield "the page", lambda _: get("/"), offsets
    yield "status", lambda _: get("/api/status"), offsets
    yield "tags", lambda _: get("/api/tags"), offsets
    yield "photos", lambda offset: get("/api/photos", offset=offset), offsets
    yield "candidates, best first", lambda tag: get("/api/candidates", tag=tag), tags()
    teaching = {"order": "teaching", "limit": 10}
    yield "candidates, teaching", lambda tag: get("/api/candidates", tag=tag, **teaching), tags()
    yield "examples", lambda tag: get("/api/examples", tag=tag), tags()
    yield "doubts of a tag", lambda tag: get("/api/doubts", tag=tag), tags()
    yield "all doubts", lambda _: get("/api/doubts"), offsets
    yield "a photo", lambda id: get(f"/api/photos/{id}"), ids()
    yield "completions", lambda id: get(f"/api/photos/{id}/completions", prefix="s"), ids()
    yield "small picture", lambda id: get(f"/api/photos/{id}/small"), ids()
    yield "large picture", lambda id: get(f"/api/photos/{id}/large"), ids()
    yield "search by tag", lambda tag: get("/api/search", text=tag), tags()
    # Texts are cached on disk, so each run needs new ones.
    texts = [f"a red boat at dusk {time.time_ns() + n}" for n in range(requests)]
    yield "search by free text", lambda text: get("/api/search", text=text), texts
    yield "search by photo", lambda id: get("/api/search", like=id), ids()
    yield "teaching a known tag", lambda tag: post("/api/teach", name=tag), tags()

    steps: list[int] = []

    def decide(choice: tuple[int, str]) -> None:
        id, tag = choice
        verdict = draw.choice(["accepted", "rejected"])
        steps.append(post("/api/decide", ids=[id], tag=tag, verdict=verdict)["step"])
        get("/api/candidates", tag=tag)

    choices = list(zip(ids(), tags(), strict=False))
    yield "a decision with its re-ranking", decide, choices
    yield "taking back", lambda _: post("/api/take-back", step=steps.pop()), choices
    yield "preview of a write", lambda _: post("/api/write", dry_run=True), [None]
    yield "preview of an undo", lambda _: post("/api/undo", dry_run=True), [None]
    yield "export", lambda suffix: get(f"/api/export/{suffix}"), ["csv", "jsonl", "parquet"]


def _timed(call: Callable[[Any], object], argument: Any) -> float:
    start = time.perf_counter()
    call(argument)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("library", type=Path)
    parser.add_argument("--quality", choices=["best", "fast"])
    parser.add_argument("--requests", type=int, default=40)
    options = parser.parse_args()
    times = measure(options.library, options.quality, options.requests)
    print(f"{'ms':32}{'cold p50':>10}{'p95':>8}{'warm p50':>10}{'p95':>8}")
    for name, runs in times.items():
        figures = (np.percentile(each, [50, 95]) for each in runs.values())
        print(f"{name:32}" + "".join(f"{median:10.1f}{high:8.1f}" for median, high in figures))


if __name__ == "__main__":
    main()
