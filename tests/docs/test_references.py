"""What the manual names must exist, and what exists must be in the manual."""

import inspect
import pkgutil
import re
import runpy
import tomllib
from dataclasses import fields, is_dataclass

import pytest
from manual import DOCS, PAGES, ROOT, each_page, prose, rows, section, spans

import kintag
from kintag.library import advice, results
from kintag.library.review import results as review_results
from kintag.library.review.review import Review
from kintag.library.writing import results as writing_results

API, ARCHITECTURE = DOCS / "python.md", DOCS / "architecture.md"
SOURCE = ROOT / "src" / "kintag"


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = re.findall(r"\]\((.*?\.md)\)", section(ROOT / "README.md", "Documentation"))
    assert {ROOT / path for path in listed} == set(PAGES[1:])


def test_the_reference_of_commands_is_current():
    reference = runpy.run_path(str(ROOT / "scripts" / "cli_reference.py"))["reference"]()
    assert (DOCS / "cli.md").read_text("utf-8") == reference, "Run scripts/cli_reference.py."


@each_page
def test_the_python_names_in_prose_exist(page):
    for span in spans(prose(page)):
        if name := re.match(r"kintag(\.\w+)+", span):
            pkgutil.resolve_name(name[0])


def test_the_api_has_the_packages_names():
    listed = [name for row in rows(prose(API).split("\n## ")[0]) for name in spans(row[0])]
    assert sorted(listed) == sorted(kintag.__all__)


@pytest.mark.parametrize("kind", [kintag.Library, Review])
def test_the_api_has_every_method_with_its_own_arguments(kind):
    members = " ".join(row[0] for row in rows(section(API, kind.__name__)))
    listed = dict(re.findall(r"`([a-z_]+)(?:\((.*?)\))?`", members))
    assert {name for name in vars(kind) if name[0] != "_"} | {"folder"} == set(listed)
    for name, arguments in listed.items():
        for argument in re.findall(r"\w+", arguments):
            assert argument in inspect.signature(getattr(kind, name)).parameters


def test_the_api_has_every_result_with_its_fields():
    kinds = [advice.Advice]
    for module in results, review_results, writing_results:
        classes = filter(inspect.isclass, vars(module).values())
        kinds += [kind for kind in classes if kind.__module__ == module.__name__]
    listed = {row[0].strip("`"): spans(row[1]) for row in rows(prose(API))}
    for kind in kinds:
        names = [field.name for field in fields(kind)] if is_dataclass(kind) else kind._fields
        assert listed[kind.__name__] == list(names)


def test_the_research_names_exist():
    listed = rows(section(API, "Research"))[2:]
    assert listed
    for module, names, _ in listed:
        for name in spans(names):
            pkgutil.resolve_name(f"{module.strip('`')}:{name}")


def test_the_architecture_names_paths_that_exist():
    code, repository = prose(ARCHITECTURE).replace("`src/kintag/`", "").split("\n## The repository")
    for text, folder in (code, SOURCE), (repository, ROOT):
        paths = [span for span in spans(text) if "/" in span or span.endswith(".py")]
        assert paths
        assert [path for path in paths if not (folder / path).exists()] == []


def test_the_architecture_has_the_layers_that_are_enforced():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    layers = settings["tool"]["importlinter"]["contracts"][0]["layers"]
    listed = [row[0].strip("`/") for row in rows(section(ARCHITECTURE, "Layers"))[2:]]
    assert listed == [layer for layer in layers if (SOURCE / layer).is_dir()]
