"""A stand-in for Flickr on the loopback interface, with the quirks that it is known for."""

import io
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from PIL import Image

KEY = "5eed0123456789abcdef0123456789ab"
# The API's name for each size, its file suffix, and its longer side.
SIZES = {
    "s": ("_m", 240),
    "n": ("_n", 320),
    "w": ("_w", 400),
    "m": ("", 500),
    "z": ("_z", 640),
    "c": ("_c", 800),
    "l": ("_b", 1024),
    "h": ("_h", 1600),
    "k": ("_k", 2048),
    "o": ("_o", 4000),
}
EXTRAS = {
    "license": ["license"],
    "date_taken": ["datetaken", "datetakenunknown"],
    "owner_name": ["ownername"],
    "tags": ["tags"],
    "geo": ["latitude", "longitude"],
    "media": ["media"],
}


def photo(number, tags="dog park", **changes):
    """A usable photo. Its fields are the API's, besides `uploaded` and the `largest` size."""
    return {
        "id": str(7_000_000 + number),
        "owner": f"{number % 40}@N00",
        "title": f"Photo {number}",
        "ownername": f"user {number % 40}",
        "license": str(1 + number % 6),
        "datetaken": f"2012-06-{1 + number % 28:02} 10:00:00",
        "datetakenunknown": "0",
        "tags": tags,
        "latitude": "55.87",
        "longitude": -4.29,
        "media": "photo",
        "uploaded": 1_300_000_000 + 9973 * number,
        "largest": 1024,
    } | changes


def failure(code, message="Sorry"):
    return 200, json.dumps({"stat": "fail", "code": code, "message": message}).encode(), {}


def jpeg(suffix):
    """A picture whose width is a tenth of its size's."""
    side = next(side for ending, side in SIZES.values() if ending == suffix)
    Image.effect_noise((side // 10, 24), 50).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


class FakeFlickr(ThreadingHTTPServer):
    """Serves `photos`, most relevant first.

    `trouble(kind, what)` sees each search and download, and may return (status, body, headers).
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.photos, self.searches, self.downloads, self.search_times = [], [], [], []
        self.trouble = lambda kind, what: None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Killed clients hang up."""

    def search(self, form):
        self.searches.append(form)
        self.search_times.append(time.time())
        if form.get("api_key") != KEY:
            return failure(100, f"Invalid API Key ({form.get('api_key')})")
        if form.get("method") != "flickr.photos.search":
            return failure(112, "Method not found")
        found = self._matching(form)
        per_page = min(int(form.get("per_page", 100)), 250 if "has_geo" in form else 500)
        page = int(form.get("page", 1))
        start = (min(page, 4000 // per_page) - 1) * per_page
        shown = [self._shown(x, form["extras"].split(",")) for x in found[start : start + per_page]]
        counts = {"page": page, "pages": -(-len(found) // per_page), "perpage": str(per_page)}
        reply = {"photos": {**counts, "total": str(len(found)), "photo": shown}, "stat": "ok"}
        text = json.dumps(reply) if "nojsoncallback" in form else f"jsonFlickrApi({reply})"
        return self.trouble("search", form) or (200, text.encode(), {})

    def image(self, path):
        self.downloads.append(path)
        return self.trouble("image", path) or (200, jpeg(path.split("secret")[1][:-4]), {})

    def _matching(self, form):
        limited = {"tags", "min_upload_date", "min_taken_date"} & set(form)
        since = int(form.get("min_upload_date", 0 if limited else time.time() - 12 * 3600))
        until = int(form.get("max_upload_date", time.time()))
        # The licence and the place are not filtered on, so that the crawl's own checks are tested.
        return [
            x for x in self.photos if form["text"] in x["tags"] and since <= x["uploaded"] <= until
        ]

    def _shown(self, photo, extras):
        names = ["id", "owner", "title", *(n for extra in extras for n in EXTRAS.get(extra, []))]
        urls = {
            f"url_{size}": f"{self.address}/photos/{photo['uploaded']}_secret{suffix}.jpg"
            for size, (suffix, side) in SIZES.items()
            if side <= photo["largest"] and (f"url_{size}" in extras or size == "o")
        }
        odd_urls = {name: url for name, url in photo.items() if name.startswith("url_")}
        return {name: photo[name] for name in names if name in photo} | urls | odd_urls


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path == "/rest":
            self._send(*self.server.search(dict(parse_qsl(url.query))))
        else:
            self._send(*self.server.image(url.path))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self._send(*self.server.search(dict(parse_qsl(body.decode()))))

    def _send(self, status, body, headers):
        if status is None:
            return
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
