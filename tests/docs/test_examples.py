"""`console` and `python` blocks are run, in each page's order. `sh` and `py` ones are only parsed,
since they install, serve, crawl, or need a cluster or a published data set."""

import ast
import json
from pathlib import Path

import pytest
from manual import PAGES, command_lines, each_page, fences
from typer.main import get_command
from typer.testing import CliRunner

import kintag
from kintag.cli.app import app

RUN, PARSED, DATA = ("console", "python"), ("sh", "py"), ("csv", "json", "text")


def pages_with(*languages):
    pages = [page for page in PAGES if fences(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


def run(words):
    assert words[:2] == ["$", "kintag"], "A console block holds only Kintag's commands."
    arguments = [str(Path(w).expanduser()) if w.startswith("~") else w for w in words[2:]]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, f"{' '.join(words)}\n{result.output}"
    assert result.output
    if "--json" in words:
        json.loads(result.stdout)


def parse(words):
    command = get_command(app)
    while hasattr(command, "commands"):
        command, words = command.commands[words[0]], words[1:]
    command.make_context(command.name, words)


@pages_with(*RUN)
def test_the_examples_run(page, reader):
    names = {}
    for language, line, code in fences(page, *RUN):
        if language == "python":
            exec(compile("\n" * (line - 1) + code, page, "exec"), names)
        else:
            for words in command_lines(code):
                run(words)


def test_the_examples_have_something_to_suggest_and_write(reader):
    assert kintag.Library("~/Pictures").explain("2019/boat.jpg")
    assert kintag.Library("~/Pictures").write(dry_run=True).changes


@pages_with(*PARSED)
def test_the_other_examples_parse(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for _, _, code in fences(page, "sh"):
        for words in command_lines(code):
            if "kintag" in words:
                parse(words[words.index("kintag") + 1 :])
    for _, _, code in fences(page, "py"):
        imports = [s for s in ast.parse(code).body if isinstance(s, ast.Import | ast.ImportFrom)]
        exec(compile(ast.Module(imports, []), page, "exec"), {})


@pytest.mark.parametrize(
    ("line", "complaint"),
    [("tag photos --fast", "--fast"), ("build aia a.csv", "out"), ("write a --for gimp", "gimp")],
)
def test_a_wrong_command_does_not_parse(line, complaint):
    with pytest.raises(Exception, match=complaint):
        parse(line.split())


@each_page
def test_every_block_says_whether_it_is_run(page):
    assert {language for language, _, _ in fences(page)} <= {*RUN, *PARSED, *DATA}
