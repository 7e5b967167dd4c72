"""`kintag review`."""

import os
from contextlib import suppress
from typing import Annotated

import typer

import kintag
from kintag.cli.options import LibraryQuality, OnDevice, Photos, Scheduler
from kintag.cli.terminal import show, warn
from kintag.features.computing import computing


def review(
    photos: Photos,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 0,
    quality: LibraryQuality = None,
    scheduler: Scheduler = None,
    device: OnDevice = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
) -> None:
    """Review suggestions, teach tags, search and write, in a page that only you can open.

    \b
    kintag review ~/Pictures
    kintag review ~/Pictures --port 8000 --no-browser
    """
    import threading
    import webbrowser

    from kintag.web import serve
    from kintag.web.guard import Token
    from kintag.web.review.app import review_app

    with computing(scheduler, device):
        library, token = kintag.Library(photos, quality), Token()
        listener = serve.bind(port)
        app = review_app(library.review(), token)
        link = token.link(serve.address(listener))
        with suppress(KeyboardInterrupt):
            show(link)
            warn("Open this link to review. Every decision is saved at once; Ctrl+C stops.")
            if not no_browser:
                # With some browsers, this returns only when they close.
                threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
            serve.run(app, listener)
        if app.state.loading.running:
            # Python would wait for its queued work, or abort in its native code. Nothing is lost.
            os._exit(0)
