"""Flickr's search and its image hosts."""

import json
import re
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import httpx

from kintag.collection.licenses import CREATIVE_COMMONS
from kintag.errors import KintagError
from kintag.fairness.crawl.addresses import Addresses
from kintag.fairness.crawl.host import Host, RefusedError, UnavailableError
from kintag.fairness.crawl.pace import Pace
from kintag.fairness.crawl.records import SIZES, Row, as_row
from kintag.fairness.crawl.windows import PER_PAGE, Window

MOST_PER_HOUR = 3600
_BAD_KEY = "100"
_TRY_LATER = "10", "105", "201"
"""Codes differ from method to method. These are those of flickr.photos.search."""
# A removed photo may also redirect, to a placeholder.
_GONE = 301, 302, 303, 307, 308, 404, 410
_SECONDS_OF_SILENCE = 60
_EXTRAS = "license", "date_taken", "owner_name", "tags", "geo", "media"
_SEARCH = {
    "method": "flickr.photos.search",
    "format": "json",
    "nojsoncallback": "1",
    "sort": "relevance",
    "media": "photos",
    "has_geo": "1",
    "license": ",".join(CREATIVE_COMMONS),
    "per_page": str(PER_PAGE),
    "extras": ",".join([*_EXTRAS, *(f"url_{size}" for size in SIZES)]),
}


@dataclass(frozen=True)
class Page:
    """The usable photos on a page of results, and what the reply says of the whole search."""

    rows: list[Row]
    total: int
    per_page: int


class _Secret(str):
    """Text that a debugger, or a traceback that lists variables, does not show."""

    def __repr__(self) -> str:
        return "<key>"


class Flickr:
    """A connection with the user's own key. Use it in a `with` block.

    The key travels in the body of a POST, since addresses end up in logs. `per_hour` limits the
    searches, and the downloads likewise.
    """

    def __init__(self, key: str, per_hour: int = MOST_PER_HOUR) -> None:
        self._key = key = _Secret(key.strip())
        self._addresses = Addresses.chosen()
        if not re.fullmatch(r"[0-9A-Za-z_-]{8,}", key):
            raise KintagError("That is not a Flickr API key, which has 32 letters and digits.")
        if per_hour < 1 or (per_hour > MOST_PER_HOUR and not self._addresses.are_local):
            raise KintagError(f"Flickr allows from 1 to {MOST_PER_HOUR:,} requests an hour.")
        self._client = httpx.Client(
            headers={"User-Agent": f"kintag/{version('kintag')}"},
            timeout=_SECONDS_OF_SILENCE,
            # A proxy would be sent the key in the clear, and could not reach the server anyway.
            trust_env=not self._addresses.are_local,
        )
        self._api = Host("Flickr's API", self._client, Pace("api", per_hour))
        self._images = Host("Flickr's image host", self._client, Pace("images", per_hour))

    def __enter__(self) -> "Flickr":
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def search(self, window: Window) -> Page:
        """One page of the most relevant photos."""
        form = _SEARCH | {
            "api_key": self._key,
            "text": window.noun,
            # Without dates, a search for photos with a place covers only the last 12 hours.
            "min_upload_date": str(window.start),
            "max_upload_date": str(window.end),
            "page": str(window.page),
        }
        return self._api.ask(str(self._addresses.api), self._page, form)

    def image(self, url: str) -> bytes | None:
        """The file at `url`, or None if the photo is no longer there."""
        if not self._addresses.serve_image(url):
            raise UnavailableError(f"{url} is not on the image host of the API in use.")
        try:
            return self._images.ask(url, bytes)
        except RefusedError as error:
            if error.status in _GONE:
                return None
            raise UnavailableError(f"{error} Run the same command later to go on.") from None

    def _page(self, body: bytes) -> Page:
        # Whatever of a reply is shown or stored, the key is not in it.
        body = body.replace(self._key.encode(), b"[key]")
        try:
            reply = json.loads(body.decode(errors="replace"))
            if reply["stat"] != "ok":
                raise _failure(reply)
            found = reply["photos"]
            photos = (photo for photo in found["photo"] if isinstance(photo, dict))
            rows = (as_row(photo, self._addresses.serve_image) for photo in photos)
            per_page = max(1, int(found.get("perpage") or PER_PAGE))
            return Page(list(filter(None, rows)), int(found["total"] or 0), per_page)
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
            raise UnavailableError("a reply that is not a search's JSON") from None


def _failure(reply: dict[str, Any]) -> KintagError:
    code = str(reply.get("code"))
    if code == _BAD_KEY:
        return KintagError(
            "Flickr does not accept the API key. Check that it is whole and current."
        )
    said = f"error {code[:10]}: {str(reply.get('message'))[:200]}"
    if code in _TRY_LATER:
        return UnavailableError(said)
    return KintagError(f"Flickr refused a search ({said}).")
