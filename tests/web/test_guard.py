import httpx
import pytest
from fastapi import Depends
from fastapi.testclient import TestClient

from kintag.errors import KintagError
from kintag.web.guard import MAX_REQUEST_BYTES, Token, guarded_app
from kintag.web.serve import bind, running

TOKEN = Token()


@pytest.fixture(scope="module")
def url():
    app = guarded_app()
    app.get("/open")(lambda: "for all")
    app.api_route("/", methods=["GET", "POST"], dependencies=[Depends(TOKEN)])(lambda: "private")

    @app.get("/fail")
    def fail(known: bool):
        raise KintagError("The disk is full.") if known else ValueError("a private detail")

    with running(app) as url:
        yield url


@pytest.fixture
def stranger(url):
    with httpx.Client(base_url=url, trust_env=False) as client:
        yield client


@pytest.fixture
def owner(stranger, url):
    stranger.get(TOKEN.link(url))
    return stranger


def test_only_routes_that_ask_for_the_token_need_it(stranger):
    assert stranger.get("/open").json() == "for all"
    for query in ("", "?token=", "?token=wrong", "?token=é"):
        assert stranger.get(f"/{query}").status_code == 403


def test_the_token_becomes_a_cookie_and_leaves_the_address(stranger, url):
    answer = stranger.get(TOKEN.link(url) + "&view=2")
    assert "http:" + answer.headers["location"] == f"{url}/?view=2"
    cookie = answer.headers["set-cookie"]
    assert cookie.startswith(f"kintag-{url.rpartition(':')[2]}=")
    assert "HttpOnly" in cookie and "SameSite" in cookie
    assert stranger.get("/").json() == "private"


def test_each_launch_has_its_own_token(stranger, url):
    assert stranger.get(Token().link(url)).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "site.example"},
        {"Host": "localhost.site.example:80"},
        {"Host": "192.0.2.1"},
        {"Origin": "http://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"},
    ],
)
def test_other_hosts_and_origins_are_refused(owner, headers):
    for method, path in (("GET", "/"), ("POST", "/"), ("GET", "/open")):
        assert owner.request(method, path, headers=headers).status_code == 403


def test_the_page_itself_and_links_to_it_are_answered(owner, url):
    assert owner.post("/", headers={"Origin": url, "Sec-Fetch-Site": "same-origin"}).is_success
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert owner.get("/", headers=link).is_success
    assert owner.get("/open", headers={"Host": "localhost:9000"}).is_success


@pytest.mark.parametrize(
    ("host", "status"), [("192.0.2.1:80", 404), ("lab.example", 404), ("site.example", 403)]
)
def test_beyond_loopback_only_addresses_and_given_names_are_answered(host, status):
    client = TestClient(guarded_app("0.0.0.0", names=["Lab.example"]))
    assert client.get("/", headers={"Host": host}).status_code == status


def test_requests_past_the_limit_are_refused(owner):
    assert owner.post("/", content=b" " * MAX_REQUEST_BYTES).is_success
    answer = owner.post("/", content=b" " * (MAX_REQUEST_BYTES + 1))
    assert (answer.status_code, "2,000,000 bytes" in answer.text) == (413, True)
    assert owner.post("/", content=iter([b"no length"])).status_code == 411


def test_failures_are_messages(owner):
    assert owner.get("/fail?known=1").json() == {"message": "The disk is full."}
    assert owner.get("/fail").json() == {"message": "known: Field required."}
    answer = owner.get("/fail?known=0")
    assert answer.status_code == 500 and "private" not in answer.json()["message"]


def test_nothing_else_is_served(owner):
    assert "default-src 'none'" in owner.get("/static/base.css").headers["content-security-policy"]
    for path in ("/docs", "/redoc", "/openapi.json", "/static/%2e%2e/guard.py"):
        assert owner.get(path).status_code == 404


def test_the_server_binds_to_loopback_and_names_a_busy_port():
    with bind() as first:
        host, port = first.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(KintagError, match=f"Port {port} is in use"):
            bind(port)
