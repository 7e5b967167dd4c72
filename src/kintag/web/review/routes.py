"""The page's requests, each of which is one call to the review. Photos go by id, never by path."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Query, Response

from kintag.library.review.results import Verdict
from kintag.library.review.review import Review
from kintag.library.review.thumbnails import LARGE, SMALL
from kintag.library.writing.results import Application
from kintag.web.review.answers import answer, causes, report
from kintag.web.review.loading import Loading, Turns

Offset = Annotated[int, Query(ge=0)]
Limit = Annotated[int, Query(ge=1, le=500)]
Text = Annotated[str, Query(max_length=2_000)]
Flag = Annotated[bool, Body()]

# The cookie changes with each launch, so another library on this port never shows these pictures.
_CACHED = {"Cache-Control": "private, max-age=3600", "Vary": "Cookie"}


def learning(review: Review, loading: Loading) -> APIRouter:
    """Indexing and learning."""
    router = APIRouter()

    @router.get("/status")
    async def status() -> Response:
        state = {"running": loading.running, "error": loading.error, "ready": review.ready}
        return answer({**state, **vars(loading.gauge), "skipped": causes(review.skipped)})

    router.post("/learn")(loading.start)
    return router


def lists(review: Review) -> APIRouter:
    """The tags, and the lists of photos."""
    router = APIRouter()

    @router.get("/tags")
    def tags() -> Response:
        return answer(review.tags())

    @router.get("/candidates")
    def candidates(
        tag: Text,
        order: Literal["best", "teaching"] = "best",
        offset: Offset = 0,
        limit: Limit = 60,
    ) -> Response:
        return answer(review.candidates(tag, order, offset, limit))

    @router.get("/examples")
    def examples(tag: Text, offset: Offset = 0, limit: Limit = 60) -> Response:
        return answer(review.examples(tag, offset, limit))

    @router.get("/doubts")
    def doubts(tag: Text = "", offset: Offset = 0, limit: Limit = 60) -> Response:
        return answer(review.doubts(tag or None, offset, limit))

    @router.get("/photos")
    def photos(
        only: Literal["all", "tagged", "untagged"] = "all", offset: Offset = 0, limit: Limit = 60
    ) -> Response:
        return answer(review.photos(only, offset, limit))

    @router.get("/search")
    def search(
        text: Text = "", like: int | None = None, offset: Offset = 0, limit: Limit = 60
    ) -> Response:
        return answer(review.search(text, like, offset, limit))

    return router


def one_photo(review: Review) -> APIRouter:
    """A photo's details, its pictures, and the tag box's list for it."""
    router = APIRouter(prefix="/photos/{id}")

    @router.get("")
    def photo(id: int) -> Response:
        return answer(review.photo(id))

    @router.get("/completions")
    def completions(id: int, prefix: Text = "") -> Response:
        return answer([suggestion.tag for suggestion in review.complete(id, prefix)])

    @router.get("/{size}")
    def picture(id: int, size: Literal["small", "large"]) -> Response:
        jpeg = review.thumbnail(id, SMALL if size == "small" else LARGE)
        return Response(jpeg, media_type="image/jpeg", headers=_CACHED)

    return router


def decisions(review: Review) -> APIRouter:
    """What the user tells the library."""
    router = APIRouter()

    @router.post("/teach")
    def teach(name: Annotated[str, Body(embed=True)]) -> Response:
        return answer({"tag": review.teach(name)})

    @router.post("/forget")
    def forget(tag: Annotated[str, Body(embed=True)]) -> Response:
        review.forget(tag)
        return answer({})

    @router.post("/decide")
    def decide(
        ids: list[int], tag: Annotated[str, Body()], verdict: Annotated[Verdict, Body()]
    ) -> Response:
        return answer({"step": review.decide(ids, tag, verdict)})

    @router.post("/take-back")
    def take_back(step: Annotated[int, Body(embed=True, ge=0, lt=2**63)]) -> None:
        review.take_back(step)

    return router


def files(review: Review) -> APIRouter:
    """Writing, undoing and exporting."""
    router, turns = APIRouter(), Turns()

    @router.get("/writing")
    async def writing() -> Response:
        return answer(turns.latest)

    @router.post("/write")
    def write(
        dry_run: Flag,
        reviewed: Flag = False,
        embed: Flag = False,
        application: Annotated[Application | None, Body()] = None,
    ) -> Response:
        with turns.take(preview=dry_run) as progress:
            writing = review.write(
                reviewed=reviewed,
                embed=embed,
                application=application,
                dry_run=dry_run,
                progress=progress,
            )
        return report(writing)

    @router.post("/undo")
    def undo(dry_run: Flag, unreviewed: Flag = False) -> Response:
        with turns.take(preview=dry_run) as progress:
            return report(review.undo(unreviewed=unreviewed, dry_run=dry_run, progress=progress))

    @router.get("/export/{suffix}")
    def export(suffix: Literal["csv", "jsonl", "parquet"]) -> Response:
        with TemporaryDirectory() as folder:
            path = Path(folder, f"tags.{suffix}")
            review.export(path)
            return Response(path.read_bytes(), media_type="application/octet-stream")

    return router
