"""The review page as an app."""

from pathlib import Path

from fastapi import Depends, FastAPI, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Template

from kintag.library.library import Library
from kintag.library.review.review import Review
from kintag.photos.writing.applications import NAMES
from kintag.progress import Progress
from kintag.web.guard import Token, guarded_app
from kintag.web.review import routes
from kintag.web.review.loading import Loading

_HERE = Path(__file__).parent


def review_app(library: Library, review: Review, token: Token) -> FastAPI:
    """The page for a review of `library`. One that is not ready starts to load."""

    def load(progress: Progress) -> dict[str, str]:
        review.load(progress)
        return library.photos().skipped

    loading = Loading(load)
    if not review.ready:
        loading.start()
    template = Template((_HERE / "page.html").read_text("utf-8"), autoescape=True)
    html = template.render(library=library.folder.name, applications=NAMES).encode(errors="replace")

    app, private = guarded_app(), [Depends(token)]
    app.mount("/review", StaticFiles(directory=_HERE / "static"))

    @app.get("/", dependencies=private)
    async def page() -> Response:
        return HTMLResponse(html)

    for router in (
        routes.learning(review, loading),
        routes.lists(review),
        routes.one_photo(review),
        routes.decisions(review),
        routes.files(review),
    ):
        app.include_router(router, prefix="/api", dependencies=private)
    return app
