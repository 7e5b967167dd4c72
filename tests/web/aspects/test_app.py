import io
import re
import sqlite3
from contextlib import closing

import httpx
import pytest
from PIL import Image
from studies import make_honeypots, number_of, right

from kintag.web.aspects.app import study_app
from kintag.web.guard import Token
from kintag.web.serve import running


@pytest.fixture
def join(site):
    clients = []

    def client(worker=None):
        clients.append(httpx.Client(base_url=site.url, trust_env=False))
        if worker:
            body = {"worker": worker, "questionnaire": {"english": "fluent"}}
            clients[-1].post("/api/workers", json=body).raise_for_status()
        return clients[-1]

    yield client
    for each in clients:
        each.close()


def route(turn):
    return f"/api/tasks/{turn['task']}/{turn['position']}"


def test_a_honeypot_is_sent_exactly_like_any_other_photo(site, join):
    honeypots, worker, shapes = make_honeypots(site.study, 3), join("a"), {}
    response = worker.post("/api/tasks")
    while turn := response.json()["turn"]:
        image = worker.get(route(turn) + "/image")
        assert Image.open(io.BytesIO(image.content)).size == (60, 40)
        assert b"private" not in image.content
        # All that may differ is the tags, and numbers that count the task's progress.
        rest = re.sub(r'"tags":\[.*?\]|"(position|seconds_left)":\d+', "", response.text)
        shape = rest, tuple(response.headers), tuple(image.headers), image.content
        shapes[number_of(turn["tags"])] = shape
        response = worker.post(route(turn), json={"groups": [turn["tags"]]})
    assert len(shapes) == 20 and honeypots < shapes.keys()
    assert len(set(shapes.values())) == 1
    assert response.json()["status"] == "failed"


def test_a_worker_sees_only_their_own_current_photo(site, join):
    make_honeypots(site.study, 3)
    first, second, stranger = join("a"), join("b"), join()
    turn = first.post("/api/tasks").json()["turn"]
    assert first.get(route(turn | {"position": 2}) + "/image").status_code == 404
    assert second.get(route(turn) + "/image").status_code == 404
    assert stranger.get("/api/standing?worker=a").status_code == 401
    assert stranger.post(route(turn), json={"groups": None}).status_code == 401
    assert stranger.post("/api/return", json={"key": "a"}).status_code == 401
    stranger.post("/api/return", json={"key": first.get("/api/key").json()})
    assert stranger.get("/api/standing").json()["turn"]["tags"] == turn["tags"]


def test_every_route_of_the_organiser_needs_the_link(site, join):
    worker, organiser = join("a"), join()
    assert organiser.get(site.organiser, follow_redirects=True).status_code == 200
    tags = organiser.get("/organiser/photos/0/next").json()["tags"]
    gets = ["", "/overview", "/photos/1/next", "/photos/1/image"]
    posts = ["/photos/1/honeypot", "/photos/1/retire", "/codes"]
    posts += ["/workers/1/readmit", "/workers/1/key"]
    for method, path in [("GET", path) for path in gets] + [("POST", path) for path in posts]:
        body = {"groups": right(tags), "codes": "X"} if method == "POST" else None
        answers = (c.request(method, "/organiser" + path, json=body) for c in (worker, organiser))
        assert [answer.status_code for answer in answers] == [403, 200], path


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"worker": "a", "questionnaire": {}}, "english"),
        ({"worker": "a", "questionnaire": {"english": "superb"}}, "english"),
        ({"worker": "a", "questionnaire": {"english": "fluent"}, "simulated": True}, "for people"),
    ],
)
def test_a_bad_registration_is_told_why(join, body, message):
    response = join().post("/api/workers", json=body)
    assert response.is_client_error and message in response.json()["message"]


def test_a_storage_failure_does_not_tell_workers_where_the_study_is(site, join):
    worker = join("a")
    with closing(sqlite3.connect(site.study.path)) as db:
        db.execute("DROP TABLE turns")
    response = worker.post("/api/tasks")
    assert response.status_code == 503 and "photos.study" not in response.text


def test_behind_an_https_proxy_the_cookie_is_secure_and_links_keep_their_scheme(site):
    token, body = Token(), {"worker": "a", "questionnaire": {"english": "fluent"}}
    headers = {"Host": "tags.example.org", "Origin": "https://tags.example.org"}
    with (
        running(study_app(site.study, token, names=["tags.example.org"])) as url,
        httpx.Client(base_url=url, headers=headers, trust_env=False) as proxy,
    ):
        assert "Secure" in proxy.post("/api/workers", json=body).headers["set-cookie"]
        location = proxy.get("/organiser", params={"token": token.secret}).headers["location"]
    assert not location.startswith("http:")
