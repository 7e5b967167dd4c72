"""Where a crawl may send its key, and where replies may send it for images."""

import os
from dataclasses import dataclass

import httpx

from kintag.errors import KintagError

FLICKR_API = "https://api.flickr.com/services/rest/"
API_VARIABLE = "KINTAG_FLICKR_API"
_IMAGE_DOMAIN = ".staticflickr.com"
_LOOPBACK = "127.0.0.1", "::1", "localhost"


@dataclass(frozen=True)
class Addresses:
    """Flickr's addresses, or those of a server that stands in for it."""

    api: httpx.URL

    @classmethod
    def chosen(cls) -> "Addresses":
        """Flickr's, unless the environment names another API."""
        api = _parse(os.environ.get(API_VARIABLE, FLICKR_API))
        if api is None or (api.scheme != "https" and api.host not in _LOOPBACK):
            raise KintagError(
                f"{API_VARIABLE} must be an https address, or an http one on this computer. "
                "Unset it to use Flickr."
            )
        return cls(api)

    @property
    def are_local(self) -> bool:
        return self.api.host in _LOOPBACK

    def serve_image(self, address: str) -> bool:
        """Whether `address` is on Flickr's image hosts or, with a stand-in, on that server."""
        url = _parse(address)
        if url is None:
            return False
        if self.api == FLICKR_API:
            return url.scheme == "https" and url.host.endswith(_IMAGE_DOMAIN) and not url.port
        return (url.scheme, url.netloc) == (self.api.scheme, self.api.netloc)


def _parse(address: str) -> httpx.URL | None:
    try:
        url = httpx.URL(address)
        return url if url.scheme in ("http", "https") and url.host and not url.userinfo else None
    except (httpx.InvalidURL, ValueError):
        return None
