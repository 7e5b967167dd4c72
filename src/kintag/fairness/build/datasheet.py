"""What a built collection says of itself: for programs as JSON, and for people as Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from kintag.fairness.build.selection import Built, Step

FORMAT = 2
_MARKDOWN = str.maketrans({mark: f"\\{mark}" for mark in "\\`*_[]<>|&~!#"})


def datasheet(built: Built) -> dict[str, Any]:
    """Everything about `built` but its photos. It has no date, so that builds can be compared."""
    return {
        "format": FORMAT,
        "kind": built.kind,
        "train": built.count("train"),
        "test": built.count("test"),
        "tags": built.steps[-1].tags,
        "notes": list(built.notes),
        "recipe": asdict(built.recipe),
        "steps": [asdict(step) for step in built.steps],
        **built.details,
    }


def step_table(steps: Sequence[Step]) -> list[list[str]]:
    """A header, and a row of text for each step."""
    rows = [["Step", "Photos", "removed", "Tags", "removed"]]
    for step in steps:
        counts = step.photos, step.photos_removed, step.tags, step.tags_removed
        if step.skipped:
            rows.append([f"{step.name}: skipped ({step.skipped})", *[""] * len(counts)])
        else:
            rows.append([step.name, *(f"{count:,}" for count in counts)])
    return rows


def as_markdown(built: Built) -> str:
    """The datasheet as a page."""
    environment = Environment(
        loader=PackageLoader("kintag.fairness.build", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: str(value).translate(_MARKDOWN),
    )
    return environment.get_template("datasheet.md.jinja").render(
        datasheet(built),
        table=step_table(built.steps),
        merged=_by_value(built.details.get("merged", {}).items()),
        dropped=_by_value(built.details.get("dropped", {}).items()),
    )


def _by_value(items: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for tag, value in items:
        grouped.setdefault(value, []).append(tag)
    return dict(sorted(grouped.items()))
