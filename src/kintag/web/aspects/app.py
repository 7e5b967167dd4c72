"""The study's routes. Every rule is in `kintag.fairness.aspects`."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, get_args

from fastapi import APIRouter, Body, Depends, FastAPI, HTTPException, Request, Response
from fastapi import Path as InPath
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from fastapi.templating import Jinja2Templates

from kintag.fairness.aspects import questionnaire, rules
from kintag.fairness.aspects.database import StorageError
from kintag.fairness.aspects.organiser import Candidate, Organiser, Verdict
from kintag.fairness.aspects.overview import Overview, overview
from kintag.fairness.aspects.questionnaire import Questionnaire
from kintag.fairness.aspects.study import Study
from kintag.fairness.aspects.workers import Standing, UnknownWorkerError, Workers
from kintag.web.guard import Token, guarded_app
from kintag.web.serve import LOOPBACK

ORGANISER_PAGE = "/organiser"

_HERE = Path(__file__).parent
_SECONDS_SIGNED_IN = 90 * 24 * 3600
_Number = Annotated[int, InPath(ge=0, lt=2**63)]
_Text = Annotated[str, Body(embed=True)]

_templates = Jinja2Templates(_HERE / "templates")
_templates.env.globals.update(rules=rules, questionnaire=questionnaire, choices=get_args)


@dataclass
class _Answer:
    groups: list[list[str]] | None
    """None skips the photo."""


def study_app(
    study: Study, token: Token, host: str = LOOPBACK, names: Iterable[str] = ()
) -> FastAPI:
    """The workers' page at `/`, and the organiser's for the holder of `token`."""
    app = guarded_app(host, names)
    app.include_router(_worker_routes(Workers(study)))
    app.include_router(
        _organiser_routes(Organiser(study)), prefix=ORGANISER_PAGE, dependencies=[Depends(token)]
    )
    app.mount("/aspects", StaticFiles(directory=_HERE / "static"))

    @app.exception_handler(UnknownWorkerError)
    async def unknown(request: Request, error: Exception) -> Response:
        return JSONResponse({"message": str(error)}, 401)

    @app.exception_handler(StorageError)
    async def unsaved(request: Request, error: Exception) -> Response:
        logging.getLogger("uvicorn.error").error("%s", error)
        return JSONResponse({"message": "That was not saved. Try again in a moment."}, 503)

    return app


def _cookie(request: Request) -> str:
    # Browsers share a host's cookies among its ports, and two studies must not collide.
    return f"kintag-worker-{request.url.port}"


async def _key(request: Request) -> str:
    return request.cookies.get(_cookie(request), "")


_Key = Annotated[str, Depends(_key)]


def _worker_routes(workers: Workers) -> APIRouter:
    routes = APIRouter()

    @routes.get("/")
    def page(request: Request) -> Response:
        return _templates.TemplateResponse(request, "worker.html")

    @routes.post("/api/workers")
    def register(
        request: Request,
        response: Response,
        worker: _Text,
        questionnaire: Questionnaire,
        simulated: Annotated[bool, Body()] = False,
    ) -> Standing:
        return sign_in(request, response, workers.register(worker, questionnaire, simulated))

    @routes.post("/api/return")
    def sign_in(request: Request, response: Response, key: _Text) -> Standing:
        standing = workers.standing(key)
        secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(_cookie(request), key, _SECONDS_SIGNED_IN, httponly=True, secure=secure)
        return standing

    @routes.get("/api/standing")
    def standing(key: _Key) -> Standing:
        return workers.standing(key)

    @routes.get("/api/key")
    def own_key(key: _Key) -> str:
        return key

    @routes.post("/api/tasks")
    def start(key: _Key) -> Standing:
        return workers.start(key)

    @routes.post("/api/tasks/{task}/{position}")
    def answer(key: _Key, task: str, position: int, answer: _Answer) -> Standing:
        return workers.answer(key, task, position, answer.groups)

    @routes.get("/api/tasks/{task}/{position}/image")
    def image(key: _Key, task: str, position: int) -> Response:
        return _jpeg(workers.image(key, task, position))

    return routes


def _organiser_routes(organiser: Organiser) -> APIRouter:
    routes = APIRouter()

    @routes.get("")
    def page(request: Request) -> Response:
        return _templates.TemplateResponse(request, "organiser.html")

    @routes.get("/overview")
    def progress() -> Overview:
        return overview(organiser.study)

    @routes.get("/photos/{number}/next")
    def candidate(number: _Number) -> Candidate | None:
        return organiser.candidate(number)

    @routes.get("/photos/{number}/image")
    def image(number: _Number) -> Response:
        return _jpeg(organiser.image(number))

    @routes.post("/photos/{number}/honeypot")
    def make_honeypot(
        number: _Number, groups: Annotated[list[list[str]], Body(embed=True)]
    ) -> None:
        organiser.make_honeypot(number, groups)

    @routes.post("/photos/{number}/retire")
    def retire(number: _Number) -> None:
        organiser.retire_honeypot(number)

    @routes.post("/codes")
    def verify(codes: _Text) -> list[Verdict]:
        return organiser.verify(codes)

    @routes.post("/workers/{number}/readmit")
    def readmit(number: _Number) -> None:
        organiser.readmit(number)

    @routes.post("/workers/{number}/key")
    def replace_key(number: _Number) -> str:
        return organiser.replace_key(number)

    return routes


def _jpeg(image: bytes | None) -> Response:
    if image is None:
        raise HTTPException(404, "There is no image.")
    return Response(image, media_type="image/jpeg")
