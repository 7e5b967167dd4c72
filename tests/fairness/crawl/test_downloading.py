import httpx
import pytest
from flickr_server import FakeFlickr, jpeg, photo

from kintag.errors import KintagError
from kintag.fairness.crawl import host
from kintag.fairness.crawl.addresses import FLICKR_API, Addresses


def about(number, reply):
    return lambda kind, what: kind == "image" and str(photo(number)["uploaded"]) in what and reply


def test_the_image_hosts_429s_are_waited_out(server, run):
    server.photos = [photo(number) for number in range(6)]
    server.trouble = lambda kind, _: (
        kind == "image" and len(server.downloads) % 3 and (429, b"", {})
    )
    assert run().images == 6


@pytest.mark.parametrize("status", [302, 404, 410])
def test_a_removed_photo_is_left_out_for_good(server, run, rows, status):
    server.photos = [photo(1), photo(2)]
    server.trouble = about(1, (status, b"", {"Location": "/unavailable_secret.jpg"}))
    run()
    assert run().gone == 1
    assert [row["id"] for row in rows()] == ["7000002"]
    assert len(server.downloads) == 2


@pytest.mark.parametrize(
    "reply",
    [
        (500, b"", {}),
        (403, b"", {}),
        (200, b"<html>Please log in</html>", {}),
        (200, jpeg("_k")[:-300], {}),
        (200, jpeg("_k")[:900], {"Content-Length": 5000}),
        (200, jpeg("_k") + bytes(20_000), {}),
    ],
    ids=["error", "forbidden", "page", "half an image", "hung up", "too large"],
)
def test_a_failed_image_is_not_saved_and_is_tried_again(server, run, out, reply, monkeypatch):
    monkeypatch.setattr(host, "MAX_REPLY_BYTES", 20_000)
    server.photos, server.trouble = [photo(1), photo(2)], about(1, reply)
    harvest = run()
    assert (harvest.photos, harvest.failed) == (1, 1)
    assert [path.name for path in out.rglob("*.jpg")] == ["7000002.jpg"]
    server.trouble = lambda *_: None
    assert run().photos == 2


def test_an_outage_stops_the_crawl(server, run):
    server.photos = [photo(number) for number in range(9)]
    server.trouble = lambda kind, _: kind == "image" and (503, b"", {})
    with pytest.raises(KintagError, match="image host"):
        run()
    assert len(set(server.downloads)) == 3
    server.trouble = lambda *_: None
    assert run().images == 9


def test_images_can_be_fetched_after_listing(server, run, rows):
    server.photos = [photo(1)]
    assert len(run(images=False).table.read_text().splitlines()) == 1
    assert (rows()[0]["path"], server.downloads) == (None, [])
    run()
    assert (rows()[0]["path"], len(server.searches)) == ("images/001/7000001.jpg", 1)


def test_ids_and_addresses_name_no_files(server, run, tmp_path):
    names = ["../../x", str(tmp_path / "x"), "..\\x", "1/2", "", "١٢", "1" * 300, "*"]
    server.photos = [photo(number, id=name) for number, name in enumerate(names)]
    server.photos += [photo(50, url_l=f"{server.address}/..%2F..%2Fx_secret.exe", owner="../x")]
    run()
    files = {path.name for path in tmp_path.rglob("*") if path.is_file()} - {".crawl.lock"}
    assert files == {"7000050.jpg", "crawl.sqlite", "photos.jsonl"}


def test_a_reply_cannot_send_the_crawl_to_another_server(server, run, rows):
    with FakeFlickr() as other:
        elsewhere = f"{other.address}/a_secret.jpg"
        server.photos = [photo(1, url_k=elsewhere), photo(2, largest=0, url_l=elsewhere), photo(3)]
        server.trouble = about(3, (302, b"", {"Location": elsewhere}))
        run()
        server.trouble = lambda *_: (307, b"", {"Location": f"{other.address}/rest"})
        with pytest.raises(KintagError, match="307"):
            run("cat")
    assert [row["url"][-6:] for row in rows()] == ["_b.jpg"]
    assert other.downloads == other.searches == []


def test_flickrs_images_come_only_from_its_own_hosts():
    # This compares text. No connection is made.
    serve_image = Addresses(httpx.URL(FLICKR_API)).serve_image
    assert serve_image("https://live.staticflickr.com/1/2_a_b.jpg")
    for address in [
        "http://live.staticflickr.com/a.jpg",
        "https://live.staticflickr.com.example/a.jpg",
        "https://live.staticflickr.com@host.example/a.jpg",
        "https://live.staticflickr.com:8/a.jpg",
        "https://notstaticflickr.com/a.jpg",
        "https://xn--.staticflickr.com\0/a.jpg",
        "file:///a.jpg",
    ]:
        assert not serve_image(address)
