import json
import logging
import os
import subprocess
import sys
import traceback

import pytest
from flickr_server import KEY, failure, photo

from kintag.errors import KintagError
from kintag.fairness.crawl import Flickr

COMMAND = [sys.executable, "-m", "kintag", "crawl", "--nouns", "1", "--out"]


def test_the_key_reaches_no_log_and_no_file(server, run, caplog, tmp_path, kintag_home):
    caplog.set_level(logging.DEBUG)
    server.photos = [photo(1, f"dog {KEY}", title=f"Found with {KEY}")]
    assert run().photos == 1
    files = [path for root in (tmp_path, kintag_home) for path in root.rglob("*") if path.is_file()]
    assert server.address in caplog.text
    assert KEY not in caplog.text
    assert not any(KEY.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize(
    "reply",
    [
        failure(100, KEY),
        failure(105, KEY),
        failure(KEY, KEY),
        (403, KEY.encode(), {}),
        (200, KEY.encode(), {}),
        (None, b"", {}),
    ],
    ids=["bad key", "later", "unknown", "forbidden", "not JSON", "hung up"],
)
def test_the_key_reaches_no_error_even_if_the_server_repeats_it(server, run, reply):
    server.trouble = lambda *_: reply
    with pytest.raises(KintagError) as caught:
        run()
    ours = caught.tb
    while "fairness/crawl/run.py" not in ours.tb_frame.f_code.co_filename.replace(os.sep, "/"):
        ours = ours.tb_next
    report = traceback.TracebackException(caught.type, caught.value, ours, capture_locals=True)
    assert KEY[:8] not in "".join(report.format())


def test_a_wrong_key_is_tried_once_and_a_malformed_one_never(server, run):
    with pytest.raises(KintagError, match="does not accept the API key"):
        run(key=KEY[::-1])
    with pytest.raises(KintagError, match="not a Flickr API key") as caught:
        run(key=f"key: {KEY}")
    assert KEY not in str(caught.value)
    assert len(server.searches) == 1


@pytest.mark.parametrize(
    ("api", "per_hour", "message"),
    [
        ("", 1, "must be an https"),
        ("http://host.invalid/", 1, "must be an https"),
        ("https://host.invalid/", 3601, "3,600"),
    ],
)
def test_unsafe_settings_are_refused_before_any_request(monkeypatch, api, per_hour, message):
    monkeypatch.setenv("KINTAG_FLICKR_API", api)
    with pytest.raises(KintagError, match=message):
        Flickr(KEY, per_hour)


def test_the_command_names_the_variable_if_it_cannot_ask(monkeypatch, out):
    monkeypatch.delenv("KINTAG_FLICKR_KEY")
    done = subprocess.run([*COMMAND, out], input="", capture_output=True, text=True)
    assert (done.returncode, done.stdout, out.exists()) == (1, "", False)
    assert "KINTAG_FLICKR_KEY" in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_the_prompt_hides_what_is_typed(server, monkeypatch, out):
    monkeypatch.delenv("KINTAG_FLICKR_KEY")
    keyboard, terminal = os.openpty()
    streams = {"stdin": terminal, "stderr": terminal, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, out, "--json"], start_new_session=True, **streams) as process:
        screen = b""
        # The last of the prompt is written once the echo is off.
        while not screen.endswith(b": "):
            screen += os.read(keyboard, 1000)
        os.write(keyboard, f"{KEY}\n".encode())
        assert json.loads(process.stdout.read())["photos"] == 0
    screen += os.read(keyboard, 100_000)
    os.close(keyboard)
    os.close(terminal)
    assert KEY.encode() not in screen
    assert [search["api_key"] for search in server.searches] == [KEY]
