"""The review page as an app."""

from pathlib import Path

from fastapi import Depends, FastAPI, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from jinja2 import Template

from kintag.library.review.review import Review
from kintag.photos.writing.applications import NAMES
from kintag.web.guard import Token, guarded_app
from kintag.web.review import routes
from kintag.web.review.loading import Loading

_HERE = Path(__file__).parent


def review_app(review: Review, token: Token) -> FastAPI:
    """The page for a review. One that is not ready starts to load."""
    loading = Loading(review.load)
    if not review.ready:
        loading.start()
    template = Template((_HERE / "page.html").read_text("utf-8"), autoescape=True)
    html = template.render(library=review.folder.name, applications=NAMES).encode(errors="replace")

    app, private = guarded_app(), [Depends(token)]
    app.state.loading = loading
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
