"""Everyday tags for a folder that has none of its own."""

from importlib import resources


def starter_tags() -> list[str]:
    """Flat English tags that pixels can tell. None says who a person is."""
    text = resources.files("kintag.tags").joinpath("starter.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line]
