"""Write docs/cli.md from the commands' own help.

python scripts/cli_reference.py
"""

import inspect
import re
from collections.abc import Iterator
from enum import EnumType
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints

from typer.main import get_command

from kintag.cli.app import app

PAGE = Path(__file__).parent.parent / "docs" / "cli.md"

_HEAD = """\
<!-- Written by scripts/cli_reference.py. Change a command's help, and run that. -->

# Commands

`kintag COMMAND --help` says the same. `PHOTOS` is a folder, and `COLLECTION` is
[a folder, a table or a benchmark](collections.md).

Results go to standard output, and progress and warnings to standard error. The exit status is 0
when done, even if some files were skipped; 1 after a failure; and 2 for wrong usage.

| Command | |
|---|---|"""


def reference() -> str:
    """The whole page."""
    commands = dict(commands_of(get_command(app), "kintag"))
    contents = [
        f"| [`{name}`](#{name.replace(' ', '-')}) | {_summary(command)} |"
        for name, command in commands.items()
    ]
    sections = [part for name, command in commands.items() for part in _section(name, command)]
    return "\n\n".join(["\n".join([_HEAD, *contents]), *sections]) + "\n"


def commands_of(command: Any, name: str) -> Iterator[tuple[str, Any]]:
    """The commands under one, each with its full name."""
    if not hasattr(command, "commands"):
        yield name, command
        return
    for word, inner in command.commands.items():
        yield from commands_of(inner, f"{name} {word}")


def _paragraphs(command: Any) -> list[str]:
    return inspect.cleandoc(command.help).split("\n\n")


def _summary(command: Any) -> str:
    return _paragraphs(command)[0].partition(". ")[0].removesuffix(".")


def _section(name: str, command: Any) -> Iterator[str]:
    yield f"## `{name}`"
    for paragraph in _paragraphs(command):
        is_example = paragraph.startswith("\b")
        yield f"```sh{paragraph[1:]}\n```" if is_example else paragraph
    types = get_type_hints(inspect.unwrap(command.callback))
    rows = [_row(parameter, _choices(types[parameter.name])) for parameter in command.params]
    yield "\n".join(["| Argument or option | Meaning | Default |", "|---|---|---|", *rows])


def _choices(annotation: Any) -> list[str]:
    if isinstance(annotation, EnumType):
        return [member.value for member in annotation]
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for inner in get_args(annotation) for choice in _choices(inner)]


def _row(parameter: Any, choices: list[str]) -> str:
    meaning = re.sub(r"(?<!\S)(--[\w-]+|https?://\S*\w)", r"`\1`", parameter.help or "")
    cells = f"`{_usage(parameter, choices)}`", meaning, _default(parameter)
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _usage(parameter: Any, choices: list[str]) -> str:
    value = parameter.metavar or "|".join(choices)
    if parameter.param_type_name == "argument":
        return value or parameter.name.upper()
    return f"{', '.join(parameter.opts + parameter.secondary_opts)} {value}".strip()


def _default(parameter: Any) -> str:
    if parameter.required:
        return "required"
    if parameter.secondary_opts:
        return f"`{(parameter.opts if parameter.default else parameter.secondary_opts)[0]}`"
    is_unset = parameter.default is False or parameter.default in (None, "")
    return "" if is_unset else f"`{parameter.default}`"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
