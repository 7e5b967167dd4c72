"""What keeps everyone else out: other websites, other programs and oversized requests.

    token = Token()
    app = guarded_app()
    app.get("/private", dependencies=[Depends(token)])(...)
    link = token.link(address)

Every failure reaches the page as `{"message": ...}`, or as plain text where a page was asked for.
"""

import ipaddress
import secrets
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kintag.errors import KintagError
from kintag.web.serve import LOOPBACK

MAX_REQUEST_BYTES = 2_000_000
"""Enough for one decision on 200,000 photos."""
UNEXPECTED = "Kintag failed unexpectedly. Its terminal has the details."

_LOOPBACK_NAMES = frozenset({LOOPBACK, "localhost", "::1"})
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Token:
    """A secret that lasts for one launch. As a route's dependency, it admits only its holder."""

    def __init__(self, secret: str | None = None) -> None:
        self.secret = secret or secrets.token_urlsafe(24)

    def link(self, url: str) -> str:
        """The link that lets a browser in, for a URL without a query."""
        return f"{url}{'/' if url.count('/') == 2 else ''}?token={self.secret}"

    async def __call__(self, request: Request) -> None:
        """Trade the link's token for a cookie, so that it leaves the address bar; or check that."""
        # Browsers share a host's cookies among its ports, and two launches must not collide.
        name = f"kintag-{request.url.port}"
        if request.method == "GET" and self._is(request.query_params.get("token", "")):
            # With no scheme, so that a browser which came through an HTTPS proxy stays on HTTPS.
            rest = request.url.remove_query_params("token").replace(scheme="")
            cookie = f"{name}={self.secret}; HttpOnly; Path=/; SameSite=Lax"
            raise HTTPException(303, headers={"Location": str(rest), "Set-Cookie": cookie})
        if not self._is(request.cookies.get(name, "")):
            raise HTTPException(403, "Open the link that Kintag printed when it started.")

    def _is(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(), self.secret.encode())


def guarded_app(host: str = LOOPBACK, names: Iterable[str] = ()) -> FastAPI:
    """An app that serves the shared files at `/static`, and refuses what other sites send.

    `host` is the address that it will be bound to. Beyond loopback it also answers to any
    numeric address and to this computer's name. `names` are more host names to answer to.
    A route may set its own `Cache-Control`, or any other of the protective headers.
    """
    app = FastAPI(
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    public = host not in _LOOPBACK_NAMES
    known = {*_LOOPBACK_NAMES, *names, *((host, socket.gethostname()) if public else ())}
    app.add_middleware(_Guard, names=frozenset(name.lower() for name in known), public=public)
    for kind in (HTTPException, RequestValidationError, KintagError, OSError, Exception):
        app.add_exception_handler(kind, _failure)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app


@dataclass
class _Guard:
    app: ASGIApp
    names: frozenset[str]
    public: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        return await (self._refusal(Request(scope)) or self.app)(scope, receive, send_protected)

    def _refusal(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host", "")
        if not self._answers_to(host):
            return _message(request, 403, "Kintag does not answer to this host name.")
        if _from_elsewhere(request, host):
            return _message(request, 403, "Kintag does not answer other sites.")
        if "transfer-encoding" in headers:
            return _message(request, 411, "A request must state its length.")
        if int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
            return _message(request, 413, f"A request may hold {MAX_REQUEST_BYTES:,} bytes.")
        return None

    def _answers_to(self, host: str) -> bool:
        """A site can point its own name at this computer, but cannot pose as a numeric address."""
        name, _, port = host.rpartition(":")
        name = (name if port.isdecimal() else host).strip("[]").lower()
        try:
            return name in self.names or (self.public and bool(ipaddress.ip_address(name)))
        except ValueError:
            return False


def _from_elsewhere(request: Request, host: str) -> bool:
    """Whether another site, or another port of this computer, did more than link to a page."""
    headers = request.headers
    if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
        return True
    followed_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    return headers.get("sec-fetch-site") in ("cross-site", "same-site") and not followed_link


async def _failure(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            response = _message(request, error.status_code, error.detail)
            response.headers.update(error.headers or {})
            return response
        case RequestValidationError():
            first = error.errors()[0]
            return _message(request, 422, f"{first['loc'][-1]}: {first['msg']}.")
        case KintagError() | OSError():
            return _message(request, 400, str(error))
    return _message(request, 500, UNEXPECTED)


def _message(request: Request, status: int, text: str) -> Response:
    # File names may hold bytes that are no text.
    text = text.encode(errors="replace").decode()
    if "text/html" in request.headers.get("accept", ""):
        return PlainTextResponse(text, status)
    return JSONResponse({"message": text}, status)
