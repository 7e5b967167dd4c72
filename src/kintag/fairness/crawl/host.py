"""Patient requests to one server."""

from collections.abc import Callable, Mapping
from http import HTTPStatus
from typing import TypeVar

import httpx

from kintag.errors import KintagError
from kintag.fairness.crawl.pace import Pace

T = TypeVar("T")

MAX_REPLY_BYTES = 64 << 20
TRIES = 8


class UnavailableError(KintagError):
    """A request failed in a way that may pass."""


class RefusedError(KintagError):
    """A request was answered with a status that asking again would not change."""

    def __init__(self, host: str, status: int) -> None:
        super().__init__(f"{host} refused a request (HTTP {status}).")
        self.status = status


class Host:
    """Keeps to a pace, and waits twice as long after each failure. Follows no redirect."""

    def __init__(self, name: str, client: httpx.Client, pace: Pace) -> None:
        self._name, self._client, self._pace = name, client, pace

    def ask(self, url: str, read: Callable[[bytes], T], form: Mapping[str, str] | None = None) -> T:
        """What `read` makes of the reply. It may raise UnavailableError to have it asked again."""
        for attempt in range(TRIES):
            self._pace.wait()
            try:
                return read(self._body(url, form))
            except (httpx.HTTPError, UnavailableError) as error:
                # Only words are kept, as httpx's errors hold the request and with it the form.
                cause = str(error) if isinstance(error, UnavailableError) else type(error).__name__
            if attempt < TRIES - 1:
                self._pace.pause(self._pace.interval * 2 ** (attempt + 1))
        raise UnavailableError(
            f"{self._name} failed {TRIES} times in a row ({cause}). "
            "Nothing is lost: run the same command later to go on."
        )

    def _body(self, url: str, form: Mapping[str, str] | None) -> bytes:
        with self._client.stream("POST" if form else "GET", url, data=form) as reply:
            status = reply.status_code
            if status == HTTPStatus.TOO_MANY_REQUESTS:
                self._pace.slow_down()
            if status == HTTPStatus.TOO_MANY_REQUESTS or reply.is_server_error:
                if (seconds := reply.headers.get("Retry-After", "")).isdecimal():
                    self._pace.pause(float(seconds))
                raise UnavailableError(f"HTTP {status}")
            if status != HTTPStatus.OK:
                raise RefusedError(self._name, status)
            body = bytearray()
            for chunk in reply.iter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise UnavailableError(f"a reply of over {MAX_REPLY_BYTES >> 20} MB")
            return bytes(body)
